"""Works out the values that the LLM says are sums, differences, products or counts."""

import math
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from verifield.layout.tokens import Kind, kind_of
from verifield.structure.schema.claims import Claim, Reader
from verifield.structure.schema.copying import Unusable, as_json
from verifield.structure.schema.evidence import entries_of
from verifield.structure.schema.paths import EVERY, Entry, Path, Target, resolve
from verifield.structure.schema.prompt import Computed
from verifield.structure.schema.shape import NUMERIC, Shape
from verifield.structure.schema.terms import Terms, name_terms, specific, terms

_MOST_OPERANDS = 12


class Computer:
    """Operands are printed values only, so nothing that the LLM made up enters a sum."""

    def __init__(self, reader: Reader, claims: list[Claim]) -> None:
        self._reader, self._entries = reader, entries_of(claims)
        self._within: dict[tuple[Path, str], list[Claim]] = {}
        for claim in claims:
            path = claim.target.path
            scopes = [(), *(path[:depth] for depth, step in enumerate(path, 1) if isinstance(step, Entry))]
            for scope in scopes if claim.origin == "printed" else ():
                for name in {claim.target.general, Target(claim.target.entry, claim.target.shape).general}:
                    self._within.setdefault((scope, name), []).append(claim)

    def compute(self, target: Target, recipe: Computed) -> Iterator[Claim]:
        """A path with `*` is worked out for each entry, from that entry's own values."""
        if target.shape.kind not in NUMERIC or not 0 < len(recipe.of) <= _MOST_OPERANDS:
            raise Unusable("only a number can be computed, from a few wanted paths or columns")
        if EVERY not in target.path:
            yield self._one(target, recipe)
            return
        for entry in self._entries_of(Target(target.entry[:-1], target.shape), ()):
            yield self._one(replace(target, path=entry + target.path[len(entry) :]), recipe)

    def _one(self, target: Target, recipe: Computed) -> Claim:
        groups = [self._operand(name, target, recipe.op == "count") for name in dict.fromkeys(recipe.of)]
        totals = [sum((Decimal(claim.value) for claim in claims), Decimal(0)) for _, claims in groups]
        if recipe.op in ("sum", "count"):
            value = sum(totals, Decimal(0))
        elif recipe.op == "difference":
            value = totals[0] - sum(totals[1:])
        elif recipe.op == "product":
            value = Decimal(math.prod(totals))
        else:
            raise Unusable('"op" must be sum, difference, product or count')
        as_json(value, target.shape)
        operands = [claim for _, claims in groups for claim in claims]
        doubts = [doubt for claim in operands for doubt in claim.doubts]
        if not _name_says_so(target, recipe.op, [name for name, _ in groups]):
            doubts.append("unconfirmed")
        return Claim(target, value, [run for claim in operands for run in claim.runs], "computed", doubts)

    def _operand(self, name: str, target: Target, is_counted: bool) -> tuple[Terms, list[Claim]]:
        """What it is called, and its values. Each that is counted is worth one."""
        grid, row, column = self._reader.places.in_table(name) or (None, None, None)
        if grid and row is None and column is not None:
            called = terms(grid.headings[column]) or frozenset({"~unnamed"})
            cells = (cells[column] for row, cells in enumerate(grid.rows) if row not in self._reader.summing(grid))
            filled = [cell for cell in cells if cell and (cell.has_unread_ink or kind_of(cell.text) is not Kind.BLANK)]
            copies = [self._reader.copier.copy(Shape("text" if is_counted else "decimal"), cell) for cell in filled]
            claims = [Claim(target, copy.value, [copy.run], doubts=list(copy.doubts)) for copy in copies]
        else:
            source = resolve(self._reader.shape, name, target.chunk)
            called = name_terms(*source.names[-1:])
            if not specific(called) - {"total"}:
                called |= name_terms(*(step for step in source.entry[-2:] if isinstance(step, str)))
            if source.shape.item and is_counted:
                claims = [self._entries[entry][0] for entry in self._entries_of(source, target.entry)]
            elif source.shape.kind in NUMERIC or is_counted:
                claims = self._within.get((target.entry, source.general), [])
            else:
                raise Unusable(f"{name[:200]} is no number")
        if not claims:
            raise Unusable(f"{name[:200]} has no printed value")
        return called, [replace(claim, value=Decimal(1)) for claim in claims] if is_counted else claims

    def _entries_of(self, wanted: Target, scope: Path) -> list[Path]:
        inside = self._within.get((scope, f"{wanted.general}/*"), [])
        return list(dict.fromkeys(claim.target.entry for claim in inside))


def _name_says_so(target: Target, op: str, operands: list[Terms]) -> bool:
    """`totalDeposits` as the sum of deposits, `itemCount` as the count of items, an amount as quantity times price."""
    name = name_terms(*target.names[-1:])
    subject = specific(name) - {"total", "count", "line"}
    if op == "product":
        return sorted(map(sorted, map(specific, operands))) == [["price"], ["quantity"]] and not subject
    if len(set(operands)) > 1:
        return False
    of = specific(operands[0]) - {"total", "line"}
    if op == "count":
        return bool(name & {"count", "number"}) and subject == of
    is_an_amount = bool(operands[0] & {"amount", "total"}) and of <= {"description"}
    return op == "sum" and "total" in name and (subject == of or (is_an_amount and not subject))
