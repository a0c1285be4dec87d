"""The recogniser's last step, from a frame's features to its likeliest classes, of which there are thousands."""

from collections.abc import Callable

import cv2
import numpy as np
from numpy.typing import NDArray

from verifield.ocr.frames import TOP
from verifield.ocr.runtime import Tensor, TopClasses

RIVALRY_LIMIT = -14.0
"""A frame is scored against every class once a scout's logit comes this near the best."""
SCOUT_STEP = 40
SCORES_AT_ONCE = 900_000

Classes = NDArray[np.intp]
Scorer = Callable[[Tensor], Tensor]
"""From (frames, features) to logits, as (frames, classes), which the caller may overwrite."""


class OutputLayer:
    """Scores Western text and some scouts that stand for all other classes, and those only where a scout does well."""

    def __init__(self, alphabet: NDArray[np.uint32], scorer_of: Callable[[Classes], Scorer]) -> None:
        is_common = (alphabet < 0x180) | ((alphabet >= 0x2010) & (alphabet < 0x20C0))
        self._common_count, self._class_count = int(is_common.sum()), len(alphabet)
        self._shortlist = np.concatenate([np.flatnonzero(is_common), np.flatnonzero(~is_common)[::SCOUT_STEP]])
        self._score_shortlist, self._score_all = scorer_of(self._shortlist), scorer_of(np.arange(len(alphabet)))

    def top_classes(self, features: Tensor) -> TopClasses:
        classes, probabilities = np.empty((len(features), TOP), np.intp), np.empty((len(features), TOP), np.float32)
        rivalry = np.empty(len(features), np.float32)
        for frames in _in_parts(np.arange(len(features)), len(self._shortlist)):
            logits = self._score_shortlist(features[frames])
            rivalry[frames] = logits[:, self._common_count :].max(axis=1) - logits.max(axis=1)
            listed, probabilities[frames] = _likeliest(logits)
            classes[frames] = self._shortlist[listed]
        for frames in _in_parts(np.flatnonzero(rivalry > RIVALRY_LIMIT), self._class_count):
            classes[frames], probabilities[frames] = _likeliest(self._score_all(features[frames]))
        return classes, probabilities


def _in_parts(frames: NDArray[np.intp], class_count: int) -> list[NDArray[np.intp]]:
    size = SCORES_AT_ONCE // class_count
    return [frames[start : start + size] for start in range(0, len(frames), size)]


def _likeliest(logits: Tensor) -> TopClasses:
    """A few passes of `argmax` are several times faster than a partial sort."""
    rows = np.arange(len(logits))
    classes, best = np.empty((len(logits), TOP), np.intp), np.empty((len(logits), TOP), np.float32)
    logits -= logits.max(axis=1, keepdims=True)
    odds = cv2.exp(logits, logits)  # four times as fast as NumPy's
    total = odds @ np.ones((odds.shape[1], 1), np.float32)
    for rank in range(TOP):
        classes[:, rank] = found = odds.argmax(axis=1)
        best[:, rank], odds[rows, found] = odds[rows, found], -1
    return classes, np.asarray(best / total, np.float32)
