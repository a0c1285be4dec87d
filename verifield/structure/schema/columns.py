"""Whether a table's own headings bear out the column that the LLM named for a field."""

from collections import Counter
from collections.abc import Collection
from functools import cache

from verifield.layout.tokens import Kind, kind_of
from verifield.structure.schema.labelling import says
from verifield.structure.schema.paths import Target
from verifield.structure.schema.places import Grid
from verifield.structure.schema.shape import NUMERIC, Shape
from verifield.structure.schema.terms import KNOWN, WEAK, name_terms, specific, terms

_OF_AN_AMOUNT = {"total", "net", "gross", "debit", "credit"}


def printed_kind(shape: Shape) -> Kind:
    return Kind.NUMBER if shape.kind in NUMERIC else Kind.DATE if shape.kind in ("date", "date-time") else Kind.TEXT


class Columns:
    def __init__(self, used: Collection[tuple[Grid, int]]) -> None:
        self._used = used
        self._kinds = cache(_kinds)

    def doubt(self, target: Target, grid: Grid, column: int) -> str | None:
        """Its heading must fit, and better than any unused one. Or it is the only column of its kind."""
        kinds, wanted = self._kinds(grid), printed_kind(target.shape)
        fits = [_fit(target, heading) for heading in grid.headings]
        others = [other for other, kind in enumerate(kinds) if other != column and kind is kinds[column]]
        if fits[column]:
            unused = [other for other in others if (grid, other) not in self._used]
            return "rival" if any(fits[other] >= fits[column] for other in unused) else None
        means_another = wanted is not Kind.TEXT and specific(terms(grid.headings[column])) & KNOWN
        return "unconfirmed" if others or means_another or any(fits) or kinds[column] is not wanted else None


def _fit(target: Target, heading: str) -> int:
    """2 if the heading says what the name does, 1 if it is one of several that might, else 0."""
    label, name = terms(heading), name_terms(*target.names[-1:])
    if says(target, label):
        return 2
    if target.shape.kind in NUMERIC:
        is_an_amount = name - {"line"} <= {"amount", "total"}
        return int(is_an_amount and bool(label) and label - {"line", "amount"} <= _OF_AN_AMOUNT)
    return int(target.shape.kind == "text" and "name" in name and name <= WEAK and specific(label) == {"description"})


def _kinds(grid: Grid) -> list[Kind | None]:
    kinds: list[Kind | None] = []
    for cells in zip(*grid.rows, strict=True):
        counts = Counter(kind for cell in cells if cell and (kind := kind_of(cell.text)) is not Kind.BLANK)
        kinds.append(counts.most_common(1)[0][0] if counts else None)
    return kinds
