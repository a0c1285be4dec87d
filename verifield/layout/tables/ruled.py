"""Tables drawn as a grid. Where rules are left out, cells span, or alignment parts what the rules don't."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from verifield.layout.baselines import group_by_baseline
from verifield.layout.tables.columns import Column, Columns, find_columns
from verifield.layout.tables.draft import Cells, Draft, text_of
from verifield.layout.tables.records import Line, group_lines, merged, place
from verifield.layout.tables.rules import Rule, Rules, in_line
from verifield.layout.text import Run
from verifield.layout.tokens import BULLET, Kind, kind_of
from verifield.layout.vocabulary import CAPTION, FOOTNOTE
from verifield.model.geometry import Box

Lines = list[list[Run]]


@dataclass(slots=True)
class Grid:
    """Rules that touch one another."""

    horizontal: Rules
    vertical: Rules
    box: Box


def find_grids(horizontal: Rules, vertical: Rules, line_height: float) -> list[Grid]:
    """Smallest first, so that a table inside a frame is found before the frame."""
    slack = 0.35 * line_height
    touching: dict[Rule, list[Rule]] = defaultdict(list)
    for across in horizontal.all:
        for down in vertical.between(across.start - slack, across.end + slack):
            if down.start - slack <= across.at <= down.end + slack:
                touching[across].append(down)
                touching[down].append(across)
    grids, is_horizontal = [], set(horizontal.all)
    while touching:
        members = [next(iter(touching))]
        seen = set(members)
        for rule in members:
            fresh = [other for other in touching.pop(rule) if other not in seen]
            seen.update(fresh)
            members += fresh
        acrosses, downs = [r for r in members if r in is_horizontal], [r for r in members if r not in is_horizontal]
        ends = [(x, r.at) for r in acrosses for x in (r.start, r.end)]
        ends += [(r.at, y) for r in downs for y in (r.start, r.end)]
        grids.append(Grid(Rules(acrosses), Rules(downs), Box.around(ends)))
    return sorted(grids, key=lambda grid: grid.box.area)


def read_grid(grid: Grid, pieces: list[Run], around: list[Run], line_height: float) -> Draft | None:
    """`around` is the text just above and below the grid, which may hold its header, or show that it is only one."""
    lines = _lines(pieces)
    columns = _ruled_columns(grid, pieces, line_height)
    if len(columns) < 2 or len(lines) < 2 or _runs_on(columns, lines, _lines([p for p in around if p.y > grid.box.y])):
        return None
    columns = Columns(part for column in columns.all for part in _subdivided(column, line_height))
    lines = [columns.cut(line) if kind_of(line[-1].text) is Kind.NUMBER else line for line in lines]
    placed = place(lines, columns)
    for line in placed:
        _move_spanning_left(line, columns, grid)
    head = _header_depth(placed, grid)
    groups = _bands(placed[:head], grid) + group_lines(placed[head:], columns, grid.horizontal)
    rows = [merged(group, len(columns)) for group in groups]
    depth = len(_bands(placed[:head], grid))
    _raise_spanning(rows, groups, depth, columns, grid)
    header, body = ([row for row in part if any(row)] for part in (rows[:depth], rows[depth:]))
    while header and _is_caption(header[0]):
        del header[0]
    while body and _is_caption(body[-1]):
        del body[-1]
    if not header:
        header = _header_above(columns, _lines([p for p in around if p.y < grid.box.y]))
    draft = Draft(columns, header, body)
    return draft if _is_table(draft, grid, line_height) else None


def _lines(pieces: list[Run]) -> Lines:
    return [[pieces[index] for index in line] for line in group_by_baseline(pieces)]


def _ruled_columns(grid: Grid, pieces: list[Run], line_height: float) -> Columns:
    """The strips between vertical rules that hold text of their own."""
    inner = [group[0].at for group in in_line(grid.vertical.all, 0.4 * line_height)]
    strips = Columns(Column(a, b) for a, b in pairwise([grid.box.x - 1, *inner, grid.box.right + 1]) if a < b)
    for piece in pieces:
        if len(reached := strips.under(piece.x, piece.right, 0.5 * piece.height)) == 1:
            strips[reached[0]].note(piece)
    return Columns(strip for strip in strips.all if strip.pieces)


def _runs_on(columns: Columns, inside: Lines, below: Lines) -> bool:
    """Whether rows follow outside the grid, so that it only boxes a header or one stripe."""

    def is_row(line: list[Run]) -> bool:
        homes = {columns.home_of(piece) for piece in line if kind_of(piece.text) in (Kind.NUMBER, Kind.DATE)}
        return len(homes) >= max(len(columns) / 2 - 1, 1 + (len(columns) > 2)) and len(line) > 1

    split = [line for line in below if len(line) > 1][:2]
    return len(split) == 2 and all(map(is_row, split)) and sum(map(is_row, inside)) < 3


def _subdivided(column: Column, line_height: float) -> Iterator[Column]:
    """A strip that holds several columns of values, with no rules between them."""
    levels = sorted(piece.center[1] for piece in column.pieces)
    if sum(b - a < 0.3 * line_height for a, b in pairwise(levels)) >= max(2, 0.3 * len(levels)):
        split = [line for line in _lines(column.pieces) if len(line) > 1 and not BULLET.fullmatch(line[0].text)]
        parts = find_columns(split).all
        has_values = any(part.kind in (Kind.NUMBER, Kind.DATE) for part in parts)
        if len(parts) > 1 and has_values and len(split) > 1:
            edges = [column.left, *((a.right + b.left) / 2 for a, b in pairwise(parts)), column.right]
            for part, (left, right) in zip(parts, pairwise(edges), strict=True):
                yield Column(left, right, part.pieces, part.kinds)
            return
    yield column


def _move_spanning_left(line: Line, columns: Columns, grid: Grid) -> None:
    """Text in a cell that spans columns stands in the first of them, wherever it is set."""
    for index in sorted(line.cells):
        piece = line.cells[index][0]
        if index in line.values and len(columns.reached_by(piece)) == 1 and len(line.values) > len(columns) / 2:
            continue
        walls = [r.at for r in grid.vertical.between(columns.left - 1, piece.center[0]) if r.start < line.level < r.end]
        if not walls or (index in line.values and walls[-1] < columns[0].right):
            continue
        first = columns.under(walls[-1], piece.right, 0.5 * line.height).start
        if first < index and not any(other in line.cells for other in range(first, index)):
            drawn = grid.vertical.between(columns[index - 1].right - line.height, columns[index].left + line.height)
            if drawn or len(columns.reached_by(piece)) > 1:
                line.cells[first] = line.cells.pop(index)
                line.values.discard(index)


def _is_ruled_off(above: Line, below: Line, grid: Grid) -> bool:
    """Whether a rule parts any cell of the one line from the other. An underline is too short to."""
    pieces = [cell[0] for line in (above, below) for cell in line.cells.values()]
    return any(r.covers(p.x, p.right) > 0.9 for r in grid.horizontal.between(above.level, below.level) for p in pieces)


def _spans_over(above: Line, below: Line) -> bool:
    """Whether a heading stands over several others, with no rule between."""
    lower = [piece for cell in below.cells.values() for piece in cell[:1]]
    return len(lower) > len(above.cells) and any(
        sum(cell[0].overlap_x(piece) > 0 for piece in lower) > 1 for cell in above.cells.values()
    )


def _bands(lines: list[Line], grid: Grid) -> list[list[Line]]:
    bands = [lines[:1]] if lines else []
    for above, line in pairwise(lines):
        if _is_ruled_off(above, line, grid) or _spans_over(above, line):
            bands.append([])
        bands[-1].append(line)
    return bands


def _header_depth(lines: list[Line], grid: Grid) -> int:
    """How many lines the header has: down to the first full rule, and on while headings span or hold no values."""
    depth, spanning = 0, True
    has_values = sum(bool(line.values - {0}) for line in lines) > 0.2 * len(lines)
    bands = _bands(lines, grid)
    for number, band in enumerate(bands[:-1][:5]):
        filled = {index for line in band for index in line.cells}
        values = [line.text(index) for line in band for index in line.values if index or len(filled) > 1]
        are_years = all(len(value) in (4, 7) and value[:2] in ("19", "20") for value in values)
        is_data = 2 * len(values) >= len(filled) - 1 > -1 and bool(values) and not are_years
        open_above = number and not grid.horizontal.part(
            bands[number - 1][-1].level, band[0].level, grid.box.x, grid.box.right, 0.95
        )
        if is_data and (0 in filled or not (open_above or number == 0)):
            break
        if not (spanning or open_above or (has_values and len(filled) > 1 and 0 not in filled)):
            break
        depth += len(band)
        spanning = len(filled) <= max(len(line.cells) for line in lines) * 0.6
    if not depth and has_values:
        return next(number for number, line in enumerate(lines) if line.values) if len(bands) < 3 else 0
    return depth


def _raise_spanning(rows: list[Cells], groups: list[list[Line]], depth: int, columns: Columns, grid: Grid) -> None:
    """Text in a cell that spans rows is gathered in the first of them."""
    crossing = [grid.horizontal.between(above[-1].level, group[0].level) for above, group in pairwise(groups)]
    for index, column in enumerate(columns.all):
        parted = [any(rule.covers(column.left, column.right) > 0.5 for rule in rules) for rules in crossing]
        # A column that is full, and has no rules of its own, is not one tall cell.
        has_cells = any(parted[depth:]) or 2 * len(column.pieces) < len(rows)
        top = rows[0][index]
        for number, row in enumerate(rows[1:], 1):
            cell = row[index]
            if parted[number - 1] or not crossing[number - 1] or number == depth:
                top = cell
            elif cell and (has_cells or number < depth) and (not top or _reads_on(top[-1], cell[0])):
                top += cell
                cell.clear()
            elif cell:
                top = cell


def _reads_on(upper: Run, lower: Run) -> bool:
    two_values = kind_of(upper.text) is kind_of(lower.text) is not Kind.TEXT
    return not two_values and lower.y - upper.bottom < 0.6 * upper.height


def _is_caption(row: Cells) -> bool:
    cells = [text_of(cell) for cell in row if cell]
    is_lone = len(cells) == 1 and bool(row[0])
    return bool(CAPTION.match(cells[0])) or (is_lone and bool(FOOTNOTE.match(cells[0]) or len(cells[0].split()) > 10))


def _header_above(columns: Columns, above: Lines) -> list[Cells]:
    for line in place(above[-1:], columns):
        if len(line.cells) >= max(2, 0.6 * len(columns)) and not line.values:
            return [merged([line], len(columns))]
    return []


def _is_table(draft: Draft, grid: Grid, line_height: float) -> bool:
    """The gridlines and bars of a chart make a grid too, with little in it."""
    rows = draft.header + draft.body
    full = [row for row in rows if sum(map(bool, row)) > 1]
    filled = sum(bool(cell) for row in rows for cell in row)
    drawn_rows = len(in_line(grid.horizontal.all, 0.4 * line_height)) - 1
    drawn_columns = len(in_line(grid.vertical.all, 0.4 * line_height)) - 1
    if not draft.body or len(full) < 2 or len(full) < 0.3 * len(rows) or filled < 0.3 * len(rows) * len(draft.columns):
        return False
    crossed = sum(
        grid.vertical.part(p.x + p.height, p.right - p.height, p.y, p.bottom, 0.8)
        or grid.horizontal.part(p.y + 0.35 * p.height, p.bottom - 0.35 * p.height, p.x, p.right, 0.8)
        for p in draft.pieces
    )
    return crossed < 0.2 * filled and filled > 0.1 * drawn_rows * drawn_columns
