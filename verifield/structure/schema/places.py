"""What an LLM can point at: blocks (`p1b7`), tables (`t2`), their rows (`t2r5`), columns (`t2c3`) and cells."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from verifield.layout.rows import PageLayout
from verifield.layout.text import PlacedWord, Run
from verifield.model.layout import Cell, Table
from verifield.structure.context import Context

_IN_A_TABLE = re.compile(r"(t\d{1,6})(?:r(\d{1,7}))?(?:c(\d{1,4}))?")
_SLACK = 0.05

Cells = list[Run | None]


@dataclass(slots=True, eq=False)
class Grid:
    id: str
    headings: list[str]
    heading_words: list[PlacedWord]
    rows: list[Cells]
    """Without the headings."""

    def row_id(self, row: int) -> str:
        return f"{self.id}r{row + 1}"

    def filled(self, row: int) -> list[Run]:
        return [cell for cell in self.rows[row] if cell]

    def holds_an_entry(self, row: int, figures: Collection[int]) -> bool:
        """`figures` are the columns that give an entry its numbers. Without any, a lone cell is a heading."""
        cells = self.rows[row]
        return any(cells[column] for column in figures) if figures else len(self.filled(row)) >= min(2, len(cells))


class Spot(NamedTuple):
    grid: Grid
    row: int
    column: int


def position(run: Run) -> tuple[int, int, float]:
    return run.page_number, run.row, run.words[0].x


class Places:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.pages: dict[int, PageLayout] = {page.page.page_number: page for page in context.layout.pages}
        self.runs: dict[PlacedWord, Run] = {}
        self._words: dict[str, list[PlacedWord]] = {}
        for run in (run for row in context.rows() for run in row.runs):
            for word in run.words:
                self.runs[word] = run
                self._words.setdefault(word.block.id, []).append(word)
        grids = (self._grid(f"t{number}", table) for number, table in enumerate(context.layout.tables, 1))
        self.grids = {grid.id: grid for grid in grids}
        self.spots = {
            word: Spot(grid, row, column)
            for grid in self.grids.values()
            for row, cells in enumerate(grid.rows)
            for column, cell in enumerate(cells)
            for word in (cell.words if cell else ())
        }

    @cached_property
    def headed(self) -> dict[PlacedWord, Grid]:
        return {word: grid for grid in self.grids.values() for word in grid.heading_words}

    def whole(self, word: PlacedWord) -> PlacedWord:
        """The word of the layout that this one is, or is cut from."""
        if word in self.runs:
            return word
        siblings = [each for each in self._words[word.block.id] if each.page_box is word.page_box]
        return max(siblings, key=word.overlap_x)

    def spot(self, run: Run) -> Spot | None:
        return self.spots.get(self.whole(run.words[0]))

    def in_table(self, reference: str) -> tuple[Grid, int | None, int | None] | None:
        """The table, row and column that a reference names, as far as it does."""
        match = _IN_A_TABLE.fullmatch(reference)
        if not match or match[1] not in self.grids:
            return None
        grid = self.grids[match[1]]
        row, column = (int(number) - 1 if number else None for number in match.groups()[1:])
        return (
            (grid, row, column)
            if 0 <= (row or 0) < len(grid.rows) and 0 <= (column or 0) < len(grid.headings)
            else None
        )

    def words_at(self, reference: str) -> list[PlacedWord]:
        """Of a block, a row or a cell. None for anything else."""
        grid, row, column = self.in_table(reference) or (None, None, None)
        if grid is None or row is None:
            return self._words.get(reference, [])
        cells = grid.rows[row] if column is None else [grid.rows[row][column]]
        return [word for cell in cells if cell for word in cell.words]

    def _grid(self, grid_id: str, table: Table) -> Grid:
        rows = [[self._run(cell) for cell in row] for row in table.rows]
        header, body = rows[: table.header_rows], rows[table.header_rows :]
        headings = [
            " ".join(dict.fromkeys(cell.text for row in header if (cell := row[column])))
            for column in range(len(rows[0]))
        ]
        return Grid(grid_id, headings, [word for row in header for cell in row if cell for word in cell.words], body)

    def _run(self, cell: Cell) -> Run | None:
        """A cell names whole blocks, which may reach into its neighbours."""
        box = cell.bounding_box
        words = [word for block_id in cell.block_ids for word in self._words.get(block_id, ())]
        if box is None or not words:
            return None
        if (whole := Run(words)).text == cell.text:
            return whole

        def belongs(word: PlacedWord) -> bool:
            x, y = word.page_box.center
            is_inside = box.x - _SLACK <= x <= box.right + _SLACK and box.y - _SLACK <= y <= box.bottom + _SLACK
            return is_inside if word.page_number == box.page_number else word.text in cell.text

        return Run(list(filter(belongs, words)) or words)
