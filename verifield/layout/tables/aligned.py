"""Tables without a grid. Each grows from its most regular line, for as long as lines keep to its columns."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from itertools import pairwise

from verifield.layout.tables.columns import Columns, aligned, find_columns
from verifield.layout.tables.draft import Draft, text_of
from verifield.layout.tables.header import fit_columns, header_rows
from verifield.layout.tables.records import group_lines, merged, place
from verifield.layout.tables.rules import Rules
from verifield.layout.text import Row, Run
from verifield.layout.tokens import AMOUNT, BULLET, Kind, kind_of, starts_midway
from verifield.layout.vocabulary import CAPTION, FOOTNOTE

_WIDEST_GAP = 4.5
"""In line heights, between two lines of one table."""
_INTERLOCKED = -0.25
"""Lines overlap this much only where one is centred beside two others."""
_LONGEST_CELL = 14
_TALLEST_HEADER = 9
_LONG_NUMBER = re.compile(r"\d{5}|\d{3}-\d{3}(?!\d)")
_YEAR = re.compile(r"(?:19|20)\d\d(?:[-–/]\d{2,4})?\D{0,2}")


class _Fit(Enum):
    ROW = auto()
    HEADINGS = auto()
    """Words where the columns hold numbers."""
    INSIDE = auto()
    """A lone piece within one column: a wrapped cell, or a short heading."""
    ACROSS = auto()
    FOREIGN = auto()


def find_aligned(lines: list[Row], horizontal: Rules) -> Iterator[Draft]:
    taken = [False] * len(lines)
    tried = [False] * len(lines)
    for seed in _seeds(lines):
        if tried[seed] or taken[seed]:
            continue
        growth = _Growth(lines, taken, seed, horizontal)
        draft = growth.draft()
        for index in growth.body:
            tried[index] = True
        if draft:
            if draft.stands_alone:
                for index in [*growth.header, *growth.body]:
                    taken[index] = True
            yield draft


def _seeds(lines: list[Row]) -> list[int]:
    """Lines of several pieces, best first: with numbers, and with most pieces that line up with a line nearby."""
    split = [index for index, line in enumerate(lines) if len(line.runs) > 1]
    scores = {}
    for position, index in enumerate(split):
        runs = lines[index].runs
        near = [lines[other] for other in split[max(position - 1, 0) : position + 2] if other != index]
        agreeing = max((_agreement(runs, other.runs) for other in near), default=0)
        scores[index] = (agreeing > 1 and any(kind_of(run.text) is Kind.NUMBER for run in runs), agreeing)
    return sorted(split, key=scores.__getitem__, reverse=True)


def _agreement(runs: list[Run], others: list[Run]) -> int:
    count = position = 0
    for run in runs:
        while position < len(others) - 1 and others[position].right < run.x:
            position += 1
        count += aligned(run, others[position])
    return count


class _Growth:
    def __init__(self, lines: list[Row], taken: list[bool], seed: int, horizontal: Rules) -> None:
        self.lines, self.taken, self.horizontal = lines, taken, horizontal
        self.height = min(run.height for run in lines[seed].runs)
        self.columns = Columns()
        for run in lines[seed].runs:
            self.columns.add(run)
        self.full_lines = {seed}
        last = self._grow(seed, 1)
        first = self._grow(seed, -1)
        self.header, first = self._header_over(first)
        self.body = range(first, last + 1)

    def _neighbours(self, start: int, step: int) -> Iterator[tuple[int, float]]:
        """The free lines from `start` on, each with the gap before it in line heights."""
        index = start + step
        while 0 <= index < len(self.lines) and not self.taken[index]:
            gap = -self.lines[index].overlap_y(self.lines[index - step]) / max(self.height, 0.01)
            if gap > _WIDEST_GAP or CAPTION.match(self.lines[index].text):
                return
            yield index, gap
            index += step

    def _grow(self, seed: int, step: int) -> int:
        """The last line that belongs to the body. Odd lines count only if a row follows them."""
        end, across, widest, attached = seed, 0, 0.0, True
        for index, gap in self._neighbours(seed, step):
            if self._outruns_rule(self.lines[end], self.lines[index]):
                break
            pieces = self.columns.cut(self.lines[index].runs)
            widest = max(widest, gap)
            fit = self._fit(pieces, strictly=widest > 2 or across > 0)
            if fit is _Fit.ROW:
                if step > 0 and (across or widest > 1) and self._are_years(pieces):
                    break
                for piece in pieces:
                    self.columns.add(piece)
                self.full_lines.add(index)
                end, across, widest, attached = index, 0, 0.0, True
                if step < 0 and self._are_years(pieces):
                    break
                continue
            if fit is not _Fit.FOREIGN and gap < 0.8 and self._is_detail(pieces) and (step < 0 or attached):
                if abs(index - end) > _LONGEST_CELL:
                    break
                end = index if step > 0 else end
                continue
            if fit is _Fit.HEADINGS and (step < 0 or gap > 0.5 or not attached or len(pieces) > 2):
                break
            across += fit is not _Fit.INSIDE
            if fit is _Fit.FOREIGN or across > 2 or abs(index - end) > _LONGEST_CELL:
                break
            attached = attached and gap < 0.6 and fit is _Fit.INSIDE
            attached = attached and (gap < _INTERLOCKED or self._may_end_with(pieces[0], step))
            if attached:
                end = index
        return end

    def _outruns_rule(self, last: Row, line: Row) -> bool:
        """Whether a rule across the table closes it, since the line beyond is wider than the rule."""
        low, high = sorted((last.center[1], line.center[1]))
        rules = [
            r for r in self.horizontal.between(low, high) if r.covers(self.columns.left, self.columns.right) > 0.95
        ]
        slack = 3 * self.height
        return bool(rules) and all(line.x < rule.start - slack or line.right > rule.end + slack for rule in rules)

    def _is_detail(self, pieces: list[Run]) -> bool:
        """Whether a line goes on with a description, however far it runs under the other columns."""
        reached = self.columns.reached_by(pieces[0])
        if not reached or not reached[0] or pieces[0].height > 1.2 * self.height:
            return False
        column = self.columns[reached[0]]
        is_flush = abs(column.pieces[0].x - pieces[0].x) < 0.5 * self.height
        return is_flush and column.kind is Kind.TEXT and (len(pieces) == 1 or any(map(str.isdigit, pieces[-1].text)))

    def _may_end_with(self, piece: Run, step: int) -> bool:
        """Whether a lone piece at the table's edge is the rest of a cell, and not a title or a note."""
        reached = self.columns.reached_by(piece)
        if not reached or not self.columns[reached[0]].lines_up_with(piece) or piece.height > 1.2 * self.height:
            return False
        column, (top, bottom) = self.columns[reached[0]], (piece.y - 0.5 * piece.height, piece.center[1])
        if step < 0 or self.horizontal.part(top, bottom, self.columns.left, self.columns.right):
            return False
        if column.kind is not Kind.TEXT:
            return reached[0] > 0 and kind_of(piece.text) is column.kind
        return reached[0] > 0 or not (BULLET.fullmatch(piece.words[0].text) or FOOTNOTE.match(piece.text))

    def _fit(self, pieces: list[Run], strictly: bool) -> _Fit:
        columns = self.columns
        reaches = [columns.reached_by(piece) for piece in pieces]
        if len(pieces) == 1:
            if len(reaches[0]) < 2:
                return _Fit.INSIDE
            covers_all = len(reaches[0]) == len(columns) and pieces[0].width > 0.8 * (columns.right - columns.left)
            return _Fit.FOREIGN if covers_all else _Fit.ACROSS
        words = values = lined_up = inside = 0
        for piece, reached in zip(pieces, reaches, strict=True):
            if reached:
                lined_up += columns[reached[0]].lines_up_with(piece)
                inside += len(reached) == 1
                if columns[reached[-1]].kind in (Kind.NUMBER, Kind.DATE):
                    kind = kind_of(piece.text)
                    is_word = kind is Kind.TEXT and not AMOUNT.search(piece.text)
                    words += is_word
                    values += not is_word and "(%)" not in piece.text
            elif len(columns) > 3 and kind_of(piece.text) is Kind.NUMBER and AMOUNT.search(piece.text):
                inside += 1
                values += 1
        if words > values and (words > 1 or (len(columns) == 2 and not pieces[-1].text[:1].isdigit())):
            return _Fit.HEADINGS
        bridging = sum(len(reached) > 1 for reached in reaches)
        crowded = len(pieces) - bridging - len({reached.start for reached in reaches if len(reached) == 1})
        if strictly:
            is_row = lined_up >= max(2, 0.7 * len(pieces)) and bridging <= 1 and (values or not bridging)
        else:
            is_row = lined_up >= max(2, 0.4 * len(pieces)) or (lined_up >= 1 and inside == len(pieces) and values > 0)
            is_row = is_row and bridging + crowded / 2 <= len(pieces) / 2
        if is_row and not (words and not values and (bridging or strictly)):
            return _Fit.ROW
        return _Fit.INSIDE if not bridging and len({reached.start for reached in reaches}) == 1 else _Fit.ACROSS

    @staticmethod
    def _are_years(pieces: list[Run]) -> bool:
        return len(pieces) > 1 + (
            kind_of(pieces[0].text) is Kind.NUMBER and not _YEAR.fullmatch(pieces[0].text)
        ) and all(_YEAR.fullmatch(piece.text) for piece in pieces[len(pieces) > 2 :])

    def _header_over(self, first: int) -> tuple[list[int], int]:
        """The header's lines, and the body's first. Lone lines between the two are the body's."""
        columns = self.columns
        header: list[int] = []
        top = self.lines[first].runs
        has_values = any(column.kind in (Kind.NUMBER, Kind.DATE) for column in columns.all)
        if len(self.full_lines) > 1 and (self._are_years(top) or not has_values or self._heads_columns(first)):
            header.append(first)
        between = 0
        for index, gap in self._neighbours(first, -1):
            pieces = self._without_stamps(index)
            if not pieces:
                continue
            if not header:
                if self._reads_as_headings(pieces, lowest=True):
                    header.append(index)
                elif (between := between + 1) > 4 or len(pieces) > 2:
                    break
            elif gap < 1.2 and len(header) < _TALLEST_HEADER and self._extends_header(index, pieces, header):
                header.append(index)
            else:
                break
        if header:
            header.reverse()
            while header[-1] + 1 < first and self._ends_header(header[-1] + 1):
                header.append(header[-1] + 1)
            return header, header[-1] + 1
        for index, gap in self._neighbours(first, -1):
            pieces = self.lines[index].runs
            reached = columns.reached_by(pieces[0])
            if gap > 1.2 or len(pieces) > 1 or len(reached) != 1 or not reached[0]:
                break
            if columns[reached[0]].kind is not Kind.TEXT or not columns[reached[0]].lines_up_with(pieces[0]):
                break
            first = index
        return [], first

    def _ends_header(self, index: int) -> bool:
        """Whether a line under the headings is the rest of a long one."""
        columns, above, line = self.columns, self.lines[index - 1], self.lines[index]
        if self.horizontal.part(above.center[1], line.center[1], columns.left, columns.right):
            return False
        over_values = all(columns[columns.home_of(run)].kind is not Kind.TEXT for run in line.runs)
        closes = self.horizontal.part(line.center[1], line.bottom + self.height, columns.left, columns.right, 0.9)
        is_wrapped = all(starts_midway(run.text) for run in line.runs)
        return -line.overlap_y(above) < 0.5 * self.height and (over_values or closes or is_wrapped)

    def _heads_columns(self, index: int) -> bool:
        """A first line of numbers is a header if it has nothing over the row labels."""
        line = self.lines[index]
        if self.columns[0].kind is Kind.TEXT and self.columns.reached_by(line.runs[0]).start > 0:
            return len(line.runs) >= len(self.columns) - 1 and len(self.full_lines) > 2
        return False

    def _without_stamps(self, index: int) -> list[Run]:
        return [run for run in self.lines[index].runs if run.text and run.height < 1.8 * self.height]

    def _reads_as_headings(self, pieces: list[Run], lowest: bool) -> bool:
        columns = self.columns
        parts = columns.cut(pieces, headings=True) if len(pieces) > 1 else pieces
        values = sum(kind_of(p.text) in (Kind.NUMBER, Kind.DATE) and not _YEAR.fullmatch(p.text) for p in parts)
        homes = {columns.home_of(part) for part in parts}
        if values > len(parts) / 3 or any(len(part.words) > 9 or _LONG_NUMBER.search(part.text) for part in parts):
            return False
        if not lowest:
            return True
        strays = sum(part.right < columns.left or part.x > columns.right + 3 * self.height for part in parts)
        labels = sum(part.text.endswith(":") for part in parts)
        if 3 * strays > len(parts) or 0 < labels < len(parts) or (len(columns) == 2 and len(homes) < len(parts)):
            return False
        of_values = {index for index, column in enumerate(columns.all) if column.kind is Kind.NUMBER}
        headed = homes.union(*(columns.reached_by(part) for part in parts))
        return len(homes) >= max(2, 0.3 * len(columns)) and 2 * len(of_values & headed) >= len(of_values)

    def _extends_header(self, index: int, pieces: list[Run], header: list[int]) -> bool:
        columns, below = self.columns, self.lines[header[-1]]
        ruled_off = self.horizontal.part(self.lines[index].center[1], below.center[1], columns.left, columns.right, 0.9)
        if not self._reads_as_headings(pieces, lowest=False):
            return False
        if len(pieces) > 1:
            starts_wide = len(columns.reached_by(pieces[0])) > 1 and columns.reached_by(pieces[0]).start == 0
            return not starts_wide and (not ruled_off or self._under_top_rule(index))
        reached = columns.reached_by(pieces[0])
        if ruled_off or pieces[0].height > 1.15 * max(run.height for run in below.runs):
            return False
        if self._under_top_rule(index) and (reached.start > 0 or len(reached) < 2):
            return True
        is_close = -self.lines[index].overlap_y(below) < 0.4 * self.height
        return is_close and reached.start > 0 and len(reached) < len(columns) - 1 + (len(columns) < 4)

    def _under_top_rule(self, index: int) -> bool:
        line = self.lines[index]
        return self.horizontal.part(
            line.y - 2.5 * self.height, line.center[1], self.columns.left, self.columns.right, 0.9
        )

    def draft(self) -> Draft | None:
        full = [self.lines[index].runs for index in self.body if index in self.full_lines]
        if not full:
            return None
        columns = find_columns([self.columns.cut(runs) for runs in full])
        for index in self.body:
            line = self.lines[index]
            beside = [self.lines[other] for other in (index - 1, index + 1) if other in self.full_lines]
            if index not in self.full_lines and any(line.overlap_y(o) > -_INTERLOCKED * self.height for o in beside):
                for piece in line.runs:
                    columns.add(piece)
        headings = [self._without_stamps(index) or self.lines[index].runs for index in self.header]
        fit_columns(headings, columns, full)
        if len(columns) < 2:
            return None
        lines = place([columns.cut(self.lines[index].runs) for index in self.body], columns)
        body = [merged(group, len(columns)) for group in group_lines(lines, columns, self.horizontal)]
        draft = Draft(columns, header_rows(headings, columns, self.horizontal), body)
        top, bottom = self.lines[min(self.header, default=self.body[0])], self.lines[self.body[-1]]
        near = self.horizontal.between(top.y - self.height, bottom.bottom + self.height)
        ruled = sum(rule.covers(columns.left, columns.right) > 0.9 for rule in near) > 1
        draft.stands_alone = _is_table(draft, ruled)
        return draft if draft.stands_alone or (draft.is_dated and len(columns) > 2) else None


def _is_table(draft: Draft, ruled: bool) -> bool:
    """Lists, address blocks, forms and the labels of charts line up too."""
    columns = draft.columns
    rows = [row for row in draft.body if sum(map(bool, row)) > 1]
    kinds = [column.kind for column in columns.all]
    firsts = [text_of(row[0]) for row in rows]
    if not rows or sum(bool(cell) for row in rows for cell in row) < 0.35 * len(rows) * len(columns):
        return False
    if (
        sum(any(text_of(cell).endswith(":") or text_of(cell)[:1] == ":" for cell in row) for row in rows)
        > len(rows) / 2
    ):
        return False
    if not ruled and any(_is_axis([text_of(row[i]) for row in draft.body if row[i]]) for i in (0, -1)):
        return False
    if not any(kind in (Kind.NUMBER, Kind.DATE) for kind in kinds[1:]):
        is_list = sum(bool(BULLET.fullmatch(text)) or text.isdigit() for text in firsts) > len(rows) / 2
        return not (is_list and len(columns) == 2) and len(rows) >= (2 if ruled else 3) and (ruled or len(columns) > 2)
    if len(rows) > 1 and all(len(c.pieces) < max(2, len(rows) / 3) for c in columns.all if c.kind is not Kind.TEXT):
        return False
    if draft.header:
        headed = [any(row[index] for row in draft.header) for index, cell in enumerate(rows[0]) if cell]
        return len(rows) >= 2 + (len(columns) == 2 and not ruled) or (
            len(headed) >= 3 and sum(headed) >= 0.75 * len(headed)
        )
    if len(rows) < 3 or 2 * len(rows) < len(draft.body):
        return False
    return Kind.TEXT in kinds or len(columns) >= 3


def _is_axis(texts: list[str]) -> bool:
    """Numbers that count down to zero in even steps are the scale of a chart."""
    digits = [re.sub(r"\D", "", text) for text in texts if kind_of(text) is Kind.NUMBER]
    steps = {int(above) - int(below) for above, below in pairwise(digits)}
    return len(digits) > 3 and len(steps) == 1 and min(steps) > 0 and int(digits[-1]) == 0
