"""All that is known of one block that OCR read, for weighing other readings of it."""

import math
from collections import defaultdict
from dataclasses import dataclass

from verifield.model.page import Status, TextBlock
from verifield.model.reading import ReadLine
from verifield.ocr.frames import Frames
from verifield.trust.columns import Column

MOST_READINGS = 24


@dataclass(slots=True)
class Evidence:
    block: TextBlock
    line: ReadLine
    column: Column
    bar: float
    """The confidence that this kind of text needs."""
    rating: float
    """The risk model's confidence in OCR's text, before any sum or answer."""
    unblamed: tuple[Status, float] | None = None
    """The block's status and confidence before a failed sum cast doubt on it."""
    _readings: dict[str, float] | None = None

    @property
    def is_doubtful(self) -> bool:
        return self.block.status is Status.NEEDS_REVIEW

    def likelihood(self, text: str) -> float:
        """The chance that the recogniser's frames spell this text, over all its looks."""
        looks = self._looks()
        return sum(math.exp(frames.log_likelihood(text)) for frames in looks) / len(looks)

    def readings(self) -> dict[str, float]:
        """The texts that the recogniser saw, with their likelihoods."""
        if self._readings is None:
            looks, spelled = self._looks(), {self.line.text.replace(" ", ""): self.line.text}
            seen: dict[str, float] = defaultdict(float)
            for frames in looks:
                for text, chance in frames.readings(MOST_READINGS).items():
                    seen[spelled.setdefault(text.replace(" ", ""), text)] += chance / len(looks)
            self._readings = dict(seen)
        return self._readings

    def _looks(self) -> list[Frames]:
        return [Frames.unpack(packed) for packed in (self.line.frames, *self.line.other_frames)]
