"""The recogniser's output for one line: the few likeliest characters at each step across it."""

import heapq
import math
import zlib
from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

TOP = 4
BLANK, SPACE = 0, ord(" ")
FLOOR = 1e-6
"""Classes less likely than this aren't kept."""
FRAMES_UNSCALED = 16
"""So many chances as low as FLOOR can be multiplied with no underflow."""


@dataclass(frozen=True, slots=True)
class Character:
    text: str
    probability: float
    first_frame: int
    last_frame: int
    runners_up: list[tuple[str, float]]
    """The other classes at the character's first frame, where "" is no character."""


@dataclass(frozen=True, slots=True)
class Frames:
    codes: NDArray[np.uint32]
    """Code points, one row per frame and the likeliest first, with BLANK for no character."""
    probabilities: NDArray[np.float32]

    def starts(self) -> NDArray[np.intp]:
        """The frames at which the best path emits a character."""
        best = self.codes[:, 0]
        emits = best != BLANK
        emits[1:] &= best[1:] != best[:-1]
        return np.flatnonzero(emits)

    @property
    def text(self) -> str:
        return " ".join("".join(map(chr, self.codes[self.starts(), 0].tolist())).split())

    @property
    def score(self) -> float:
        starts = self.starts()
        return float(self.probabilities[starts, 0].mean()) if len(starts) else 0.0

    def characters(self) -> list[Character]:
        codes, probabilities = self.codes.tolist(), self.probabilities.tolist()
        found = []
        for first in self.starts().tolist():
            last = first
            while last + 1 < len(codes) and codes[last + 1][0] == codes[first][0]:
                last += 1
            best, *others = zip(codes[first], probabilities[first], strict=True)
            runners_up = [(chr(code) if code else "", chance) for code, chance in others if chance > FLOOR]
            found.append(Character(chr(best[0]), best[1], first, last, runners_up))
        return found

    def rivals(self) -> NDArray[np.float32]:
        """The probabilities of the runners-up that would change the text. Others only shift a character, or a space."""
        codes = np.where(self.codes == SPACE, BLANK, self.codes)
        best = np.concatenate([[BLANK], codes[:, 0], [BLANK]])[:, None]
        before, here, after, other = best[:-2], best[1:-1], best[2:], codes[:, 1:]
        spare = (here == BLANK) | (here == before) | (here == after)
        joins = (other == BLANK) | (other == before) | (other == after)
        harmless = (other == here) | (spare & joins & ((before != after) | (before == BLANK)))
        return np.where(harmless, np.float32(0), self.probabilities[:, 1:])

    @property
    def doubt(self) -> float:
        """About the chance, as the recogniser sees it, that the text is another."""
        return float(1 - np.prod(1 - self.rivals().sum(axis=1)))

    def readings(self, most: int = 16) -> dict[str, float]:
        """The likeliest texts with their probabilities, by a beam search. Spaces stay where the best path has them."""
        beams = {("", BLANK): 1.0}  # by text so far, and the last frame's class
        for codes, probabilities in zip(self.codes.tolist(), self.probabilities.tolist(), strict=True):
            gap = SPACE if codes[0] == SPACE else BLANK
            choices = [
                (gap if c in (BLANK, SPACE) else c, p) for c, p in zip(codes, probabilities, strict=True) if p > 1e-5
            ]
            longer: dict[tuple[str, int], float] = defaultdict(float)
            for (text, last), chance in beams.items():
                for code, probability in choices:
                    longer[text if code in (BLANK, last) else text + chr(code), code] += chance * probability
            beams = dict(heapq.nlargest(2 * most, longer.items(), key=lambda beam: beam[1]))
        texts: dict[str, float] = defaultdict(float)
        for (text, _), chance in beams.items():
            texts[" ".join(text.split())] += chance
        return dict(heapq.nlargest(most, texts.items(), key=lambda text: text[1]))

    def log_likelihood(self, text: str) -> float:
        """The log of the chance that these frames spell `text`, spaces aside: the CTC forward sum."""
        wanted = np.zeros(2 * len(letters := "".join(text.split())) + 1, np.uint32)
        wanted[1::2] = [ord(letter) for letter in letters]
        codes = np.where(self.codes == SPACE, BLANK, self.codes)
        emitted = (self.probabilities[:, None].astype(float) @ (codes[:, :, None] == wanted))[:, 0].clip(FLOOR)
        may_skip = ((wanted[2:] != BLANK) & (wanted[2:] != wanted[:-2])).astype(float)
        paths = np.zeros(len(wanted))
        paths[0] = 1
        log_scale = 0.0
        for start in range(0, len(emitted), FRAMES_UNSCALED):
            for frame in emitted[start : start + FRAMES_UNSCALED]:
                skipping = paths[:-2] * may_skip
                paths[1:] = paths[1:] + paths[:-1]
                paths[2:] += skipping
                paths *= frame
            total = paths.sum()
            log_scale += math.log(total)
            paths /= total
        ending = float(paths[-2:].sum())
        return log_scale + math.log(ending) if ending else -math.inf

    def pack(self) -> bytes:
        kept = self.probabilities > FLOOR
        surprise = -np.log(np.where(kept, self.probabilities, FLOOR))
        codes = np.where(kept, self.codes, BLANK)
        return zlib.compress(codes.T.astype("<u4").tobytes() + surprise.T.astype("<f2").tobytes(), 1)

    @staticmethod
    def unpack(packed: bytes) -> "Frames":
        raw = zlib.decompress(packed)
        count = len(raw) // 6
        surprise = np.frombuffer(raw, "<f2", offset=4 * count).astype(np.float32)
        return Frames(np.frombuffer(raw, "<u4", count).reshape(TOP, -1).T, np.exp(-surprise).reshape(TOP, -1).T)
