"""Finds the rows that belong in a list by the look of them, and that no value cites."""

from collections.abc import Iterator

from verifield.layout.text import PlacedWord, Row, Run
from verifield.layout.tokens import Kind, kind_of
from verifield.structure.schema.claims import Claim, Reader
from verifield.structure.schema.places import Grid, Places
from verifield.structure.schema.shape import NUMERIC
from verifield.structure.schema.summing import is_labelled_as_sum

_EDGE_STEP = 12
"""Points. Lines whose right ends are within one or two of these line up."""


def unused_rows(reader: Reader, claims: list[Claim]) -> list[Run]:
    places = reader.places
    printed = [claim for claim in claims if claim.origin == "printed"]
    cited = {places.whole(word) for claim in printed for run in claim.runs for word in run.words}
    columns: dict[Grid, dict[int, bool]] = {}
    forms = set()
    for claim in printed:
        run, is_figure = claim.runs[0], claim.target.shape.kind in NUMERIC
        if not claim.target.entry:
            continue
        spot, line = places.spot(run), places.pages[run.page_number].rows[run.row]
        if spot and spot.row not in reader.summing(spot.grid):
            used = columns.setdefault(spot.grid, {})
            used[spot.column] = used.get(spot.column, False) or is_figure
        if is_figure and len(line.runs) > 1 and not is_labelled_as_sum(line.runs):
            forms |= {_form(line, shift) for shift in (-1, 0, 1)}
    by_headings = {tuple(grid.headings): used for grid, used in columns.items() if any(grid.headings)}
    for grid in places.grids.values():
        if twin := by_headings.get(tuple(grid.headings)):
            columns.setdefault(grid, twin)
    in_tables = [row for grid, used in columns.items() for row in _of_a_table(reader, grid, used, cited)]
    return in_tables + list(_elsewhere(places, forms, cited, set(columns)))


def _of_a_table(reader: Reader, grid: Grid, used: dict[int, bool], cited: set[PlacedWord]) -> Iterator[Run]:
    figures = [column for column, is_figure in used.items() if is_figure]
    for row, cells in enumerate(grid.rows):
        filled = grid.filled(row)
        if row in reader.summing(grid) or not filled:
            continue
        if any(not cited.isdisjoint(cell.words) for cell in filled):
            own = (cell for column in used if (cell := cells[column]) and kind_of(cell.text) is not Kind.BLANK)
            yield from (cell for cell in own if cited.isdisjoint(cell.words))
        elif grid.holds_an_entry(row, figures) or any(kind_of(cell.text) is Kind.NUMBER for cell in filled[1:]):
            yield Run.joining(filled)


def _elsewhere(places: Places, forms: set[object], cited: set[PlacedWord], judged: set[Grid]) -> Iterator[Run]:
    for line in places.context.rows() if forms else ():
        is_judged = any(word in places.spots and places.spots[word].grid in judged for word in line.words)
        if (
            not is_judged
            and _form(line) in forms
            and cited.isdisjoint(line.words)
            and not is_labelled_as_sum(line.runs)
        ):
            yield line


def _form(line: Row, shift: int = 0) -> object:
    kinds = tuple(kind_of(run.text) for run in line.runs)
    return kinds, round((line.right - line.x) / _EDGE_STEP) + shift
