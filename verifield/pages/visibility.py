"""Which glyphs a person sees: those that change the page's pixels when they are drawn."""

from collections import defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass

import cv2
import numpy as np

from verifield.ocr.pixels import Image
from verifield.pages.display import Rectangle
from verifield.pages.layer import Flags, Floats, Indexes, Layer

FAINTEST = 12
"""Grey levels by which text must differ from what lies behind it."""
MAX_PLIES = 6
_BUCKET = 16
_BAND = 0.4
"""A glyph with no ink in this share of its box, from any side, is partly covered."""
_BANDED_FROM = 6
"""Pixels. A smaller extent is seen whole or not at all."""


Render = Callable[[Collection[int], Rectangle], Image]
"""Draws an area of the page in grey, with only the given paints' text."""


@dataclass(slots=True)
class Sight:
    """A flag for each glyph of the layer. One that only thickens another is neither shown nor hidden."""

    shown: Flags
    cut: Flags
    """Shown, but only in part."""
    hidden: Flags
    """Part of a word that isn't shown as it is written."""


def look(layer: Layer, scale: Floats, full: Image, bare: Image, render: Render) -> Sight:
    """`full` and `bare` are the page in grey with and without its text."""
    boxes = layer.boxes * np.tile(scale, 2)
    area = layer.area * scale.prod()
    square = np.abs(layer.direction).max(axis=1) > 0.999
    shown, whole = _inked(full, bare, boxes, area, square)
    shown &= layer.drawn
    whole_alone = whole.copy()

    # Where glyphs share a place, the ink may be the other one's: new text on a patch over the old.
    cells = _cells(boxes, layer.size * scale[0], full.shape)
    crowded = np.flatnonzero(layer.whole_words(_crowded(cells, shown)) & shown)
    plies = _plies(cells, crowded, layer.paint)
    for paints in plies if len(plies) > 1 else ():
        own = crowded[np.isin(layer.paint[crowded], list(paints))]
        around = (
            *(boxes[own, :2].min(axis=0) / scale - 2).tolist(),
            *(boxes[own, 2:].max(axis=0) / scale + 2).tolist(),
        )
        shown[own], whole_alone[own] = _inked(render(paints, around), bare, boxes[own], area[own], square[own])
    # A faint watermark shows only where it crosses something dark.
    shown &= square | (layer.share_of_word(shown) > 0.5)

    # Printer drivers draw a line again for each band of the page, and each copy shows only in part.
    repeats, originals = _repeats(layer, crowded, shown)
    is_repeat = np.zeros_like(shown)
    is_repeat[repeats] = True
    whole_alone[originals] = whole[originals]
    hidden = layer.whole_words(~shown & ~is_repeat) | ~layer.whole_words(shown | (is_repeat & layer.clipped))
    shown &= ~is_repeat
    return Sight(shown, shown & ~whole_alone, hidden)


def _inked(page: Image, bare: Image, boxes: Floats, area: Floats, square: Flags) -> tuple[Flags, Flags]:
    """Whether each box has its glyph's ink at all, and whether it has it on every side."""
    change = cv2.absdiff(page, bare)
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


def _cells(boxes: Floats, size: Floats, shape: tuple[int, ...]) -> Indexes:
    """The boxes on a grid of half the resolution, with thin ones widened so that a copy beside one touches it."""
    middle = (boxes[:, :2] + boxes[:, 2:]) / 2
    reach = np.maximum(boxes[:, 2:] - middle, 0.09 * size[:, None])
    return _pixel_boxes(
        np.hstack([middle - reach, middle + reach]) / 2, (shape[0] // 2 + 1, shape[1] // 2 + 1), np.round, np.round
    )


def _crowded(cells: Indexes, among: Flags) -> Flags:
    """The glyphs whose boxes are shared with others', in good part or by as much as a small letter takes."""
    left, top, right, bottom = cells[among].T
    edges = np.zeros((bottom.max(initial=0) + 1, right.max(initial=0) + 1), np.float32)
    for rows, columns, sign in ((top, left, 1), (top, right, -1), (bottom, left, -1), (bottom, right, 1)):
        np.add.at(edges, (rows, columns), np.float32(sign))
    shared = cv2.integral(edges, sdepth=cv2.CV_32F)[1:, 1:] > 1.5
    crowded = among.copy()
    crowded[among] = _sum_in(cv2.integral(shared.view(np.uint8)), cells[among]) >= np.clip(
        0.5 * (right - left) * (bottom - top), 2, 30
    )
    return crowded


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


def _repeats(layer: Layer, crowded: Indexes, shown: Flags) -> tuple[list[int], list[int]]:
    """Glyphs drawn again at nearly the same place, as for bold, and the shown ones that stand for those that show."""
    seen: dict[tuple[str, int, int], list[tuple[float, float, int]]] = defaultdict(list)
    repeats, originals = [], []
    order = crowded[np.lexsort((-crowded, ~shown[crowded]))]
    reaches = np.minimum(0.15 * layer.size, 0.6 * np.maximum(layer.advance, 0.1 * layer.size))[order]
    texts = (layer.faces[face].text for face in layer.face[order].tolist())
    for index, text, (x, y), reach in zip(
        order.tolist(), texts, layer.origin[order].tolist(), reaches.tolist(), strict=True
    ):
        for other_x, other_y, other in seen[text, int(x // _BUCKET), int(y // _BUCKET)]:
            if abs(x - other_x) < reach and abs(y - other_y) < reach:
                repeats.append(index)
                originals += [other] if shown[index] else []
                break
        else:
            for column in range(int((x - reach) // _BUCKET), int((x + reach) // _BUCKET) + 1) if shown[index] else ():
                for row in range(int((y - reach) // _BUCKET), int((y + reach) // _BUCKET) + 1):
                    seen[text, column, row].append((x, y, index))
    return repeats, originals
