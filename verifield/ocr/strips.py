"""Lays lines side by side in strips of a few widths, since a change of width costs the runtime as much as a line."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from verifield.ocr.runtime import Tensor
from verifield.ocr.tensors import FRAME_WIDTH

GAP = -1
STRIP_WIDTHS = (64, 128, 256, 384, 512, 768, 1024, 1280, 1536)
"""In wider ones the network's values no longer fit a core's cache. A longer line has a strip of its own width."""


@dataclass(frozen=True)
class Strip:
    pixels: Tensor
    """As (1, 3, height, width), with an empty frame between two lines."""
    owners: NDArray[np.int32]
    """For each frame, the index of its line, or GAP."""


def lay_out(widths: Sequence[int]) -> list[list[int]]:
    """The indexes of the lines in each strip. The widest go first, each into the first strip that has room."""
    strips: list[list[int]] = []
    room = np.full(len(widths), STRIP_WIDTHS[-1])
    for index in sorted(range(len(widths)), key=lambda index: -widths[index]):
        fits = np.flatnonzero(room[: len(strips)] >= widths[index])
        chosen = int(fits[0]) if len(fits) else len(strips)
        if chosen == len(strips):
            strips.append([])
        strips[chosen].append(index)
        room[chosen] -= widths[index] + FRAME_WIDTH
    return sorted(strips, key=lambda indexes: -_strip_width([widths[index] for index in indexes]))


def strip_of(lines: Sequence[Tensor], indexes: Sequence[int]) -> Strip:
    """The lines have one height, and are whole frames wide."""
    width = _strip_width([lines[index].shape[-1] for index in indexes])
    pixels = np.zeros((1, *lines[indexes[0]].shape[:2], width), np.float32)
    owners, start = np.full(width // FRAME_WIDTH, GAP, np.int32), 0
    for index in indexes:
        end = start + lines[index].shape[-1]
        pixels[0, :, :, start:end] = lines[index]
        owners[start // FRAME_WIDTH : end // FRAME_WIDTH] = index
        start = end + FRAME_WIDTH
    return Strip(pixels, owners)


def _strip_width(widths: list[int]) -> int:
    needed = sum(widths) + FRAME_WIDTH * (len(widths) - 1)
    return next((width for width in STRIP_WIDTHS if width >= needed), needed)
