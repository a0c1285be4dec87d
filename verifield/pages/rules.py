"""A page's drawn lines, for finding tables: strokes, thin rectangles and cell borders."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pymupdf

from verifield.model.geometry import Segment
from verifield.ocr.pixels import Image
from verifield.pages.layer import Flags, Floats

# Lengths in points.
THICKEST = 3.0
SHORTEST = 8.0
TALLEST_BAR = 45.0
JOIN = 1.5
"""Pieces of one rule lie no further apart than this."""

_Rectangle = tuple[float, float, float, float]


def find_rules(page: pymupdf.Page, bare: Image) -> list[Segment]:
    """Level and upright segments that can be seen in `bare`, the page without its text, in grey."""
    width, height = page.rect.width, page.rect.height
    found = np.array([piece for path in page.get_cdrawings() for piece in _pieces(path)]).reshape(-1, 2, 2)
    # Drawings come as if the page had no /Rotate.
    across, down = (height, width) if page.rotation % 180 else (width, height)
    for _ in range(page.rotation // 90):
        found = np.stack([down - found[..., 1], found[..., 0]], axis=-1)
        across, down = down, across
    found = np.sort(np.clip(found, 0, (width, height)), axis=1)
    scale = bare.shape[1] / width
    level, upright = _joined(found), _joined(found[..., ::-1])
    level, upright = level[_can_be_seen(level * scale, bare)], upright[_can_be_seen(upright * scale, bare.T)]
    return [((x0, y), (x1, y)) for y, x0, x1 in level.round(2).tolist()] + [
        ((x, y0), (x, y1)) for x, y0, y1 in upright.round(2).tolist()
    ]


def _pieces(path: dict[str, Any]) -> Iterator[_Rectangle]:
    items = path["items"]
    if "s" not in path["type"] and any(item[0] != "re" for item in items):
        yield from _filled_outlines(items)
        return
    for kind, first, *rest in items:
        if kind == "l":
            yield (*first, *rest[0])
        elif kind in ("re", "qu"):
            left, top, right, bottom = first if kind == "re" else (*first[0], *first[3])
            if min(abs(right - left), abs(bottom - top)) <= THICKEST:
                yield left, top, right, bottom
            elif "s" in path["type"] or len(items) == 2:  # a frame is filled as one rectangle less another
                yield from ((left, top, right, top), (left, bottom, right, bottom))
                yield from ((left, top, left, bottom), (right, top, right, bottom))


def _filled_outlines(items: list[Any]) -> Iterator[_Rectangle]:
    """The boxes of the closed figures in a filled path. One with curves is a letter or a picture."""
    if any(item[0] == "c" for item in items):
        return
    figures: list[list[tuple[float, float]]] = []
    for kind, first, *rest in items:
        if kind == "l" and figures and figures[-1][-1] == first:
            figures[-1].append(rest[0])
        else:
            figures.append([first, rest[0]] if kind == "l" else [first[:2], first[2:]] if kind == "re" else list(first))
    for figure in figures:
        xs, ys = zip(*figure, strict=True)
        yield min(xs), min(ys), max(xs), max(ys)


def _joined(boxes: Floats) -> Floats:
    """The level ones as rows of height, start and end, with pieces that continue each other made one."""
    length, thickness = (boxes[:, 1] - boxes[:, 0]).T
    boxes = boxes[(thickness <= THICKEST) & (length >= thickness)]
    place = boxes[:, :, 1].mean(axis=1)
    order = np.argsort(place, kind="stable")
    row = np.cumsum(np.diff(place[order], prepend=0) > 0.4)
    rules: list[list[float]] = []
    last_row = -1
    for this_row, start, end, y in sorted(
        zip(row.tolist(), *boxes[order, :, 0].T.tolist(), place[order].tolist(), strict=True)
    ):
        if this_row == last_row and start - rules[-1][2] <= JOIN:
            rules[-1][2] = max(rules[-1][2], end)
        else:
            rules.append([y, start, end])
        last_row = this_row
    return _without_barcodes(np.array([rule for rule in rules if rule[2] - rule[1] >= SHORTEST]).reshape(-1, 3))


def _without_barcodes(rules: Floats) -> Floats:
    """Leaves out short rules that stand close beside several others."""
    pairs = [np.empty((0, 2), np.intp)]
    for shift in range(1, min(len(rules), 16)):
        first, second = rules[:-shift], rules[shift:]
        shared = np.minimum(first[:, 2], second[:, 2]) - np.maximum(first[:, 1], second[:, 1])
        pairs.append(np.flatnonzero((second[:, 0] - first[:, 0] < 7) & (shared > 0))[:, None] + (0, shift))
    beside = np.concatenate(pairs)
    is_bar = np.bincount(beside.ravel(), minlength=len(rules)) >= 2
    is_bar[beside[is_bar[beside].any(axis=1)]] = True  # the outermost bars have one neighbour
    return rules[~is_bar | (rules[:, 2] - rules[:, 1] > TALLEST_BAR)]


def _can_be_seen(rules: Floats, bare: Image) -> Flags:
    """White lines on white, and lines under a patch, divide nothing."""
    columns = rules[:, 1:2] + (rules[:, 2:3] - rules[:, 1:2]) * np.array([0.11, 0.23, 0.37, 0.5, 0.59, 0.73, 0.89])
    rows = np.clip(rules[:, :1] + np.arange(-5, 6), 0, bare.shape[0] - 1).astype(np.intp)
    across = bare[rows[:, None, :], np.minimum(columns, bare.shape[1] - 1).astype(np.intp)[:, :, None]]
    return np.asarray((np.ptp(across, axis=2) > 6).sum(axis=1) >= 2)
