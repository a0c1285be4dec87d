"""Restores a space that the recogniser skipped beside a digit, as between a reference number and its amount."""

import re

import numpy as np

from verifield.ocr.frames import BLANK, SPACE, Frames
from verifield.ocr.ink import Ink
from verifield.ocr.lines import Line
from verifield.ocr.pixels import crop, grown

WIDE_STEP = 1.35
"""Times the line's usual step from one character to the next."""
CLEAR_GAP = 0.75
"""The paper that a space leaves, in usual steps."""
BESIDE_A_ONE = 1.45
"""Times as much beside a 1, which is narrow in a wide place."""

# A wrong space changes a number, so only a long run is split, and never just after its separators.
_JOINT = re.compile(r"(?<=\S\w\w)(?=\w\S\S)", re.ASCII)


def restore_spaces(line: Line, ink: Ink) -> None:
    frames = line.frames
    starts = frames.starts()
    letters, steps = "".join(map(chr, frames.codes[starts, 0].tolist())), np.diff(starts)
    joints = [found.start() for found in _JOINT.finditer(letters)]
    if not (joints := [at for at in joints if not letters[at - 1 : at + 1].isalpha()]):
        return
    usual = float((steps.sum() - steps.max()) / (len(steps) - 1))
    if not (joints := [at for at in joints if steps[at - 1] > max(2, WIDE_STEP * usual)]):
        return
    inked = crop(ink.mask, grown(line.quad, 0, 0, -0.2)).max(axis=0)
    per_frame, codes = len(inked) / len(frames.codes), frames.codes.copy()
    for at in joints:
        first, last = starts[at - 1], starts[at]
        columns = np.flatnonzero(inked[max(0, int((first - 1) * per_frame)) : int((last + 2) * per_frame)])
        blanks = first + np.flatnonzero(codes[first:last, 0] == BLANK)
        clear = CLEAR_GAP * usual * per_frame * (BESIDE_A_ONE if set("1lI") & set(letters[at - 1 : at + 1]) else 1)
        if len(blanks) and len(columns) > 1 and np.diff(columns).max() > clear:
            codes[blanks[len(blanks) // 2], 0] = SPACE
    line.frames = Frames(codes, frames.probabilities)
