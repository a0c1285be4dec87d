"""A page of the result: its blocks of text, with who read each one and how sure that is."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal

from pydantic import Field

from verifield.model.base import Record
from verifield.model.geometry import BoundingBox, Boxed, Polygon, Segment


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

Tier = Literal["high", "medium", "low"]


@dataclass(slots=True)
class Word(Boxed):
    text: str
    x: float
    y: float
    width: float
    height: float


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
    x: float
    y: float
    width: float
    height: float
    polygon: Polygon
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
    rules: list[Segment] = Field(default_factory=list, exclude=True)
    """Drawn lines, for finding tables. Not part of the stored result."""


class Notice(Record):
    """An entry of `warnings`."""

    code: str
    detail: str
    bounding_box: BoundingBox | None = None
    needs_review: bool = False
    """Whether this alone keeps the document from being accepted."""
