"""Restores a space that the recogniser skipped beside a digit, as between a reference number and its amount."""

import re

import numpy as np

from verifield.ocr.frames import BLANK, SPACE, Frames
from verifield.ocr.ink import Ink
from verifield.ocr.lines import Line
from verifield.ocr.pixels import crop, grown

WIDE_STEP = 1.45
"""Times the line's usual step from one character to the next."""
CLEAR_GAP = 0.85
"""Of that usual step: even a narrow 1 beside another leaves less paper."""
_CENTS = re.compile(r"[.,]\d\d(?!\d)")


def restore_spaces(line: Line, ink: Ink) -> None:
    frames = line.frames
    starts = frames.starts()
    if len(starts) < 5:
        return
    letters, steps = "".join(map(chr, frames.codes[starts, 0].tolist())), np.diff(starts)
    usual = float(np.mean(np.sort(steps)[: max(1, len(steps) * 4 // 5)]))
    pairs = [
        (index, letters[index : index + 2]) for index in np.flatnonzero(steps > max(2, WIDE_STEP * usual)).tolist()
    ]
    suspects = [index for index, pair in pairs if pair.isascii() and pair.isalnum() and not pair.isalpha()]
    suspects = [index for index in suspects if not _CENTS.match(letters, max(0, index - 1))]
    if not suspects:
        return
    inked = crop(ink.mask, grown(line.quad, 0, 0, -0.2)).max(axis=0).astype(bool)
    per_frame = len(inked) / len(frames.codes)
    codes = frames.codes.copy()
    for index in suspects:
        first, last = starts[index], starts[index + 1]
        between = np.flatnonzero(inked[max(0, int((first - 1) * per_frame)) : int((last + 2) * per_frame)])
        blanks = first + np.flatnonzero(codes[first:last, 0] == BLANK)
        # Paper counts only with ink on both sides: the last character can fire late, out in the margin.
        if len(blanks) and len(between) > 1 and np.diff(between).max() > CLEAR_GAP * usual * per_frame:
            codes[blanks[len(blanks) // 2], 0] = SPACE
    line.frames = Frames(codes, frames.probabilities)
