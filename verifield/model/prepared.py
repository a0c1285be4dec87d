"""A file and its pages after opening and rendering, before any OCR."""

from dataclasses import dataclass, field

from pydantic import Field

from verifield.model.base import Record
from verifield.model.geometry import Box, Polygon, Segment
from verifield.model.page import Notice, Word


class OpenedDocument(Record):
    media_type: str
    page_count: int
    warnings: list[Notice] = Field(default_factory=list)


@dataclass(slots=True)
class LayerLine:
    """A run of text from a PDF's text layer. Like an OCR line, it ends at a gap as wide as a column's."""

    text: str
    polygon: Polygon
    words: list[Word]


SPECIMEN_HEIGHT = 48


@dataclass(frozen=True, slots=True)
class Specimen:
    """One glyph of a font, drawn alone and alike on whichever page it is used."""

    text: str
    """What the text layer claims that it shows."""
    ink: bytes
    """Compressed rows of coverage, SPECIMEN_HEIGHT of them."""
    resembles: str = ""
    """The character whose shape in the standard fonts is nearest, if any is near."""
    among_digits: bool = False
    """Whether the page uses it inside numbers rather than inside words."""


@dataclass(slots=True)
class UnprovenLine:
    """A line of the text layer whose font can't vouch that its glyphs show the characters claimed."""

    id: int
    """Its index in the prepared page's `lines`."""
    text: str
    polygon: Polygon
    specimens: list[int] = field(default_factory=list)
    """Its doubtful glyphs, as indexes into the need's `specimens`."""
    interrupted: bool = False
    """Whether ink that isn't in the layer stands in one of its words, such as a pasted picture of a digit."""


class OcrNeed(Record):
    """What OCR has to do on a page."""

    regions: list[Box] | None = None
    """Where to look for text. None is the whole page."""
    known: list[Polygon] = Field(default_factory=list)
    """Text that the layer accounts for, to be ignored where it reaches into a region."""
    unproven: list[UnprovenLine] = Field(default_factory=list)
    specimens: list[Specimen] = Field(default_factory=list)
    neighbours: list[Specimen] = Field(default_factory=list)
    """A digit, a small letter and a capital of a standard font, to read the specimens between."""


class PageRequest(Record):
    """All that `read_page` needs, so it can travel to wherever the engine is."""

    image: bytes
    """An encoded picture of the whole page, with square pixels."""
    width: float
    height: float
    need: OcrNeed = Field(default_factory=OcrNeed)


class PreparedPage(Record):
    page_number: int
    width: float
    height: float
    image_key: str = ""
    lines: list[LayerLine] = Field(default_factory=list)
    """The text that is visible and not covered."""
    hidden: list[LayerLine] = Field(default_factory=list)
    """The text that a person doesn't see. It never becomes a block."""
    rules: list[Segment] = Field(default_factory=list)
    need: OcrNeed | None = None
    warnings: list[Notice] = Field(default_factory=list)
