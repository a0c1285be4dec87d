"""Glyphs into words, and words into lines that end where a column does, whatever order they were drawn in."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from verifield.model.geometry import Polygon, Segment
from verifield.model.page import Word
from verifield.model.prepared import LayerLine
from verifield.pages.layer import WORD_GAP, Flags, Floats, Indexes, Layer, least, most

# Lengths in ems.
WIDEST_TRACKING = 0.4
COLUMN_GAP = 0.85
OVERLAP = 0.35
SAME_BASELINE = 0.22
LOWEST_BOX = 0.62
"""A word's box reaches at least this far above the baseline, so that a lone dash sits in its row."""

_RIGHT_TO_LEFT = re.compile("[\u05d0-\u05f4\u0620-\u064a\u066e-\u06d3]")


@dataclass(slots=True)
class Piece:
    """Glyphs that touch. `start` and `end` are the pen's; all lengths are along and down from the text's direction."""

    text: str
    glyphs: list[int]
    after_space: bool
    size: float
    baseline: float
    start: float
    end: float
    left: float
    top: float
    right: float
    bottom: float

    def absorb(self, other: "Piece") -> None:
        self.text += other.text
        self.glyphs += other.glyphs
        self.end, self.right = max(self.end, other.end), max(self.right, other.right)
        self.top, self.bottom = min(self.top, other.top), max(self.bottom, other.bottom)


@dataclass(slots=True)
class Strand:
    """The words of one line, and the direction in which they run."""

    words: list[Piece]
    cos: float
    sin: float

    def line(self, width: float, height: float) -> LayerLine:
        words = [self._word(word, width, height) for word in self.words]
        if _RIGHT_TO_LEFT.search("".join(word.text for word in words)):
            words = _in_reading_order(words)
        left, right = min(word.left for word in self.words), max(word.right for word in self.words)
        top, bottom = min(word.top for word in self.words), max(word.bottom for word in self.words)
        return LayerLine(
            " ".join(word.text for word in words), self._polygon(left, top, right, bottom, width, height), words
        )

    def _word(self, piece: Piece, width: float, height: float) -> Word:
        xs, ys = zip(*self._polygon(piece.left, piece.top, piece.right, piece.bottom, width, height), strict=True)
        left, top, right, bottom = min(xs), min(ys), max(xs), max(ys)
        text = piece.text if piece.text.isascii() else unicodedata.normalize("NFC", piece.text)
        return Word(text, left, top, round(right - left, 2), round(bottom - top, 2))

    def _polygon(self, left: float, top: float, right: float, bottom: float, width: float, height: float) -> Polygon:
        cos, sin = self.cos, self.sin
        corners = [(left, top), (right, top), (right, bottom), (left, bottom)]
        if cos == 1 and left >= 0 and top >= 0 and right <= width and bottom <= height:
            return corners
        turned = ((along * cos - down * sin, along * sin + down * cos) for along, down in corners)
        return [(round(min(max(x, 0.0), width), 2), round(min(max(y, 0.0), height), 2)) for x, y in turned]


def find_strands(layer: Layer, chosen: Flags, rules: list[Segment]) -> list[Strand]:
    degrees = np.round(np.degrees(np.arctan2(layer.direction[:, 1], layer.direction[:, 0]))) % 360
    strands = []
    for angle in np.unique(degrees[chosen]):
        glyphs = np.flatnonzero(chosen & (degrees == angle))
        cos, sin = np.round(np.median(layer.direction[glyphs], axis=0), 6).tolist()
        frame = np.array([[cos, -sin], [sin, cos]])
        fences = _Fences(np.array(rules).reshape(-1, 2, 2) @ frame)
        for row in _rows(_pieces(layer, glyphs, frame)):
            strands += [Strand(words, cos, sin) for words in _split(row, fences)]
    return strands


def _pieces(layer: Layer, glyphs: Indexes, frame: Floats) -> list[Piece]:
    start, baseline = (layer.origin[glyphs] @ frame).T
    corners = layer.corners[glyphs]
    corners = corners[..., :1] * frame[0] + corners[..., 1:] * frame[1]
    (left, top), (right, bottom) = least(corners).T, most(corners).T
    size, advance = layer.size[glyphs], layer.advance[glyphs]
    end = start + advance
    gap = (start[1:] - end[:-1]) / size[1:]
    follows = (np.abs(np.diff(baseline)) < SAME_BASELINE * size[1:]) & ~layer.after_space[glyphs][1:]
    follows &= (gap > -OVERLAP) & (np.diff(glyphs) < 8)
    loose = (gap > WORD_GAP / 2) & (gap < WIDEST_TRACKING) | layer.after_space[glyphs][1:]
    joined = follows & ((gap < WORD_GAP) | _is_tracked(loose))
    firsts = np.flatnonzero(np.concatenate([[True], ~joined]))

    top, bottom = np.minimum(top, baseline - LOWEST_BOX * size), np.maximum(bottom, baseline)
    low, high = np.minimum.reduceat, np.maximum.reduceat
    extents = [
        low(start, firsts),
        high(end, firsts),
        low(left, firsts),
        low(top, firsts),
        high(right, firsts),
        high(bottom, firsts),
    ]
    rows = np.column_stack([high(size, firsts), baseline[firsts], *extents]).round(2).tolist()
    texts, indexes = [layer.faces[face].text for face in layer.face[glyphs].tolist()], glyphs.tolist()
    bounds = [*firsts.tolist(), len(glyphs)]
    return [
        Piece("".join(texts[first:after]), indexes[first:after], after_space, *row)
        for first, after, after_space, row in zip(
            bounds, bounds[1:], layer.after_space[glyphs][firsts].tolist(), rows, strict=False
        )
    ]


def _is_tracked(loose: Flags) -> Flags:
    """Three small gaps or spaces in a row are letter spacing, not one-letter words."""
    padded = np.pad(loose, 2)
    threes = padded[:-2] & padded[1:-1] & padded[2:]
    return threes[:-2] | threes[1:-1] | threes[2:]


def _rows(pieces: list[Piece]) -> Iterator[list[Piece]]:
    row: list[Piece] = []
    for piece in sorted(pieces, key=lambda piece: piece.baseline):
        if row and piece.baseline - row[-1].baseline > SAME_BASELINE * min(piece.size, row[-1].size):
            yield row
            row = []
        row.append(piece)
    yield row


class _Fences:
    """The rules that cross the text's direction. A line doesn't run through one."""

    def __init__(self, rules: Floats) -> None:
        upright = rules[np.abs(rules[:, 0, 0] - rules[:, 1, 0]) < 1]
        self._rules = sorted(zip(upright[:, 0, 0].tolist(), *np.sort(upright[:, :, 1]).T.tolist(), strict=True))
        self._places = [rule[0] for rule in self._rules]

    def between(self, before: Piece, after: Piece) -> bool:
        near = self._rules[bisect_left(self._places, before.right) : bisect_right(self._places, after.left)]
        return bool(near) and any(top <= after.top + 1 and bottom >= after.baseline for _, top, bottom in near)


def _split(row: list[Piece], fences: _Fences) -> list[list[Piece]]:
    lines: list[list[Piece]] = []
    for piece in sorted(row, key=lambda piece: piece.start):
        # Where texts lie over each other, the line to continue isn't the last one begun.
        for line in lines[:-5:-1]:
            last = line[-1]
            size = max(min(last.size, piece.size), 0.01)
            gap = (piece.start - last.end) / size
            if (
                -OVERLAP < gap < COLUMN_GAP
                and abs(piece.baseline - last.baseline) <= SAME_BASELINE * size
                and not fences.between(last, piece)
            ):
                if gap < (WORD_GAP / 3 if piece.after_space else WORD_GAP):
                    last.absorb(piece)
                else:
                    line.append(piece)
                break
        else:
            lines.append([piece])
    return lines


def _in_reading_order(words: list[Word]) -> list[Word]:
    """Hebrew and Arabic are placed from the left, and read from the right. Numbers in them aren't."""
    groups: list[list[Word]] = []
    for word in words:
        backwards = _RIGHT_TO_LEFT.search(word.text)
        if backwards:
            word.text = "".join(re.findall(r"[\dA-Za-z]+(?:[.,:/-][\dA-Za-z]+)*|.", word.text)[::-1])
        if backwards or not groups or _RIGHT_TO_LEFT.search(groups[-1][0].text):
            groups.append([])
        groups[-1].append(word)
    return [word for group in groups[::-1] for word in group]
