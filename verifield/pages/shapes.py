"""Glyphs drawn alone, and how much they look like the standard fonts' characters."""

import string
import zlib
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

import cv2
import numpy as np
import pymupdf
from numpy.typing import NDArray
from pymupdf import mupdf

from verifield.model.prepared import SPECIMEN_HEIGHT, Specimen
from verifield.ocr.glyphs import same_looks
from verifield.ocr.pixels import Image

EM = 36
"""Pixels to the em, so that a specimen is as large as the recogniser likes a line."""
BASELINE = 36
NEAR = 0.25
"""Shapes further apart than this say nothing of each other."""
MARGIN = 0.025
"""How much nearer than any other character the claimed one must be."""

_FONTS = ("helv", "hebo", "heit", "hebi", "tiro", "tibo", "tiit", "tibi", "cour", "cobo")
_ALPHABET = string.digits + string.ascii_letters + string.punctuation + "€£"
_LIGATURES = {"ff": "ﬀ", "fi": "ﬁ", "fl": "ﬂ", "ffi": "ﬃ", "ffl": "ﬄ"}
_TWINS = {letter: letter.swapcase() for letter in "cosuvwxzCSUVWXZ"} | {"0": "Oo", "O": "o", "o": "O"}
_GRID = 12

Features = NDArray[np.float32]


@dataclass(frozen=True, slots=True)
class Shape:
    """A glyph's ink, with its top left in pixels from the glyph's origin."""

    left: int
    top: int
    width: int
    height: int
    coverage: bytes

    @property
    def pixels(self) -> Image:
        return np.frombuffer(self.coverage, np.uint8).reshape(self.height, self.width)

    def specimen(self, text: str, resembles: str = "") -> Specimen:
        strip = np.zeros((SPECIMEN_HEIGHT, self.width), np.uint8)
        top = BASELINE + self.top
        rows = self.pixels[max(0, -top) : max(0, SPECIMEN_HEIGHT - top)]
        strip[max(0, top) : max(0, top) + len(rows)] = rows // 16 * 17
        return Specimen(text, zlib.compress(strip.tobytes()), resembles)

    def is_bullet(self) -> bool:
        return (
            self.width > EM / 5
            and 0.8 < self.width / self.height < 1.25
            and self.top + self.height < -1
            and float(self.pixels.mean()) > 160
        )

    def is_barcode(self) -> bool:
        dark = self.pixels[1:-1] > 127
        return self.height > EM / 2 and bool((dark == dark[0]).all()) and int(np.count_nonzero(np.diff(dark[0]))) >= 4


def draw(font: Any, glyph: int, across: float = 1, up: float = 1) -> Shape | None:
    """None for a glyph without ink. `across` and `up` scale a font whose own em is odd."""
    matrix, limit = mupdf.FzMatrix(EM * across, 0, 0, -EM * up, 0, 0), mupdf.FzIrect(-4 * EM, -4 * EM, 8 * EM, 4 * EM)
    raw = mupdf.ll_fz_render_glyph_pixmap(font, glyph, matrix.internal(), limit.internal(), 8)
    if raw is None:
        return None
    pixmap = mupdf.FzPixmap(raw)
    if not raw.w * raw.h:
        return None
    pixels = np.frombuffer(mupdf.fz_pixmap_samples_memoryview(pixmap), np.uint8).reshape(raw.h, raw.w, -1)[:, :, -1]
    x, y, width, height = cv2.boundingRect((pixels > pixels.max() // 4).view(np.uint8))
    return (
        Shape(raw.x + x, raw.y + y, width, height, pixels[y : y + height, x : x + width].tobytes()) if width else None
    )


@lru_cache(maxsize=8192)
def doubt(shape: Shape, claim: str) -> Specimen | None:
    """None if this is plainly the standard fonts' shape for `claim`, and otherwise a specimen for OCR to read."""
    features = _features(shape)
    distances = _distances(_standard_features(), features).reshape(-1, len(_ALPHABET)).min(axis=0)
    alike = [_ALPHABET.index(character) for character in same_looks(claim) if character in set(_ALPHABET)]
    claimed = float(distances[alike].min(initial=np.inf))
    if claim not in set(_ALPHABET):
        claimed = min(claimed, float(_distances(_features_of(claim), features).min(initial=np.inf)))
    nearest = _ALPHABET[int(distances.argmin())] if distances.min() < NEAR else ""
    distances[alike] = np.inf
    # Size or width is all that parts these, and OCR could add nothing.
    distances[[_ALPHABET.index(twin) for twin in _TWINS.get(claim, "")]] += MARGIN
    # Other alphabets share shapes with this one.
    margin = -MARGIN if claim.isalpha() and not claim.isascii() else MARGIN
    return None if claimed < min(NEAR, float(distances.min()) - margin) else shape.specimen(claim, nearest)


@cache
def neighbours() -> list[Specimen]:
    return [shape.specimen(text) for text in "4nH" if (shape := _standard_shape("helv", text))]


def _features(shape: Shape) -> Features:
    """The blurred ink at unit length whatever its size, then where it sits on the line and how wide it is."""
    small = np.zeros((_GRID + 4, _GRID + 4), np.float32)
    small[2:-2, 2:-2] = cv2.resize(shape.pixels, (_GRID, _GRID), interpolation=cv2.INTER_AREA)
    ink = np.asarray(cv2.GaussianBlur(small, (3, 3), 0.8), np.float32).ravel()
    ink -= ink.mean()
    place = np.array([2.0 * shape.top, 3.0 * (shape.top + shape.height), 1.0 * shape.width]) / EM
    return np.concatenate([ink / (np.linalg.norm(ink) or 1), place], dtype=np.float32)


def _distances(known: Features, features: Features) -> Features:
    return np.asarray(
        (np.einsum("ij,ij->i", known, known) + features @ features) / 2 - np.einsum("ij,j->i", known, features)
    )


@cache
def _standard_features() -> Features:
    return np.array(
        [_features(shape) for name in _FONTS for text in _ALPHABET if (shape := _standard_shape(name, text))]
    )


@lru_cache(maxsize=2048)
def _features_of(claim: str) -> Features:
    character = _LIGATURES.get(claim, claim)
    names = () if len(character) != 1 else _FONTS if _standard_font("helv").has_glyph(ord(character)) else _FONTS[:1]
    found = [_features(shape) for name in names if (shape := _standard_shape(name, character))]
    return np.array(found, np.float32).reshape(-1, _standard_features().shape[1])


def _standard_shape(name: str, character: str) -> Shape | None:
    glyph, font = mupdf.fz_encode_character_with_fallback(_standard_font(name).this, ord(character), 0, 0)
    return draw(font.m_internal, glyph) if glyph > 0 else None


@cache
def _standard_font(name: str) -> pymupdf.Font:
    return pymupdf.Font(name)
