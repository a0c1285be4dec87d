"""A document as an LLM reads it: line by line, with ids and positions, in chunks. No status or confidence is in it."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby

from verifield.layout.rows import PageLayout
from verifield.layout.text import PlacedWord, Run
from verifield.layout.tokens import kind_of
from verifield.model.geometry import Box
from verifield.structure.schema.places import Grid, Places
from verifield.structure.schema.terms import SUMMING, terms

CHUNK_CHARACTERS = 16_000
_HEAD, _TAIL, _OF_EACH_FORM = 12, 4, 3


@dataclass(slots=True)
class Chunk:
    lines: list[str] = field(default_factory=list)
    rows: dict[str, list[int]] = field(default_factory=dict)
    """By table, the rows that this chunk answers for, whether or not they are shown."""
    size: int = 0


class Listing:
    """A long table is shown by its ends and its unusual rows, unless something has to be inferred for every row."""

    def __init__(self, places: Places, show_all_rows: bool) -> None:
        self._places, self._show_all_rows = places, show_all_rows
        self.chunks = [Chunk()]
        self._listed: set[Grid] = set()
        self._chunk_of: dict[str, int] = {}
        self._headings: set[str] = set()
        """Of the tables so far. Later pages repeat them, and that needn't be paid for."""
        for page in places.context.layout.pages:
            self._page(page)

    def find(self, run: Run) -> tuple[str, int]:
        """The id under which it is listed, and in which chunk."""
        spot = self._places.spot(run)
        listed_as = spot.grid.row_id(spot.row) if spot else run.block_ids[0]
        return listed_as, self._chunk_of.get(listed_as, 0)

    def _page(self, page: PageLayout) -> None:
        if not page.rows:
            return
        area, title = Box.union(page.rows), f"PAGE {page.page.page_number}"
        is_titled = False
        for row in page.rows:
            loose = []
            for word in row.words:
                spot = self._places.spots.get(word)
                grid = spot.grid if spot else self._places.headed.get(word)
                if grid is None:
                    loose.append(word)
                elif grid not in self._listed:
                    self._table(grid, title)
            if row.text not in self._headings and (blocks := list(_blocks(loose, area))):
                line = " | ".join([f"y{_percent(row.y - area.y, area.height)}", *blocks])
                self._add(line, title, repeat=not is_titled)
                self._chunk_of.update((word.block.id, len(self.chunks) - 1) for word in loose)
                is_titled = True

    def _table(self, grid: Grid, page_title: str) -> None:
        self._listed.add(grid)
        self._headings.add(" ".join(filter(None, grid.headings)))
        headings = (f"c{column} {_quoted(text)}" for column, text in enumerate(grid.headings, 1))
        title = " | ".join([f"TABLE {grid.id} from {page_title}, {len(grid.rows)} rows", *headings])
        shown = set(range(len(grid.rows))) if self._show_all_rows else _telling_rows(grid)
        for is_shown, group in groupby(range(len(grid.rows)), key=shown.__contains__):
            rows = list(group)
            for part in [[row] for row in rows] if is_shown else [rows]:
                self._add(_row(grid, part[0]) if is_shown else f"({len(rows)} more such rows)", title, part[0] == 0)
                self.chunks[-1].rows.setdefault(grid.id, []).extend(part)
                self._chunk_of.update((grid.row_id(row), len(self.chunks) - 1) for row in part)

    def _add(self, line: str, title: str, repeat: bool) -> None:
        """Each chunk starts by saying which page or table it is in."""
        chunk = self.chunks[-1]
        if chunk.lines and chunk.size + len(line) > CHUNK_CHARACTERS:
            self.chunks.append(chunk := Chunk())
        for each in [title, line] if repeat or not chunk.lines else [line]:
            chunk.lines.append(each)
            chunk.size += len(each) + 1


def _blocks(words: list[PlacedWord], area: Box) -> Iterator[str]:
    for block_id, own in groupby(words, key=lambda word: word.block.id):
        if (run := Run(list(own))).text:
            yield f"{block_id} x{_percent(run.x - area.x, area.width)} {_quoted(run.text)}"


def _row(grid: Grid, row: int) -> str:
    cells = (f"c{column} {_quoted(cell.text)}" for column, cell in enumerate(grid.rows[row], 1) if cell)
    return " | ".join([grid.row_id(row), *cells])


def _telling_rows(grid: Grid) -> set[int]:
    shown = {*range(_HEAD), *range(len(grid.rows) - _TAIL, len(grid.rows))}
    seen: Counter[object] = Counter()
    for row, cells in enumerate(grid.rows):
        form = tuple(cell and kind_of(cell.text) for cell in cells)
        seen[form] += 1
        is_heading = not any(map(str.isdigit, "".join(cell.text for cell in cells if cell)))
        if seen[form] <= _OF_EACH_FORM or is_heading or any(terms(cell.text) & SUMMING for cell in cells if cell):
            shown.add(row)
    return shown


def _percent(part: float, whole: float) -> int:
    return round(100 * part / max(whole, 1))


def _quoted(text: str) -> str:
    """As a JSON string, so that no text can pass for an id or a line of the listing."""
    return json.dumps(text, ensure_ascii=False)
