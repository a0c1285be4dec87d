"""What ties `data` to the page: citations, and the checks made on it."""

from dataclasses import dataclass, field
from typing import Literal

from verifield.model.base import Record
from verifield.model.geometry import BoundingBox
from verifield.model.page import Status


@dataclass(slots=True)
class Citation:
    """Where one value of `data` comes from. Confidence and status are set last, from its blocks and its reasons."""

    block_ids: list[str]
    bounding_box: BoundingBox | None
    origin: Literal["printed", "computed", "inferred"] = "printed"
    reasons: list[str] = field(default_factory=list)
    """Doubts about the value that aren't doubts about its text, such as an unsettled day and month order."""
    confidence: float = 1.0
    status: Status = Status.ACCEPTED


class Check(Record):
    name: str
    outcome: Literal["passed", "failed", "not_run", "waived"]
    detail: str
    block_ids: list[str] = []  # noqa: RUF012
    gap: str | None = None
    """By how much a failed sum is off, as a decimal string."""
