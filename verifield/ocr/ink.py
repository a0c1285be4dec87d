"""The marks on a page, found without a model: they tell the size of its text, and what OCR may have skipped."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from verifield.ocr.pixels import Image, Quads, grey

CONTRAST = 22
"""How much darker than its surroundings a pixel of ink is, of 255."""
SMALLEST_LETTER = 5


@dataclass
class Ink:
    shade: Image
    mask: Image
    letter_height: float
    """In pixels, leaning towards the page's smaller print."""
    text_contrast: float = 0.0
    """Of the lines that were read, once there are any."""

    @staticmethod
    def of(image: Image) -> "Ink":
        shade = grey(image)
        window = max(15, min(shade.shape) // 40) | 1
        mask = cv2.adaptiveThreshold(shade, 1, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, window, CONTRAST)
        marks = np.asarray(cv2.connectedComponentsWithStats(mask, connectivity=8)[2][1:], np.int32)
        return Ink(shade, np.asarray(mask, np.uint8), _letter_height(marks, shade.shape))

    def contrast(self, quad: Quads, margin: int = 0) -> float:
        left, top = np.maximum(quad.min(axis=0).astype(int) - margin, 0)
        right, bottom = np.maximum(quad.max(axis=0).astype(int) + margin + 1, 0)
        patch = self.shade[top:bottom, left:right]
        return float(np.ptp(patch)) if patch.size else 0.0


def _letter_height(marks: NDArray[np.int32], shape: tuple[int, ...]) -> float:
    width, height = marks[:, cv2.CC_STAT_WIDTH], marks[:, cv2.CC_STAT_HEIGHT]
    size = np.maximum(width, height)  # the page may lie on its side
    letters = size[(size >= SMALLEST_LETTER) & (size < max(shape) / 2) & (size < 2.5 * np.minimum(width, height))]
    if not len(letters):
        return min(16.0, min(shape) / 2)
    # Each mark counts by its size, so that speckle weighs little and a few pictures no more.
    letters = np.sort(letters)
    weights = np.cumsum(np.minimum(letters, 4 * np.median(letters)) ** 1.5)
    return float(letters[np.searchsorted(weights, 0.35 * weights[-1])])
