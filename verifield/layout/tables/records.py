"""Which lines of a table's body make one row: wrapped cells, with the amount on any of their lines."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import median, median_low

from verifield.layout.tables.columns import Columns
from verifield.layout.tables.draft import Cells, text_of
from verifield.layout.tables.rules import Rules
from verifield.layout.text import Run
from verifield.layout.tokens import Kind, kind_of, starts_midway


class Line:
    """One baseline of a table, with its pieces put in their columns."""

    __slots__ = ("cells", "height", "level", "spans", "values")

    def __init__(self, pieces: Sequence[Run], columns: Columns, kinds: Sequence[Kind]) -> None:
        self.cells: dict[int, list[Run]] = {}
        for piece in pieces:
            self.cells.setdefault(columns.home_of(piece), []).append(piece)
        self.level = sum([piece.y + piece.height / 2 for piece in pieces]) / len(pieces)
        self.height = min([piece.height for piece in pieces])
        self.spans = len(pieces) == 1 and len(columns.reached_by(pieces[0])) > 1
        self.values = {
            index
            for index, cell in self.cells.items()
            if kinds[index] is not Kind.TEXT and kind_of(cell[0].text) is not Kind.TEXT
        }
        """The columns in which it has a number or a date. A row has one of each."""

    def text(self, column: int) -> str:
        return text_of(self.cells.get(column, []))


def place(lines: Sequence[Sequence[Run]], columns: Columns) -> list[Line]:
    kinds = [column.kind for column in columns.all]
    return [Line(pieces, columns, kinds) for pieces in lines]


def merged(lines: Sequence[Line], width: int) -> Cells:
    row: Cells = [[] for _ in range(width)]
    for line in lines:
        for index, pieces in line.cells.items():
            row[index] += pieces
    return row


def group_lines(lines: list[Line], columns: Columns, horizontal: Rules) -> list[list[Line]]:
    """Rules part rows. Where they part nearly all of them, nothing else does."""
    if not lines:
        return []
    grouper = _Grouper(lines, columns)
    bands = [[lines[0]]]
    for above, line in pairwise(lines):
        if horizontal.part(above.level, line.level, columns.left, columns.right, 0.45):
            bands.append([])
        bands[-1].append(line)
    counts = [grouper.count_rows(band) for band in bands]
    filled = [count for count in counts if count]
    has_values = any(line.values for line in lines)
    share = 1.0 if len(bands) < 3 else 0.7 if has_values else 0.5
    row_ruled = len(bands) > 1 and filled.count(1) >= share * len(filled)
    rows: list[list[Line]] = []
    for band, count in zip(bands, counts, strict=True):
        rows += [band] if row_ruled and count < (2 if has_values else 4) else grouper.group(band)
    return rows


def _second_dates(lines: list[Line], columns: Columns) -> set[Line]:
    """Lines that put a row's value date under its booking date. They count only where most rows have one."""
    dated = [index for index, line in enumerate(lines) if 0 in line.values] if columns[0].kind is Kind.DATE else []
    amounts = {index for index, column in enumerate(columns.all) if column.kind is Kind.NUMBER}
    paid = [any(line.values & amounts for line in lines[a:b]) for a, b in pairwise([*dated, len(lines)])]
    seconds = {lines[dated[i]] for i in range(1, len(dated)) if paid[i - 1] > paid[i] and dated[i] == dated[i - 1] + 1}
    return seconds if len(seconds) > max(len(dated) / 3, 1) else set()


class _Grouper:
    def __init__(self, lines: list[Line], columns: Columns) -> None:
        self.columns = columns
        self.second_dates = _second_dates(lines, columns)
        for line in self.second_dates:
            line.values.clear()
        self.has_values = sum(bool(line.values) for line in lines) > 0.15 * len(lines)
        self.keyed = columns[0].kind in (Kind.DATE, Kind.NUMBER)
        self.text_columns = {index for index, column in enumerate(columns.all) if column.kind is Kind.TEXT}
        pitches = sorted((b.level - a.level for a, b in pairwise(lines)), reverse=True)
        between_rows = pitches[: max(self.count_rows(lines) - 1, 0)]
        self.row_pitch = median_low(between_rows) if between_rows else 0.0
        """From the last line of a row to the first of the next."""
        wraps = [b.level - a.level for a, b in pairwise(lines) if starts_midway(b.text(min(b.cells)))]
        wraps = [pitch for pitch in wraps if pitch > 0.75 * lines[0].height]
        self.wrap_pitch = median(wraps) if wraps else self.row_pitch
        """Between two lines of one cell."""

    def count_rows(self, band: list[Line]) -> int:
        """How many rows a band holds for certain. `12` above `(5%)` may be one cell."""
        main = [line for line in band if self._is_main(line)]
        rivals = [b for a, b in pairwise(main) if (a.values & b.values or not self.has_values) and len(b.cells) > 1]
        if self.has_values and len(rivals) > 1:
            return len(rivals) + 1
        sure = [line for line in rivals if not starts_midway(line.text(min(line.cells)))]
        return len(sure) + bool(main)

    def group(self, lines: list[Line]) -> list[list[Line]]:
        rows = [[lines[0]]]
        values = set(lines[0].values)
        for index, line in enumerate(lines[1:], 1):
            row = rows[-1]
            if values & line.values or (not self.has_values and self._is_main(line)):
                start = self._start_of_next(row, line)
                rows[-1:] = [row[:start], [*row[start:], line]]
                values = set(line.values)
            elif self._continues(row, values, line, lines[index + 1] if index + 1 < len(lines) else None):
                row.append(line)
                values |= line.values
            else:
                rows.append([line])
                values = set(line.values)
        return rows

    def _is_main(self, line: Line) -> bool:
        if self.has_values:
            return bool(line.values)
        return 0 in line.cells and len(line.cells) > 1 and not starts_midway(line.text(0))

    def _start_of_next(self, row: list[Line], line: Line) -> int:
        """`line` can't be in `row`. Lines at the row's end go with it if the widest gap is above them."""
        start, widest = len(row), line.level - row[-1].level + 0.15 * line.height
        if not self.text_columns & line.cells.keys() and len(row) > 1 and not self._is_main(row[-1]):
            widest = 0.0 if line.level - row[-1].level < 0.8 * line.height else widest
        for index in range(len(row) - 1, 0, -1):
            if self._is_main(row[index]):
                break
            if (pitch := row[index].level - row[index - 1].level) > widest:
                start, widest = index, pitch + 0.15 * line.height
        return start

    def _continues(self, row: list[Line], values: set[int], line: Line, following: Line | None) -> bool:
        above = row[-1]
        pitch, height = line.level - above.level, max(line.height, above.height)
        if pitch < 0.75 * height or line in self.second_dates:
            return True
        if pitch > 2 * height:
            return False
        if pitch < self.row_pitch - 0.2 * height and pitch < self.wrap_pitch + 0.3 * height:
            if line.values and not values and 0 in line.cells and 0 in above.cells:
                return self._completes(above, values, line)
            return not (self.keyed and 0 in line.values and above.spans)
        if line.values:
            return self._completes(above, values, line)
        if following and following.values and values:
            is_nearer = following.level - line.level < pitch - 0.25 * height
            if is_nearer or (starts_midway(following.text(0)) and line.text(0)[:1].isupper()):
                return False
        if 0 not in line.cells:
            return bool(values or self.keyed or not self.has_values or line.cells.keys() <= above.cells.keys()) and (
                not line.spans or min(line.cells) in self.text_columns
            )
        return not self.keyed and 0 in above.cells and self._wraps(above, line)

    def _completes(self, above: Line, values: set[int], line: Line) -> bool:
        """Whether a line with values belongs to the lines above it, which have none in the same columns."""
        if 0 in line.cells and 0 in above.cells:
            return not values and 0 not in line.values and self._wraps(above, line)
        if not self.text_columns & line.cells.keys():
            return not above.spans or min(above.cells) in self.text_columns
        return self.keyed and 0 not in line.cells and 0 in values and not any(map(self._is_amount, values))

    def _is_amount(self, column: int) -> bool:
        return column > min(self.text_columns) and self.columns[column].kind is Kind.NUMBER

    def _wraps(self, above: Line, line: Line) -> bool:
        """Whether the first column's text runs on, and is not a heading over the rows that follow."""
        first, rest = above.cells[0][-1], line.cells[0][0]
        if first.text.endswith(":") or rest.x < first.x - 0.5 * line.height:
            return False
        if starts_midway(rest.text) and not (above.values and starts_midway(first.text) and line.values):
            return True
        if first.text.endswith((",", "-", "/", " and", " of", " or")):
            return True
        if line.level - above.level > self.wrap_pitch + 0.15 * line.height:
            return False
        edge = 0.7 * self.columns[0].right + 0.3 * self.columns[1].left
        is_full = first.right + rest.words[0].width > edge and len(first.words) > 2
        return is_full and not above.spans and not rest.text.endswith(":")
