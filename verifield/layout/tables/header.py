"""The header of a table without a grid: wrapped headings, and headings that span columns."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from verifield.layout.tables.columns import Column, Columns
from verifield.layout.tables.draft import Cells
from verifield.layout.tables.pieces import cut_before
from verifield.layout.tables.rules import Rules
from verifield.layout.text import Run
from verifield.layout.tokens import Kind


@dataclass(slots=True, eq=False)
class _Heading:
    span: range
    pieces: list[Run]
    row: int


def fit_columns(lines: Sequence[Sequence[Run]], columns: Columns, body: Sequence[Sequence[Run]]) -> None:
    """Adds the columns that have a heading and no values, and merges those that are one column set raggedly."""
    fullest = max(reversed(lines), key=len, default=[])
    claimed = {index for piece in fullest for index in columns.reached_by(piece)}
    for piece in reversed(fullest):
        if not columns.reached_by(piece):
            after = columns.reached_by(piece).start
            free = [i for i in (after - 1, after) if 0 <= i < len(columns) and i not in claimed]
            near = [
                i for i in free if max(columns[i].left - piece.right, piece.x - columns[i].right) < 6 * piece.height
            ]
            if near:
                index = columns.home_of(piece) if len(near) == 2 else near[0]
                column = columns[index]
                column.left, column.right = min(column.left, piece.x), max(column.right, piece.right)
                claimed.add(index)
            else:
                columns.all.insert(after, Column(piece.x, piece.right))
                claimed = {index + (index >= after) for index in claimed} | {after}
    filled = [{columns.home_of(piece) for piece in line} for line in [*lines, *body]]
    together = {index for line in filled for index in line if index + 1 in line}
    headed = {index for line in lines for piece in line for index in columns.reached_by(piece)}
    merged_into = None
    for index in range(len(columns) - 2, -1, -1):
        both_text = Kind.TEXT is columns[index].kind is columns[index + 1].kind
        one_heading = bool(lines) and not {index, index + 1} <= headed
        ragged = both_text or (one_heading and columns[index].kind is columns[index + 1].kind)
        if ragged and index not in together and merged_into != index + 1:
            columns.merge_with_next(index)
            merged_into = index


def header_rows(lines: Sequence[Sequence[Run]], columns: Columns, horizontal: Rules) -> list[Cells]:
    """A spanning heading stands in the first of its columns, with their own headings in the row below."""
    headings: list[_Heading] = []
    lowest: dict[int, _Heading] = {}
    for number, line in enumerate(lines):
        below = [piece for later in lines[number + 1 :] for piece in columns.cut(later, headings=True)]
        headed = {columns.home_of(piece) for piece in below}
        for piece in _parted(line, headed, columns):
            span = _span(piece, line, columns, horizontal)
            if len(headed.intersection(span)) < min(len(span), 2):
                span = _own_columns(piece, columns)[:1]
            above = lowest.get(span.start)
            if above and above.span == span and not _ruled_off(above.pieces[-1], piece, horizontal):
                above.pieces.append(piece)
                continue
            row = 1 + max((lowest[index].row for index in span if index in lowest), default=-1)
            headings.append(_Heading(span, [piece], row))
            lowest.update(dict.fromkeys(span, headings[-1]))
    depth = 1 + max((heading.row for heading in headings), default=-1)
    rows: list[Cells] = [[[] for _ in range(len(columns))] for _ in range(depth)]
    for heading in headings:
        rows[heading.row][heading.span.start] += heading.pieces
    return rows


def _parted(line: Sequence[Run], headed: set[int], columns: Columns) -> list[Run]:
    """Headings set close read as one piece. Over headings of their own columns, only a wider gap parts them."""
    parts: list[Run] = []
    for piece in line:
        cut = columns.cut([piece], headings=True)
        is_spaced = len(cut) > 1 and all(b.x - a.right > 0.5 * piece.height for a, b in pairwise(cut))
        if is_spaced or len(headed.intersection(columns.reached_by(piece))) < 2:
            parts += cut
            continue
        gaps = [right.x - left.right for left, right in pairwise(piece.words)]
        wide = max(0.4 * piece.height, 1.7 * min(gaps, default=0))
        parts += cut_before(piece, (index for index, gap in enumerate(gaps, 1) if gap > wide))
    return parts


def _own_columns(piece: Run, columns: Columns) -> range:
    reached = columns.under(piece.x, piece.right, 0.5 * piece.height)
    return reached or range(columns.home_of(piece), columns.home_of(piece) + 1)


def _span(piece: Run, line: Sequence[Run], columns: Columns, horizontal: Rules) -> range:
    """A rule under a heading, and under no other, shows how far it reaches. So does standing over a gutter."""
    for rule in horizontal.between(piece.center[1], piece.bottom + 0.8 * piece.height):
        alone = sum(rule.covers(other.x, other.right) > 0.5 for other in line) == 1
        span = columns.under(rule.start, rule.end, piece.height)
        if alone and rule.covers(piece.x, piece.right) > 0.8 and 1 < len(span) < len(columns):
            return span
    reached = columns.reached_by(piece)
    if not reached and 0 < reached.start < len(columns):
        gaps = piece.x - columns[reached.start - 1].right, columns[reached.start].left - piece.right
        if max(gaps) < 3 * min(gaps) + piece.height:
            return range(reached.start - 1, reached.start + 1)
    return _own_columns(piece, columns)


def _ruled_off(upper: Run, lower: Run, horizontal: Rules) -> bool:
    return horizontal.part(upper.center[1], lower.center[1], lower.x - lower.height, lower.right + lower.height, 0.95)
