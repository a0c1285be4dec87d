"""A table on one page, while its cells are still words."""

from dataclasses import dataclass
from itertools import groupby

from verifield.layout.tables.columns import Columns
from verifield.layout.text import Run
from verifield.layout.tokens import Kind
from verifield.model.geometry import Box
from verifield.model.layout import Cell, Table

Cells = list[list[Run]]
"""A row: for each column, its pieces in reading order."""


def text_of(cell: list[Run]) -> str:
    return " ".join([piece.text for piece in cell if piece.text])


@dataclass(slots=True)
class Draft:
    columns: Columns
    header: list[Cells]
    body: list[Cells]
    stands_alone: bool = True
    """False for a few rows that count as a table only if they continue one."""

    @property
    def pieces(self) -> list[Run]:
        return [piece for row in self.header + self.body for cell in row for piece in cell]

    @property
    def box(self) -> Box:
        return Box.union(self.pieces)

    @property
    def is_dated(self) -> bool:
        return any(column.kind is Kind.DATE for column in self.columns.all[:2])

    def finish(self) -> Table:
        rows = [[_cell(pieces) for pieces in row] for row in self.header + self.body]
        return Table.model_construct(header_rows=len(self.header), rows=rows)


def _cell(pieces: list[Run]) -> Cell:
    """A cell that a page break splits keeps all its blocks, and the box of its first part."""
    if not pieces:
        return Cell("", [])
    whole = pieces[0] if len(pieces) == 1 else Run.joining(pieces)
    if pieces[-1].page_number == whole.page_number:
        return Cell(whole.text, whole.block_ids, whole.bounding_box)
    _, first_part = next(groupby(pieces, key=lambda piece: piece.page_number))
    return Cell(whole.text, whole.block_ids, Run.joining(first_part).bounding_box)
