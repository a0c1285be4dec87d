"""What structuring gives for a document."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Any

from verifield.model.data import Check, Citation
from verifield.model.geometry import BoundingBox
from verifield.model.page import Notice


@dataclass(frozen=True, slots=True)
class Term:
    """A printed number's part in a sum."""

    value: Decimal
    """What it adds, sign included."""
    printed: str
    """The number as it stands in its block's text."""
    block_id: str

    def __neg__(self) -> "Term":
        return Term(-self.value, self.printed, self.block_id)


def sum_of(terms: Iterable[Term]) -> Decimal:
    return sum((term.value for term in terms), Decimal(0))


@dataclass(frozen=True, slots=True)
class Sum:
    """Printed numbers that should add up to zero. Sums that hold vouch for their terms; those that fail find errors."""

    check: str
    terms: tuple[Term, ...]
    tolerance: Decimal = Decimal(0)

    @property
    def gap(self) -> Decimal:
        return sum_of(self.terms)

    @property
    def holds(self) -> bool:
        return abs(self.gap) <= self.tolerance


@dataclass(slots=True)
class Structured:
    document_type: str | None = None
    data: Any = None
    """JSON values with camelCase keys, or None."""
    citations: dict[str, Citation] = field(default_factory=dict)
    checks: list[Check] = field(default_factory=list)
    sums: list[Sum] = field(default_factory=list)
    warnings: list[Notice] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    """Sentences on why the document can't be accepted, beyond failed checks and doubtful citations."""
    table_areas: list[BoundingBox] = field(default_factory=list)
    """The tables that `data` uses. Unread ink in or beside them needs review."""

    def give_reasons(self, pointer: str, reasons: Iterable[str]) -> None:
        """In place of those it had. The citation is replaced, since another `Structured` may share it."""
        self.citations[pointer] = replace(self.citations[pointer], reasons=list(dict.fromkeys(reasons)))
