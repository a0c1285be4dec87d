"""A line while its page is being read, and its conversion to points, with a box for each word."""

from dataclasses import dataclass, field
from itertools import groupby

import numpy as np

from verifield.model.geometry import Box, Polygon
from verifield.model.page import Word
from verifield.model.reading import ReadLine
from verifield.ocr.frames import Frames
from verifield.ocr.pixels import Quads


@dataclass(slots=True)
class Line:
    quad: Quads
    frames: Frames
    other_looks: list[Frames] = field(default_factory=list)
    signals: dict[str, float] = field(default_factory=dict)

    def in_points(self, points_per_pixel: Quads, page_size: Quads) -> ReadLine:
        quad = self.quad * points_per_pixel

        def part(start: float, end: float) -> Polygon:
            top, bottom = quad[1] - quad[0], quad[2] - quad[3]
            corners = [quad[0] + start * top, quad[0] + end * top, quad[3] + end * bottom, quad[3] + start * bottom]
            return [(round(x, 2), round(y, 2)) for x, y in np.clip(corners, 0, page_size).tolist()]

        words = []
        for text, start, end in word_spans(self.frames):
            box = Box.around(part(start, end))
            words.append(Word(text, box.x, box.y, box.width, box.height))
        return ReadLine(
            text=" ".join(word.text for word in words),
            polygon=part(0, 1),
            words=words,
            score=round(self.frames.score, 4),
            frames=self.frames.pack(),
            other_frames=[frames.pack() for frames in self.other_looks],
            signals={name: round(float(value), 3) for name, value in self.signals.items()},
        )


def word_spans(frames: Frames) -> list[tuple[str, float, float]]:
    """Each word with its start and end, as shares of the line's length. A character fires near its middle."""
    starts = frames.starts()
    letters = [(chr(code), frame + 0.5) for code, frame in zip(frames.codes[starts, 0], starts.tolist(), strict=True)]
    words = [list(word) for is_space, word in groupby(letters, lambda letter: letter[0].isspace()) if not is_space]
    steps = sum(len(word) - 1 for word in words)
    pitch = sum(word[-1][1] - word[0][1] for word in words) / steps if steps else 2.5
    spans: list[tuple[str, float, float]] = []
    for index, word in enumerate(words):
        before = (words[index - 1][-1][1] + word[0][1]) / 2 if index else 0
        after = (word[-1][1] + words[index + 1][0][1]) / 2 if index + 1 < len(words) else len(frames.codes)
        start, end = max(before, word[0][1] - 0.6 * pitch), min(after, word[-1][1] + 0.7 * pitch)
        spans.append(("".join(letter for letter, _ in word), start / len(frames.codes), end / len(frames.codes)))
    return spans
