"""Turns one reply into values on the page, and a list of what is wrong with it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cache
from typing import NamedTuple

from verifield.layout.text import PlacedWord, Run
from verifield.layout.tokens import Kind, kind_of
from verifield.structure.builder import Origin
from verifield.structure.schema.copying import Copier, Plain, Unusable, as_json
from verifield.structure.schema.labelling import says
from verifield.structure.schema.listing import Chunk
from verifield.structure.schema.paths import Path, Target, resolve
from verifield.structure.schema.places import Grid, Places, position
from verifield.structure.schema.prompt import Column, Computed, FromTable, Inferred, Printed, Reply
from verifield.structure.schema.shape import NUMERIC, Shape
from verifield.structure.schema.summing import summing_rows
from verifield.structure.schema.terms import terms
from verifield.values import parse_sign

_LONGEST_INFERENCE = 300


@dataclass(slots=True)
class Claim:
    target: Target
    value: Plain | Decimal
    runs: list[Run]
    origin: Origin = "printed"
    doubts: list[str | None] = field(default_factory=list)
    is_negated: bool = False
    is_ditto: bool = False
    """Whether it is a date taken from a row above."""


class Problem(NamedTuple):
    chunk: int
    text: str
    """For the LLM."""
    path: str | None = None
    """The wanted path that is left without its value."""


@dataclass(slots=True)
class Claims:
    values: list[Claim] = field(default_factory=list)
    computed: list[tuple[Target, Computed]] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


class Reader:
    def __init__(self, places: Places, shape: Shape) -> None:
        self.places, self.shape, self.copier = places, shape, Copier(places.context)
        self.summing = cache(lambda grid: summing_rows(grid, places.context.conventions))

    def read(self, reply: Reply, chunk: Chunk, number: int) -> Claims:
        claims = Claims()
        parts: list[FromTable | Printed | Inferred | Computed]
        parts = [*reply.tables, *reply.printed, *reply.inferred, *reply.computed]
        for part in parts:
            target = None
            try:
                target = resolve(self.shape, part.path, number)
                if isinstance(part, FromTable):
                    claims.values += self._from_table(part, target, chunk, claims)
                elif isinstance(part, Printed):
                    claims.values.append(self._printed(part, _of_a_value(target)))
                elif isinstance(part, Inferred):
                    claims.values.append(self._inferred(part, _of_a_value(target)))
                else:
                    claims.computed.append((_of_a_value(target), part))
            except Unusable as problem:
                lost = target.general if target else None
                claims.problems.append(Problem(number, f"{part.path[:200]}: {problem}.", lost))
        return claims

    def _words(self, references: list[str]) -> list[PlacedWord]:
        words = [self.places.words_at(reference.strip()) for reference in references]
        if not words or not all(words):
            raise Unusable('"at" must hold ids of blocks, rows or cells in the listing')
        in_printed_order = sorted(words, key=lambda each: position(Run(each)))
        return list(dict.fromkeys(word for each in in_printed_order for word in each))

    def _printed(self, printed: Printed, target: Target) -> Claim:
        """Models often point at a value's label along with it."""
        run, quote = Run(self._words(printed.at)), printed.quote or ""
        label, _, value = (quote or run.text).partition(":")
        return self._copy(target, run, value if value.strip() and says(target, terms(label)) else quote, printed.negate)

    def _copy(self, target: Target, run: Run, quote: str, negate: bool) -> Claim:
        copy = self.copier.copy(target.shape, run, quote)
        claim = Claim(target, copy.value, [copy.run], doubts=list(copy.doubts))
        if isinstance(claim.value, Decimal):
            if mark := self._sign_beside(copy.run):
                is_negative = parse_sign(mark.text) in ("minus", "debit")
                claim.value = claim.value.copy_abs().copy_negate() if is_negative else claim.value
                claim.runs.append(mark)
            if negate:
                claim.value, claim.is_negated = claim.value.copy_negate(), True
        as_json(claim.value, target.shape)
        return claim

    def _sign_beside(self, number: Run) -> Run | None:
        """A `DR`, `Af` or `S` that stands apart, on either side. A lone dash is as often an empty cell."""
        page = self.places.pages[number.page_number]
        for neighbours in (page.right_of(number), page.left_of(number)[:2]):
            mark = neighbours[0].text if neighbours else ""
            is_sign = mark.rstrip(".").isalpha() and parse_sign(mark)
            if is_sign and (len(mark) > 1 or mark in self.places.context.conventions.sign_letters):
                follows_another = neighbours[0].x < number.x and kind_of(neighbours[-1].text) is Kind.NUMBER
                return None if follows_another else neighbours[0]
        return None

    def _inferred(self, inferred: Inferred, target: Target) -> Claim:
        shape, text = target.shape, " ".join(str(inferred.value).split())
        if shape.kind in ("choice", "boolean"):
            value = self.copier.choice(shape, text)
        elif shape.kind == "text" and 0 < len(text) <= _LONGEST_INFERENCE and not any(map(str.isnumeric, text)):
            value = text
        else:
            raise Unusable('a number, a date or a text with figures can\'t be inferred. Point at it under "printed"')
        return Claim(target, value, [Run(self._words(inferred.at))], "inferred")

    def _from_table(self, table: FromTable, target: Target, chunk: Chunk, claims: Claims) -> Iterator[Claim]:
        grid = self.places.grids.get(table.table)
        if target.shape.item is None or grid is None or grid.id not in chunk.rows:
            raise Unusable('"path" must be a wanted list, and "table" a table in the listing')
        fields: dict[Path, list[tuple[Target, int, bool]]] = {}
        for column in table.columns:
            own = _of_a_value(target.in_each_entry(column.field))
            fields.setdefault(own.path, []).append((own, self._column(grid, column), column.negate))
        figures = [index for each in fields.values() for own, index, _ in each if own.shape.kind in NUMERIC]
        skipped = {f"{grid.id}r{name.removeprefix(grid.id).removeprefix('r')}" for name in table.skip}
        for row in chunk.rows[grid.id]:
            row_id = grid.row_id(row)
            if row_id in skipped and (row in self.summing(grid) or not grid.holds_an_entry(row, figures)):
                continue
            for sources in fields.values():
                own = sources[0][0].in_entry(len(target.path), row_id)
                try:
                    claim = self._cell(own, grid, row, [(index, negate) for _, index, negate in sources])
                except Unusable as problem:
                    claims.problems.append(Problem(own.chunk, f"{own.general}: in {row_id}, {problem}.", own.general))
                    continue
                if claim:
                    claim.doubts += ["disputed_row"] * (row_id in skipped)
                    yield claim

    def _column(self, grid: Grid, column: Column) -> int:
        found = self.places.in_table(f"{grid.id}c{column.column.removeprefix(grid.id).removeprefix('c')}")
        if not found or found[2] is None:
            raise Unusable(f"the table has no column {column.column[:20]!r}")
        return found[2]

    def _cell(self, target: Target, grid: Grid, row: int, columns: list[tuple[int, bool]]) -> Claim | None:
        is_text = target.shape.kind == "text"
        cells = [(cell, negate) for index, negate in sorted(columns) if (cell := grid.rows[row][index])]
        cells = [(c, negate) for c, negate in cells if is_text or c.has_unread_ink or kind_of(c.text) is not Kind.BLANK]
        if not cells:
            return self._date_above(target, grid, row) if target.shape.kind == "date" and columns[0][0] == 0 else None
        if is_text:
            return self._copy(target, Run.joining(cell for cell, _ in cells), "", False)
        claims = [self._copy(target, cell, "", negate) for cell, negate in cells]
        first, *others = [claim for claim in claims if claim.value] or claims[:1]
        first.doubts += ["rival"] * bool(others)
        return first

    def _date_above(self, target: Target, grid: Grid, row: int) -> Claim | None:
        """Many tables print a date only on the first of its rows."""
        cell = next((cell for above in range(row - 1, max(row - 200, -1), -1) if (cell := grid.rows[above][0])), None)
        if cell is None or kind_of(cell.text) is not Kind.DATE:
            return None
        claim = self._copy(target, cell, "", False)
        claim.is_ditto = True
        return claim


def _of_a_value(target: Target) -> Target:
    if not target.shape.is_value:
        raise Unusable("that is a list or an object. Give the path of each value in it")
    return target
