"""Inside an amount, a digit is likelier than the letter that it resembles, which the recogniser hardly knows."""

import re

import numpy as np

from verifield.ocr.frames import Frames

FAVOUR = 40
"""The odds by which it is likelier. So a character changes only to one that the recogniser also saw."""
_MEANT = {"O": "0", "o": "0", "l": "1", "I": "1", "S": "$"}
_AMOUNT = re.compile(r"(?:(?<![^\W\d_])S(?=[\dO]))?[\dOolI][\dOolI,']*[.,][\dOolI]{2}(?![\w.,])")


def favour_amounts(frames: Frames) -> Frames:
    starts = frames.starts()
    text = "".join(map(chr, frames.codes[starts, 0].tolist()))
    amounts = [found for found in _AMOUNT.finditer(text) if sum(map(str.isdigit, found[0])) >= 2]
    suspects = [at for found in amounts for at in range(*found.span()) if text[at] in _MEANT]
    if not suspects:
        return frames
    probabilities = frames.probabilities.copy()
    for at in suspects:
        span = slice(starts[at], starts[at + 1] if at + 1 < len(starts) else None)
        shown = frames.codes[span, :1] == ord(text[at])
        probabilities[span] *= np.where(shown & (frames.codes[span] == ord(_MEANT[text[at]])), FAVOUR, 1)
    probabilities *= (frames.probabilities.sum(axis=1) / probabilities.sum(axis=1))[:, None]
    order = np.argsort(-probabilities, axis=1, kind="stable")
    return Frames(np.take_along_axis(frames.codes, order, 1), np.take_along_axis(probabilities, order, 1))
