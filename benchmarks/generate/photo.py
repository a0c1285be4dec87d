"""A printed page as a phone photographs it: on a desk, at a slant, in uneven light."""

import cv2
import numpy as np
import pymupdf

from benchmarks.generate.scan import clouds

_PAPER, _DESK = (0.88, 0.93, 0.96), (0.22, 0.3, 0.42)
"""Blue, green and red."""


def photograph(page: pymupdf.Page, seed: int, width: int = 3000) -> bytes:
    """A JPEG of 3 by 4, so by default of 12 million pixels."""
    rng, size = np.random.default_rng(seed), np.array([width, width * 4 // 3])
    scale = 0.85 * min(size / (page.rect.width, page.rect.height))
    pixmap = page.get_pixmap(matrix=pymupdf.Matrix(scale, scale), colorspace=pymupdf.csGRAY)
    grey = np.frombuffer(pixmap.samples, np.uint8).reshape(pixmap.h, pixmap.w)
    sheet = cv2.merge([cv2.convertScaleAbs(grey, alpha=0.85 * tint, beta=30) for tint in _PAPER])

    corners = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float32) * (pixmap.w, pixmap.h)
    slanted = corners + (size - corners[2]) / 2 + rng.uniform(-0.015, 0.015, (4, 2)) * width
    warp = cv2.getPerspectiveTransform(np.float32(corners), np.float32(slanted))
    scene = cv2.warpPerspective(sheet, warp, tuple(size), borderValue=[255 * tint for tint in _DESK])

    light = 0.85 + 0.06 * clouds(scene[:, :, 0], width / 2, rng) + 0.015 * clouds(scene[:, :, 0], 2, rng)
    lit = cv2.multiply(cv2.GaussianBlur(scene, (0, 0), 1.0), cv2.merge([light] * 3), dtype=cv2.CV_8U)
    return cv2.imencode(".jpg", lit, [cv2.IMWRITE_JPEG_QUALITY, 88])[1].tobytes()
