"""Shows the detector no more pixels than it needs: text at a size that it reads well, without the empty paper."""

import math
from itertools import pairwise, product

import cv2
import numpy as np
from numpy.typing import NDArray

from verifield.ocr.engine import Engine
from verifield.ocr.pixels import Image, Quads, grey, resize

LETTER_HEIGHT = 10.0
MOST_PIXELS = 16e6
TILE_SIDE = 900
"""The detector takes 250 MB for each million pixels."""
TILE_OVERLAP = 160
WIDEST_TILE = 2750
FAINTEST_EDGE = 14
KEPT_MARGIN = 24


def detect_lines(engine: Engine, image: Image, letter_height: float) -> Quads:
    height, width = image.shape[:2]
    most = min(max(1.0, math.sqrt(2e6 / (width * height))), 3.0, math.sqrt(MOST_PIXELS / (width * height)))
    scale = min(LETTER_HEIGHT / letter_height, most)
    small = resize(image, round(width * scale), round(height * scale))
    edges = cv2.morphologyEx(grey(small), cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)) > FAINTEST_EDGE
    rows, columns = _near(edges.max(axis=1)), _near(edges.max(axis=0))
    if not len(rows):
        return np.empty((0, 4, 2), np.float32)
    quads = _detect_in_tiles(engine, small.take(rows, axis=0).take(columns, axis=1))
    # A line lies within one kept stretch, so all its corners move with its centre.
    centers = quads.mean(axis=1).astype(int)
    for axis, kept in enumerate((columns, rows)):
        at = centers[:, axis].clip(0, len(kept) - 1)
        quads[:, :, axis] += (kept[at] - at)[:, None]
    return quads * np.array([width / small.shape[1], height / small.shape[0]], np.float32)


def _near(used: NDArray[np.bool_]) -> NDArray[np.intp]:
    reach = np.convolve(used, np.ones(2 * KEPT_MARGIN + 1))[KEPT_MARGIN:-KEPT_MARGIN]
    return np.flatnonzero(reach)


def _detect_in_tiles(engine: Engine, image: Image) -> Quads:
    """Bands that span the page's width, so that no line is cut; the detector's memory grows with its input."""
    height, width = image.shape[:2]
    band_height = max(3 * TILE_OVERLAP, TILE_SIDE**2 // width)
    found = []
    for (top, bottom, rows), (left, right, columns) in product(_spans(height, band_height), _spans(width, WIDEST_TILE)):
        quads = engine.detect(image[top:bottom, left:right]) + np.array([left, top], np.float32)
        x, y = quads.mean(axis=1).T
        found.append(quads[(rows[0] <= y) & (y < rows[1]) & (columns[0] <= x) & (x < columns[1])])
    return np.concatenate(found)


def _spans(length: int, longest: int) -> list[tuple[int, int, tuple[float, float]]]:
    """Overlapping spans, each with the part in which its lines' centres count."""
    count = max(1, math.ceil((length - TILE_OVERLAP) / (longest - TILE_OVERLAP)))
    cuts = np.linspace(0, length, count + 1).astype(int).tolist()
    reach = TILE_OVERLAP // 2
    return [
        (max(0, start - reach), end + reach, (start or -math.inf, end if end < length else math.inf))
        for start, end in pairwise(cuts)
    ]
