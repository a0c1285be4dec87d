"""All the tables of one page: first those that have a grid, then those in the text that is left."""

import re
from bisect import bisect_left

from verifield.layout.rows import PageLayout
from verifield.layout.tables.aligned import find_aligned
from verifield.layout.tables.draft import Draft
from verifield.layout.tables.pieces import pieces_of
from verifield.layout.tables.ruled import find_grids, read_grid
from verifield.layout.tables.rules import sort_rules
from verifield.layout.text import Row, Run
from verifield.layout.zones import zones
from verifield.model.geometry import Box

_TYPED_RULE = re.compile(r"[-=–—─═*+| ]{5,}")


def find_tables(page: PageLayout) -> list[Draft]:
    """From the top of the page."""
    height = page.line_height
    typed = {run for run in page.runs if _TYPED_RULE.fullmatch(run.text)}
    segments = [*page.rules, *(((run.x, run.center[1]), (run.right, run.center[1])) for run in typed)]
    horizontal, vertical = sort_rules(segments, height)
    pieces = [piece for row in page.rows for piece in pieces_of(row, vertical) if piece not in typed]
    pieces.sort(key=_level)

    drafts: list[Draft] = []
    used: set[Run] = set()
    for grid in find_grids(horizontal, vertical, height):
        box = grid.box
        first, last = (bisect_left(pieces, y, key=_level) for y in (box.y - 1.5 * height, box.bottom + 7 * height))
        near = [p for p in pieces[first:last] if box.x < p.center[0] < box.right and p not in used and not _is_stamp(p)]
        inside = [piece for piece in near if box.y < _level(piece) < box.bottom]
        around = [piece for piece in near if not box.y < _level(piece) < box.bottom]
        if len(inside) > 3 and (draft := read_grid(grid, inside, around, height)):
            drafts.append(draft)
            used.update(inside, draft.pieces)

    free = [piece for piece in pieces if piece not in used and not piece.words[0].askew]
    barriers = [Box(rule.start, rule.at, rule.end - rule.start, 0) for rule in horizontal.all]
    for zone in zones(free, barriers):
        drafts += find_aligned([Row([free[index] for index in line]) for line in zone], horizontal)
    return sorted(drafts, key=lambda draft: (draft.pieces[0].y, draft.columns.left))


def _level(piece: Run) -> float:
    return piece.y + piece.height / 2


def _is_stamp(piece: Run) -> bool:
    """Text that slants. Text on its side may be the heading of a narrow column."""
    return piece.words[0].askew and piece.width > piece.height
