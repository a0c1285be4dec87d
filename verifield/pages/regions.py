"""Finds ink that looks like text on a page drawn without its text layer: scans, logos and outlines, but no rules."""

import cv2
import numpy as np

from verifield.model.geometry import Box, Segment
from verifield.ocr.pixels import Image, resize

FINEST = 2.2
"""Pixels to the point. A finer picture is halved first."""
CONTRAST = 32
# Lengths in points.
SMALLEST = 3.0
LARGEST = 110.0
LONG_LINE = 30
PADDING = 7.0


def find_regions(bare: Image, width: float, height: float, rules: list[Segment]) -> list[Box]:
    """Padded boxes around the text-like ink of a grey picture of the page."""
    while bare.shape[1] / width > 1.6 * FINEST:
        bare = resize(bare, bare.shape[1] // 2, bare.shape[0] // 2)
    scale = bare.shape[1] / width
    edges = (cv2.morphologyEx(bare, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8)) > CONTRAST).view(np.uint8)
    left, top, across, down = cv2.boundingRect(edges)
    if not across:
        return []
    window = slice(top, top + down), slice(left, left + across)
    marks = _marks(bare[window], edges[window], scale, np.array(rules).reshape(-1, 2, 2) * scale - (left, top))
    boxes = [Box((x + left) / scale, (y + top) / scale, w / scale, h / scale) for x, y, w, h in marks]
    return padded(boxes, width, height)


def padded(boxes: list[Box], width: float, height: float) -> list[Box]:
    """The boxes with room for a sign or a point that was too small to notice, joined where they then touch."""
    if not boxes:
        return []
    cell = max(2.0, max(width, height) / 1000)
    canvas = np.zeros((int(height / cell) + 1, int(width / cell) + 1), np.uint8)
    for box in boxes:
        pad = max(PADDING, 0.5 * min(box.width, box.height, 40))
        rows = slice(max(0, int((box.y - pad) / cell)), int((box.bottom + pad) / cell) + 1)
        canvas[rows, max(0, int((box.x - 2 * pad) / cell)) : int((box.right + 2 * pad) / cell) + 1] = 1
    joined = sorted(_blobs(canvas, cv2.RETR_EXTERNAL), key=lambda blob: (blob[1], blob[0]))
    return [
        Box.around([(x * cell, y * cell), (min((x + w) * cell, width), min((y + h) * cell, height))])
        for x, y, w, h in joined
    ]


def _marks(bare: Image, edges: Image, scale: float, rules: np.ndarray) -> list[tuple[int, ...]]:
    length = round(LONG_LINE * scale) | 1
    lines = _straight(edges, (1, length)) | _straight(edges, (length, 1))
    long_rules = rules[np.abs(rules[:, 1] - rules[:, 0]).max(axis=1, initial=0) >= length]
    cv2.polylines(lines, list(long_rules.round().astype(np.int32)), False, (1,), 3)
    lines = np.asarray(cv2.dilate(lines, np.ones((3, 3), np.uint8)), np.uint8)
    rest = edges & (1 - lines)

    letters: list[tuple[int, ...]] = []
    for x, y, w, h in _blobs(rest, cv2.RETR_CCOMP):
        if max(w, h) < SMALLEST * scale or min(w, h) > LARGEST * scale:
            continue
        around = slice(max(0, y - 1), y + h + 1), slice(max(0, x - 1), x + w + 1)
        if _is_letter(bare[around], rest[y : y + h, x : x + w], bool(lines[around].any()), scale):
            letters.append((x, y, w, h))
    return letters


def _is_letter(pixels: Image, edges: Image, touches_line: bool, scale: float) -> bool:
    """Not a bar, a dot, a box or the corner of a frame. Letters as plain as those stand beside others that aren't."""
    height, width = edges.shape
    if min(width, height) < max(4, 1.2 * scale):
        return False
    dark = pixels < (int(pixels.min()) + int(pixels.max())) / 2
    rim = np.concatenate([dark[0], dark[-1], dark[:, 0], dark[:, -1]])
    ink = (dark != (rim.mean() > 0.5)).view(np.uint8)
    outlines = cv2.findContours(ink, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    if not outlines:
        return False
    outline = max(outlines, key=cv2.contourArea)
    hull = cv2.contourArea(cv2.convexHull(outline)) + cv2.arcLength(outline, True) / 2
    _, _, across, down = cv2.boundingRect(outline)
    if np.count_nonzero(ink) > 0.88 * hull:
        return False
    if (
        cv2.contourArea(outline) > 0.93 * (across - 1) * (down - 1)
        and np.count_nonzero(ink[ink.shape[0] // 2]) < across / 2
    ):
        return False
    if touches_line:
        # What is left of a corner or a joint is crossed only once, whichever way one goes.
        crossings = max(np.count_nonzero(np.diff(ink, axis=axis), axis=axis).max() for axis in (0, 1))
        return bool(crossings >= 4 and min(width, height) >= SMALLEST * scale)
    return True


def _straight(edges: Image, shape: tuple[int, int]) -> Image:
    kernel = np.ones(shape, np.uint8)
    eroded = cv2.erode(edges, kernel, borderType=cv2.BORDER_CONSTANT, borderValue=(0,))
    return np.asarray(cv2.dilate(eroded, kernel), np.uint8)


def _blobs(mask: Image, mode: int) -> list[tuple[int, ...]]:
    outlines, tree = cv2.findContours(mask, mode, cv2.CHAIN_APPROX_SIMPLE)
    return [tuple(cv2.boundingRect(outline)) for index, outline in enumerate(outlines) if tree[0][index][3] < 0]
