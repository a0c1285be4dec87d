"""What each glyph of a font says, where its ink lies, and whether the two can be trusted to agree."""

import unicodedata
from dataclasses import dataclass
from typing import Any

import numpy as np
from pymupdf import mupdf

from verifield.model.prepared import Specimen
from verifield.ocr.glyphs import UNMAPPED
from verifield.pages import shapes

_CAPITAL = 0.72
"""The usual height of a capital, in ems."""


@dataclass(frozen=True, slots=True)
class Face:
    """One glyph with the characters claimed for it. Lengths are in ems, upwards from the baseline."""

    text: str
    """Empty for a space."""
    ink: tuple[float, float, float, float]
    """Left, bottom, right and top."""
    area: float
    shape: shapes.Shape | None = None
    """None if there is nothing to check: the glyph has no ink, or its font vouches for it."""

    @property
    def doubt(self) -> Specimen | None:
        return shapes.doubt(self.shape, self.text) if self.shape else None


_SPACE = Face("", (0, 0, 0, 0), 0)


class Font:
    def __init__(self, font: Any) -> None:
        # Holding the font keeps its address, by which it is known, from passing to another.
        self._font = mupdf.FzFont(mupdf.ll_fz_keep_font(font))
        # Only the fonts compiled into MuPDF lie in shared memory. A file can't have redrawn those.
        self._is_standard = bool(font.buffer and font.buffer.shared)
        self._faces: dict[tuple[int, str, bool], Face] = {}
        self.em = self._type3_em() if font.t3procs else 1.0
        """The size of its letters, in the font's own units."""

    def face(self, glyph: int, claim: str, flipped: bool) -> Face:
        """`flipped` is for a font that draws upside down, for a page that turns it back."""
        key = glyph, claim, flipped
        if key not in self._faces:
            self._faces[key] = self._examine(*key)
        return self._faces[key]

    def _examine(self, glyph: int, claim: str, flipped: bool) -> Face:
        shape = shapes.draw(self._font.m_internal, glyph, 1 / self.em, (-1 if flipped else 1) / self.em)
        text = _tidy(claim)
        if shape is None:
            return _SPACE if text in ("", UNMAPPED, "-") else Face(text, (0.05, 0, 0.5, _CAPITAL), 0)
        if shape.is_barcode() or (glyph == 0 and not text):
            return _SPACE
        if (not text or unicodedata.category(text[0]) == "Co" or text == UNMAPPED) and shape.is_bullet():
            text, vouched = "•", True
        else:
            vouched = self._is_standard and len(claim) == 1 and self._font.fz_encode_character(ord(claim)) == glyph
        left, top = shape.left / shapes.EM, -shape.top / shapes.EM
        ink = left, top - shape.height / shapes.EM, left + shape.width / shapes.EM, top
        area = float(shape.pixels.sum()) / 255 / shapes.EM**2
        return Face(text or UNMAPPED, ink, area, None if vouched and text not in ("", UNMAPPED) else shape)

    def _type3_em(self) -> float:
        """A Type 3 font may count in any unit, such as a printer's dots."""
        bounds = (self._font.fz_bound_glyph(glyph, mupdf.FzMatrix()) for glyph in range(256))
        heights = [bound.y1 - bound.y0 for bound in bounds if bound.y1 - bound.y0 > 1e-4]
        em = float(np.percentile(heights, 70)) / _CAPITAL if heights else 1.0
        # The stated bounds may be loose, so the ink has the last word.
        drawn = (shapes.draw(self._font.m_internal, glyph, 1 / em, 1 / em) for glyph in range(256))
        if heights := [shape.height / shapes.EM for shape in drawn if shape]:
            em *= float(np.percentile(heights, 70)) / _CAPITAL
        return 1.0 if 0.6 < em < 1.4 else em


class Fonts:
    """The fonts met so far in one file, so that later pages examine no glyph again."""

    def __init__(self) -> None:
        self._fonts: dict[int, Font] = {}

    def __len__(self) -> int:
        return len(self._fonts)

    def get(self, font: Any) -> Font:
        address = int(font.this)
        if address not in self._fonts:
            self._fonts[address] = Font(font)
        return self._fonts[address]


def _tidy(claim: str) -> str:
    """The characters as a person would type them. Empty for white space."""
    claim = claim.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    if claim.isspace():
        return ""
    if not claim or any(unicodedata.category(character) in ("Cc", "Cn") for character in claim):
        return UNMAPPED
    letters = (unicodedata.normalize("NFKC", letter) if "\ufb00" <= letter <= "\ufefc" else letter for letter in claim)
    text = "".join(letters).replace("\xad", "-")
    return "".join(letter for letter in text if not letter.isspace() and unicodedata.category(letter) != "Cf")
