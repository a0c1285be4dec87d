"""A page of the result: its blocks of text, with who read each one and how sure that is."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Literal, NoReturn

from pydantic import Field

from verifield.model.base import Record
from verifield.model.geometry import BoundingBox, Boxed, Corners, Length, Segment


class Status(StrEnum):
    """From best to worst."""

    ACCEPTED = "accepted"
    VERIFIED = "verified"
    REVIEWED = "reviewed"
    CORRECTED = "corrected"
    NEEDS_REVIEW = "needs_review"

    @staticmethod
    def worst(statuses: Iterable["Status"]) -> "Status":
        return max(statuses, key=_RANK.__getitem__, default=Status.ACCEPTED)


_RANK = {status: rank for rank, status in enumerate(Status)}


class _Unchangeable(list[str]):
    def _refuse(self, *_: Any) -> NoReturn:
        raise TypeError("This list is shared. Assign a new one.")

    append = extend = insert = __iadd__ = __setitem__ = _refuse


NO_REASONS: list[str] = _Unchangeable()
"""While a document is assembled, all its blocks and citations that have no reasons share this list."""

Tier = Literal["high", "medium", "low"]


@dataclass(slots=True)
class Word(Boxed):
    text: str
    x: Length
    y: Length
    width: Length
    height: Length


@dataclass(slots=True)
class Reading:
    by: Literal["text_layer", "ocr", "vision", "human"]
    model: str | None
    text: str
    confidence: float | None
    """The reader's own score, uncalibrated."""


@dataclass(slots=True)
class TextBlock(Boxed):
    """A run of text on one line. Its words, joined by spaces, are its text."""

    id: str
    text: str
    x: Length
    y: Length
    width: Length
    height: Length
    polygon: Corners
    words: list[Word]
    confidence: float = 1.0
    tier: Tier = "high"
    status: Status = Status.ACCEPTED
    reasons: list[str] = field(default_factory=list)
    explanation: str | None = None
    """The reasons, in words."""
    suggestion: str | None = None
    """The number with which a failed sum would hold. No reader saw it."""
    readings: list[Reading] = field(default_factory=list)


class Page(Record):
    page_number: int
    width: float
    height: float
    text_angle: float = 0.0
    """Degrees, clockwise, by which the page's text is turned from upright."""
    image_key: str | None = None
    """Where the store keeps a picture of the whole page, as a viewer shows it."""
    ocr_engine: str | None = None
    """The engine that really read the page, if it needed OCR."""
    text_blocks: list[TextBlock]
    rules: Sequence[Segment] = Field(default_factory=list, exclude=True)
    """Drawn lines, for finding tables. Not part of the stored result."""


class Notice(Record):
    """An entry of `warnings`."""

    code: str
    detail: str
    bounding_box: BoundingBox | None = None
    needs_review: bool = False
    """Whether this alone keeps the document from being accepted."""
