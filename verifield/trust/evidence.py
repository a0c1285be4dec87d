"""All that is known of one block that OCR read, for weighing other readings of it."""

import math
from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from verifield.model.page import Status, TextBlock
from verifield.ocr.frames import Frames
from verifield.spool import Spool
from verifield.trust.columns import Column

MOST_READINGS = 24


class Line(NamedTuple):
    """A block as OCR left it."""

    text: str
    score: float
    looks: tuple[bytes, ...]
    """The recogniser's packed frames, for each crop that it read."""
    neighbours: list[str]
    """The texts of its `Column`."""
    bar: float
    rating: float


@dataclass(slots=True)
class Evidence:
    block: TextBlock
    spool: Spool[Line]
    place: int
    """Of its line, which is large and seldom needed again."""
    unblamed: tuple[Status, float] | None = None
    """The block's status and confidence before a failed sum cast doubt on it."""

    @property
    def line(self) -> Line:
        return self.spool.get(self.place)

    @property
    def column(self) -> Column:
        return Column(self.line.neighbours)

    @property
    def bar(self) -> float:
        """The confidence that this kind of text needs."""
        return self.line.bar

    @property
    def rating(self) -> float:
        """The risk model's confidence in OCR's text, before any sum or answer."""
        return self.line.rating

    @property
    def is_doubtful(self) -> bool:
        return self.block.status is Status.NEEDS_REVIEW

    def likelihood(self, text: str) -> float:
        """The chance that the recogniser's frames spell this text, over all its looks."""
        looks = list(map(Frames.unpack, self.line.looks))
        return sum(math.exp(frames.log_likelihood(text)) for frames in looks) / len(looks)

    def readings(self) -> dict[str, float]:
        """The texts that the recogniser saw, with their likelihoods."""
        line = self.line
        return _readings(line.text, line.looks)


@lru_cache(maxsize=2048)
def _readings(own: str, looks: tuple[bytes, ...]) -> dict[str, float]:
    spelled = {own.replace(" ", ""): own}
    seen: dict[str, float] = defaultdict(float)
    for frames in map(Frames.unpack, looks):
        for text, chance in frames.readings(MOST_READINGS).items():
            seen[spelled.setdefault(text.replace(" ", ""), text)] += chance / len(looks)
    return dict(seen)
