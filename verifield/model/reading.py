"""What OCR saw on a page. It keeps enough for later stages to weigh other readings with no model loaded."""

from dataclasses import dataclass, field

from pydantic import Field

from verifield.model.base import Record
from verifield.model.geometry import Polygon, Segment
from verifield.model.page import Word


@dataclass(slots=True)
class ReadLine:
    text: str
    polygon: Polygon
    words: list[Word]
    score: float
    """The mean probability of the characters, as PaddleOCR reports it."""
    frames: bytes
    """The recogniser's likeliest classes at each step, as `ocr.frames.Frames.pack` writes them."""
    other_frames: list[bytes] = field(default_factory=list)
    """The same for further looks at other crops of this line."""
    signals: dict[str, float] = field(default_factory=dict)
    """Measurements of the line's pixels that bear on its risk."""


class PageReading(Record):
    engine: str
    model: str
    fingerprint: str
    """Names the engine, weights and precision that really read the page."""
    lines: list[ReadLine]
    rules: list[Segment] = Field(default_factory=list)
    disproved: list[int] = Field(default_factory=list)
    """The ids of the request's unproven lines whose glyphs aren't what the text layer claims."""
