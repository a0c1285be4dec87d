"""Which glyphs a person sees: those that change the page's pixels when they are drawn."""

from collections import defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass

import cv2
import numpy as np

from verifield.ocr.pixels import Image
from verifield.pages.layer import Flags, Floats, Indexes, Layer

FAINTEST = 12
"""Grey levels by which text must differ from what lies behind it."""
MAX_PLIES = 6
_BAND = 0.4
"""A glyph with no ink in this share of its box, from any side, is partly covered."""
_BANDED_FROM = 6
"""Pixels. A smaller extent is seen whole or not at all."""


@dataclass(slots=True)
class Sight:
    """A flag for each glyph of the layer. One that only thickens another is neither shown nor hidden."""

    shown: Flags
    cut: Flags
    """Shown, but only in part."""
    hidden: Flags


def look(layer: Layer, scale: Floats, full: Image, bare: Image, render: Callable[[Collection[int]], Image]) -> Sight:
    """`full` and `bare` are the page with and without its text, and `render` draws it with the given paints' only."""
    boxes = layer.boxes * np.tile(scale, 2)
    area = layer.area * scale.prod()
    square = np.abs(layer.direction).max(axis=1) > 0.999
    drawn = ~layer.invisible & (area > 0)
    shown, whole = _inked(full, bare, boxes, area, square)
    shown &= drawn

    # Where glyphs share a place, the ink may be the other one's: new text on a patch over the old.
    cells = _pixel_boxes(boxes / 2, (full.shape[0] // 2 + 1, full.shape[1] // 2 + 1), np.round, np.round)
    crowded = _crowded(cells, np.flatnonzero(shown))
    plies = _plies(cells, crowded, layer.paint)
    for paints in plies if len(plies) > 1 else ():
        own = crowded[np.isin(layer.paint[crowded], list(paints))]
        shown[own], whole[own] = _inked(render(paints), bare, boxes[own], area[own], square[own])

    hidden = ~shown
    shown[_repeats(layer, crowded[shown[crowded]], whole)] = False
    return Sight(shown, shown & ~whole, hidden)


def _inked(page: Image, bare: Image, boxes: Floats, area: Floats, square: Flags) -> tuple[Flags, Flags]:
    """Whether each box has its glyph's ink at all, and whether it has it on every side."""
    change = cv2.absdiff(page, bare)
    if change.ndim == 3:
        change = cv2.cvtColor(change, cv2.COLOR_RGB2GRAY)
    sums = cv2.integral((change > FAINTEST).view(np.uint8))
    # The renderer snaps baselines to whole pixels.
    wide = _pixel_boxes(boxes + np.array([0, -0.5, 0, 0.5]), change.shape, np.floor, np.ceil)
    extent = boxes[:, 2:] - boxes[:, :2]
    is_mark = extent.min(axis=1) < _BANDED_FROM
    some = _sum_in(sums, wide) >= np.maximum(1, area * np.where(is_mark, 0.35, 0.12))
    whole = some.copy()
    for side in range(4):
        band, axis = wide.copy(), side % 2
        reach = boxes[:, side] + extent[:, axis] * (_BAND if side < 2 else -_BAND)
        band[:, (side + 2) % 4] = np.clip(np.round(reach), 0, change.shape[1 - axis])
        whole &= (_sum_in(sums, band) > 0) | (extent[:, axis] < _BANDED_FROM) | ~square
    return some, whole


def _pixel_boxes(
    boxes: Floats, shape: tuple[int, ...], start: Callable[[Floats], Floats], end: Callable[[Floats], Floats]
) -> Indexes:
    rounded = np.hstack([start(boxes[:, :2]), end(boxes[:, 2:])])
    rounded[:, 2:] = np.maximum(rounded[:, 2:], rounded[:, :2] + 1)
    return np.clip(rounded, 0, [shape[1], shape[0]] * 2).astype(np.intp)


def _sum_in(sums: cv2.typing.MatLike, boxes: Indexes) -> Floats:
    left, top, right, bottom = boxes.T
    return np.asarray(sums[bottom, right] - sums[top, right] - sums[bottom, left] + sums[top, left], np.float64)


def _crowded(cells: Indexes, among: Indexes) -> Indexes:
    """The glyphs whose boxes are in good part shared with others'."""
    left, top, right, bottom = cells[among].T
    edges = np.zeros((bottom.max(initial=0) + 1, right.max(initial=0) + 1), np.float32)
    for rows, columns, sign in ((top, left, 1), (top, right, -1), (bottom, left, -1), (bottom, right, 1)):
        np.add.at(edges, (rows, columns), np.float32(sign))
    shared = cv2.integral(edges, sdepth=cv2.CV_32F)[1:, 1:] > 1.5
    return among[_sum_in(cv2.integral(shared.view(np.uint8)), cells[among]) > 0.4 * (right - left) * (bottom - top)]


def _plies(cells: Indexes, crowded: Indexes, paint: Indexes) -> list[set[int]]:
    """Sorts the crowded glyphs' paints into a few sets, within each of which none lies on another."""
    places: dict[int, list[tuple[slice, slice]]] = defaultdict(list)
    for owner, (left, top, right, bottom) in zip(paint[crowded].tolist(), cells[crowded].tolist(), strict=True):
        places[owner].append((slice(top, bottom), slice(left, right)))
    plies: list[tuple[set[int], Flags]] = []
    for owner, own in places.items():
        free = next((ply for ply in plies if not any(ply[1][place].any() for place in own)), None)
        if free is None and len(plies) < MAX_PLIES:
            plies.append((set(), np.zeros(cells[crowded, :1:-1].max(axis=0), bool)))
        paints, taken = free or plies[-1]
        paints.add(owner)
        for place in own:
            taken[place] = True
    return [paints for paints, _ in plies]


def _repeats(layer: Layer, crowded: Indexes, whole: Flags) -> list[int]:
    """Glyphs drawn again at nearly the same place, for bold or for a shadow. The last whole one stands."""
    seen: dict[tuple[str, int, int], list[tuple[float, float]]] = defaultdict(list)
    repeats = []
    order = crowded[np.lexsort((-crowded, ~whole[crowded]))]
    reaches = np.minimum(0.15 * layer.size, 0.6 * np.maximum(layer.advance, 0.1 * layer.size))[order]
    for index, face, (x, y), reach in zip(
        order.tolist(), layer.face[order].tolist(), layer.origin[order].tolist(), reaches.tolist(), strict=True
    ):
        text = layer.faces[face].text
        if any(
            abs(x - other_x) < reach and abs(y - other_y) < reach
            for other_x, other_y in seen[text, int(x // 16), int(y // 16)]
        ):
            repeats.append(index)
            continue
        for column in {int((x - reach) // 16), int(x // 16), int((x + reach) // 16)}:
            for row in {int((y - reach) // 16), int(y // 16), int((y + reach) // 16)}:
                seen[text, column, row].append((x, y))
    return repeats
