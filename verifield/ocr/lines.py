"""A line while its page is being read, and its conversion to points, with a box for each word."""

from dataclasses import dataclass, field
from itertools import groupby

import numpy as np

from verifield.model.geometry import Box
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
    is_unread: bool = False
    """Text-like ink that gives no text. Its frames are kept, to weigh what a vision model makes of it."""

    def in_points(self, points_per_pixel: Quads, page_size: Quads) -> ReadLine:
        spans = [] if self.is_unread else word_spans(self.frames)
        quad = self.quad * points_per_pixel
        shares = np.array([(start, end, end, start) for _, start, end in [("", 0.0, 1.0), *spans]])[..., None]
        corners = quad[[0, 0, 3, 3]] * (1 - shares) + quad[[1, 1, 2, 2]] * shares
        whole, *parts = np.clip(corners, 0, page_size).round(2).tolist()
        boxes = map(Box.around, parts)
        words = [Word(span[0], box.x, box.y, box.width, box.height) for span, box in zip(spans, boxes, strict=True)]
        return ReadLine(
            text=" ".join(word.text for word in words),
            polygon=[(x, y) for x, y in whole],
            words=words,
            score=0.0 if self.is_unread else round(self.frames.score, 4),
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
