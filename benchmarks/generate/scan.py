"""Puts a born-digital PDF through a simulated printer and scanner."""

import io
from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np
import pymupdf
from numpy.typing import NDArray
from PIL import Image

from benchmarks.generate.sheet import save
from verifield.export.pdf_picture import cover_with_picture

Ink = NDArray[np.float32]
"""A page's pixels, from 0 for paper to 1 for black."""
Transform = NDArray[np.float64]
"""The 2 x 3 matrix that takes a printed point to its place on the scan."""


@dataclass(frozen=True)
class Quality:
    """Lengths are in points. `blur`, `noise`, `breaks` and `specks` grow with a scan's strength."""

    dpi: int
    skew: float
    """The largest turn, in degrees."""
    blur: float
    noise: float
    jpeg: int | None
    """The JPEG quality, or None for a bilevel page."""
    breaks: float = 0.0
    """How deeply toner drops out, in flakes about the size of a decimal point."""
    specks: float = 0.0
    """Dots of dirt per square inch."""


QUALITIES = {
    "good": Quality(dpi=200, skew=0.8, blur=0.2, noise=0.015, jpeg=80),
    "office": Quality(dpi=150, skew=1.5, blur=0.28, noise=0.025, jpeg=65),
    "worn": Quality(dpi=110, skew=2.0, blur=0.38, noise=0.037, jpeg=45, breaks=0.39, specks=5),
    "fax": Quality(dpi=130, skew=1.5, blur=0.25, noise=0.035, jpeg=None, breaks=0.2, specks=6),
}
_PAPER, _TONER = 250, 18
_BILEVEL_THRESHOLD = 0.3


def scan(
    pdf: bytes,
    quality: Quality,
    seed: int = 0,
    strength: float = 1.0,
    deface: Callable[[Ink, float], None] | None = None,
) -> tuple[bytes, list[Transform]]:
    """An image-only PDF, and how each page moved. `deface` gets each printed page and its pixels per point."""
    scale = quality.dpi / 72
    transforms = []
    with pymupdf.open(stream=pdf) as printed, pymupdf.open() as scanned:
        for page in printed.pages():
            rng = np.random.default_rng([seed, page.number])
            pixmap = page.get_pixmap(dpi=quality.dpi, colorspace=pymupdf.csGRAY)
            grey = np.frombuffer(pixmap.samples, np.uint8).reshape(pixmap.h, pixmap.w)
            ink: Ink = np.divide(255 - grey, 255, dtype=np.float32)
            if deface:
                deface(ink, scale)
            degrees = rng.choice([-1, 1]) * rng.uniform(0.25, 1) * quality.skew
            turn = cv2.getRotationMatrix2D((pixmap.w / 2, pixmap.h / 2), degrees, 1)
            ink = np.asarray(cv2.warpAffine(ink, turn, (pixmap.w, pixmap.h), flags=cv2.INTER_CUBIC), np.float32)
            sheet = scanned.new_page(width=page.rect.width, height=page.rect.height)
            image = _encode(_wear(ink, quality, strength, rng), quality)
            cover_with_picture(scanned, sheet, image)
            transforms.append(np.asarray(turn / [1, 1, scale], np.float64))
        return save(scanned), transforms


def _wear(ink: Ink, quality: Quality, strength: float, rng: np.random.Generator) -> Ink:
    scale = quality.dpi / 72
    if quality.breaks:
        flakes, patches = clouds(ink, 1.3 * scale, rng), clouds(ink, 60 * scale, rng)
        ink *= 1 - np.clip(quality.breaks * strength * (flakes + 0.3 * patches), 0, 1)
    height, width = ink.shape
    for _ in range(round(quality.specks * strength * ink.size / quality.dpi**2)):
        x, y, side = rng.integers(width), rng.integers(height), max(1, round(rng.uniform(0.4, 1.2) * scale))
        ink[y : y + side, x : x + side] = rng.uniform(0.5, 1)
    blurred = np.asarray(cv2.GaussianBlur(ink, (0, 0), max(quality.blur * strength * scale, 0.01)), np.float32)
    blurred += quality.noise * strength * rng.standard_normal(ink.shape, np.float32)
    return blurred


def clouds(like: Ink, grain: float, rng: np.random.Generator) -> Ink:
    """Smooth noise whose features are `grain` pixels wide."""
    height, width = like.shape
    coarse = rng.standard_normal((int(height / grain) + 2, int(width / grain) + 2), np.float32)
    return np.asarray(cv2.resize(coarse, (width, height), interpolation=cv2.INTER_CUBIC), np.float32)


def _encode(ink: Ink, quality: Quality) -> bytes:
    file = io.BytesIO()
    if quality.jpeg is None:
        Image.fromarray(ink < _BILEVEL_THRESHOLD).save(file, "PNG")
    else:
        grey = np.clip(_PAPER - (_PAPER - _TONER) * ink, 0, 255).astype(np.uint8)
        Image.fromarray(grey).save(file, "JPEG", quality=quality.jpeg, optimize=True)
    return file.getvalue()
