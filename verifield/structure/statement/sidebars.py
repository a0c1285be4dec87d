"""A card's statement often has its summary in a box beside the transactions, on the same lines."""

from collections.abc import Sequence
from itertools import groupby, takewhile

from verifield.structure.statement.lines import Cell, Line
from verifield.structure.statement.words import COLUMNS, FIGURES, SIGNS_OF_TYPE


def without_sidebars(lines: Sequence[Line]) -> list[Line]:
    """The same cells, with those of a box beside a table as lines of their own before it."""
    ordered = [line for _, page in groupby(lines, key=lambda line: line.page_number) for line in _parted(list(page))]
    for index, line in enumerate(ordered):
        line.index = index
    return ordered


def _parted(page: list[Line]) -> list[Line]:
    rows = [(place, end) for place, line in enumerate(page) if (end := _end_of_row(line))]
    if len(rows) < 2:
        return page
    edge = max(end for _, end in rows)

    def is_clear(line: Line) -> bool:
        return not any(cell.run.x < edge < cell.run.right - line.unit for cell in line.cells)

    first = rows[0][0]
    start = first - len(list(takewhile(is_clear, page[:first][::-1])))
    beside = list(takewhile(is_clear, page[start:]))
    box = [line.with_cells(cells) for line in beside if (cells := [c for c in line.cells if c.run.x >= edge])]
    level = [line for line in box if page[first].index - 2 <= line.index]
    above = (cell for line in level if line.index < page[first].index for cell in line.cells)
    is_titled = any(COLUMNS.whole(cell.run.text) and not _summary_words(cell) for cell in above)
    if is_titled or len({phrase for line in level for cell in line.cells for phrase in _summary_words(cell)}) < 2:
        return page
    table = [line.with_cells(cells) for line in beside if (cells := [c for c in line.cells if c.run.x < edge])]
    return [*page[:start], *box, *table, *page[start + len(beside) :]]


def _end_of_row(line: Line) -> float | None:
    """The right edge of a date, words and amounts, if more words follow them."""
    kinds = [kind for kind, _ in groupby(c.kind for c in line.cells if c.is_apart and c.kind not in ("sign", "mark"))]
    if kinds[:4] != ["date", "text", "money", "text"]:
        return None
    amount = next(cell for cell in line.cells if cell.money and cell.is_apart)
    after = line.cells[line.cells.index(amount) :]
    return max(cell.run.right for cell in takewhile(lambda cell: cell.kind != "text", after))


def _summary_words(cell: Cell) -> list[str]:
    found = [*SIGNS_OF_TYPE.find(cell.run.text), *FIGURES.find(cell.run.text)]
    return [each.phrase for each in found if each.kind in ("card", "opening", "closing", "unrelated")]
