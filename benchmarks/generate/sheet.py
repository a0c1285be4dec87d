"""A page as a list of marks, and the PDF that shows them. Coordinates are points from the top left."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Literal

import pymupdf

Family = Literal["sans", "serif", "mono"]
Align = Literal["left", "centre", "right"]
Colour = tuple[float, float, float]
Point = tuple[float, float]

A4, LETTER = (595.0, 842.0), (612.0, 792.0)
BLACK, GREY, WHITE = (0.0, 0.0, 0.0), (0.33, 0.33, 0.33), (1.0, 1.0, 1.0)
_FONTS = {"sans": ("helv", "hebo"), "serif": ("tiro", "tibo"), "mono": ("cour", "cobo")}
_ASCENT, _DESCENT = 0.76, 0.22


@dataclass(frozen=True)
class Pen:
    family: Family
    size: float
    bold: bool = False
    colour: Colour = BLACK

    @property
    def font(self) -> str:
        return _FONTS[self.family][self.bold]

    def width(self, text: str) -> float:
        return self.size * sum(_glyph(self.font, character)[1] for character in text)


@dataclass(frozen=True)
class Run:
    """Text whose baseline starts at (x, y) and is turned anticlockwise by `degrees`."""

    text: str
    x: float
    y: float
    pen: Pen
    degrees: float = 0.0

    def corners(self) -> list[Point]:
        cos, sin = math.cos(math.radians(self.degrees)), math.sin(math.radians(self.degrees))
        return [
            (self.x + along * cos + down * sin, self.y - along * sin + down * cos)
            for along in (0, self.pen.width(self.text))
            for down in (-_ASCENT * self.pen.size, _DESCENT * self.pen.size)
        ]


@dataclass
class Sheet:
    width: float
    height: float
    runs: list[Run] = field(default_factory=list)
    fills: list[tuple[float, float, float, float, Colour]] = field(default_factory=list)

    def write(self, text: str, x: float, y: float, pen: Pen, align: Align = "left") -> None:
        if text:
            self.runs.append(Run(text, x - pen.width(text) * {"left": 0, "centre": 0.5, "right": 1}[align], y, pen))

    def fill(self, x: float, y: float, width: float, height: float, colour: Colour) -> None:
        self.fills.append((x, y, width, height, colour))


def to_pdf(sheets: Sequence[Sheet], embed_fonts: bool = False) -> bytes:
    """Content streams are written directly: `insert_text` can't encode `€`, and is too slow for thousands of pages."""
    with pymupdf.open() as pdf:
        fonts = ""
        for sheet in sheets:
            page = pdf.new_page(width=sheet.width, height=sheet.height)
            fonts = fonts or "".join(
                f"/F{name} {_add_font(page, name, embed_fonts)} 0 R"
                for name in sorted({run.pen.font for each in sheets for run in each.runs})
            )
            contents = pdf.get_new_xref()
            pdf.update_object(contents, "<<>>")
            pdf.update_stream(contents, _content(sheet, embed_fonts))
            pdf.xref_set_key(page.xref, "Resources", f"<</Font<<{fonts}>>>>")
            page.set_contents(contents)
        return save(pdf)


def save(pdf: pymupdf.Document) -> bytes:
    return bytes(pdf.tobytes(garbage=1, deflate=True, no_new_id=True))


@cache
def _font(name: str) -> pymupdf.Font:
    return pymupdf.Font(name)


@cache
def _glyph(font: str, character: str) -> tuple[int, float]:
    """The glyph's number and its advance."""
    return _font(font).has_glyph(ord(character)), _font(font).glyph_advance(ord(character))


def _add_font(page: pymupdf.Page, name: str, embed: bool) -> int:
    return int(page.insert_font(f"F{name}", fontbuffer=_font(name).buffer) if embed else page.insert_font(name))


def _content(sheet: Sheet, embedded: bool) -> bytes:
    marks = [
        f"{_rgb(colour)} {x:.2f} {sheet.height - y - height:.2f} {width:.2f} {height:.2f} re f"
        for x, y, width, height, colour in sheet.fills
    ]
    for run in sheet.runs:
        pen, turn = run.pen, math.radians(run.degrees)
        codes = (
            "".join(f"{_glyph(pen.font, c)[0]:04x}" for c in run.text) if embedded else run.text.encode("cp1252").hex()
        )
        cos, sin = math.cos(turn), math.sin(turn)
        marks.append(
            f"BT {_rgb(pen.colour)} /F{pen.font} {pen.size:.2f} Tf {cos:.4f} {sin:.4f} {-sin:.4f} {cos:.4f} "
            f"{run.x:.2f} {sheet.height - run.y:.2f} Tm <{codes}> Tj ET"
        )
    return "\n".join(marks).encode()


def _rgb(colour: Colour) -> str:
    return "{:.3f} {:.3f} {:.3f} rg".format(*colour)
