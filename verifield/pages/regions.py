"""Finds ink that looks like text on a page drawn without its text layer: scans, logos and outlines, but no rules."""

import cv2
import numpy as np

from verifield.model.geometry import Box, Segment
from verifield.ocr.pixels import Image, resize

FINEST = 3.6
"""Pixels to the point. A finer picture is halved first."""
MANY = 300
"""Past this many letters the page is a scan, and the rest aren't examined one by one."""
CONTRAST = 32
# Lengths in points.
SMALLEST = 3.0
LARGEST = 110.0
LONG_LINE = 30
PADDING = 7.0


def find_letters(bare: Image, width: float, rules: list[Segment]) -> list[Box]:
    """The boxes of letters, or of words whose letters touch, in a grey picture of a page `width` points wide."""
    while bare.shape[1] / width > FINEST:
        bare = resize(bare, bare.shape[1] // 2, bare.shape[0] // 2)
    scale = bare.shape[1] / width
    sideways, upwards = np.zeros_like(bare), np.zeros_like(bare)
    sideways[:, 1:-1] = cv2.absdiff(bare[:, 2:], bare[:, :-2]) > CONTRAST
    upwards[1:-1] = cv2.absdiff(bare[2:], bare[:-2]) > CONTRAST

    # Along a rule nothing changes. Along the top of a line of small print, much does.
    length = round(LONG_LINE * scale) | 1
    lines = _straight(cv2.subtract(upwards, sideways), (1, 4), length)
    lines |= _straight(cv2.subtract(sideways, upwards), (4, 1), length)
    segments = (np.array(rules).reshape(-1, 2, 2) * scale).astype(np.int32)
    cv2.polylines(lines, list(segments[np.ptp(segments, axis=1).max(axis=1) >= length]), False, (1,), 2)
    lines = np.asarray(cv2.dilate(lines, np.ones((3, 3), np.uint8)), np.uint8)
    rest = np.asarray(cv2.subtract(sideways | upwards, lines), np.uint8)

    letters: list[Box] = []
    for x, y, across, down in _blobs(rest, cv2.RETR_CCOMP):
        if max(across, down) < SMALLEST * scale + 2 or not 5 <= min(across, down) <= LARGEST * scale:
            continue
        around = slice(max(0, y - 1), y + down + 1), slice(max(0, x - 1), x + across + 1)
        if len(letters) > MANY or _is_letter(bare[around], bool(lines[around].any())):
            letters.append(Box((x + 1) / scale, (y + 1) / scale, (across - 2) / scale, (down - 2) / scale))
    return letters


def padded(boxes: list[Box], width: float, height: float) -> list[Box]:
    """The boxes with room for a sign or a point that was too small to notice, joined where they then touch."""
    if not boxes:
        return []
    cell = max(2.0, max(width, height) / 1000)
    canvas = np.zeros((int(height / cell) + 1, int(width / cell) + 1), np.uint8)
    for box in boxes:
        pad = max(PADDING, 0.3 * min(box.width, box.height, 40))
        rows = slice(max(0, int((box.y - pad) / cell)), int((box.bottom + pad) / cell) + 1)
        canvas[rows, max(0, int((box.x - 2 * pad) / cell)) : int((box.right + 2 * pad) / cell) + 1] = 1
    joined = sorted(_blobs(canvas, cv2.RETR_EXTERNAL), key=lambda blob: (blob[1], blob[0]))
    return [
        Box.around([(x * cell, y * cell), (min((x + w) * cell, width), min((y + h) * cell, height))])
        for x, y, w, h in joined
    ]


def _is_letter(pixels: Image, touches_line: bool) -> bool:
    """Not a bar, a dot, a ring, a box or a frame's corner. Letters that plain stand beside others that aren't."""
    dark = pixels < (int(pixels.min()) + int(pixels.max())) / 2
    rim = np.concatenate([dark[0], dark[-1], dark[:, 0], dark[:, -1]])
    ink = (dark != (rim.mean() > 0.5)).view(np.uint8)
    outlines = cv2.findContours(ink, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    if not outlines:
        return False
    _, _, across, down = cv2.boundingRect(ink)
    hull = cv2.convexHull(np.concatenate(outlines))
    if np.count_nonzero(ink) > 0.88 * (cv2.contourArea(hull) + cv2.arcLength(hull, True) / 2):
        return False
    enclosed = max(map(cv2.contourArea, outlines))
    is_round = abs(across - down) < 0.13 * across and enclosed > 0.93 * cv2.contourArea(hull)
    if is_round or enclosed > 0.93 * (across - 1) * (down - 1):
        return across > 12 and max(_crossings(ink)) > 6
    # What is left of a corner or a joint is crossed only once, one way or the other.
    return not touches_line or min(_crossings(ink)) >= 4


def _crossings(ink: Image) -> list[int]:
    """The most edges that one column meets, and one row."""
    return [int(np.count_nonzero(np.diff(ink, axis=axis), axis=axis).max()) for axis in (0, 1)]


def _straight(edges: cv2.typing.MatLike, step: tuple[int, int], length: int) -> Image:
    """The unbroken runs of this length in the direction of `step`. Looking at a step at a time is ten times as fast."""
    coarse = cv2.erode(edges, np.ones(step, np.uint8))[:: step[0], :: step[1]]
    count = length // max(step) | 1
    shorter, longer = (np.ones([1 if side == 1 else size for side in step], np.uint8) for size in (count, count + 2))
    runs = cv2.dilate(cv2.erode(coarse, shorter), longer)
    return np.asarray(
        cv2.bitwise_and(edges, cv2.resize(runs, edges.shape[::-1], interpolation=cv2.INTER_NEAREST)), np.uint8
    )


def _blobs(mask: Image, mode: int) -> list[tuple[int, ...]]:
    outlines, tree = cv2.findContours(mask, mode, cv2.CHAIN_APPROX_SIMPLE)
    return [tuple(cv2.boundingRect(outline)) for index, outline in enumerate(outlines) if tree[0][index][3] < 0]
