"""Gives a block new text in the same place on the page."""

import math
import re

from rapidfuzz.distance import Levenshtein

from verifield.model.geometry import Box, Point
from verifield.model.page import TextBlock, Word

Span = tuple[float, float]
"""A stretch of the block along its text, from 0 at the start to 1 at the end."""


def retext(block: TextBlock, text: str) -> None:
    """The block keeps its box. Each new word takes the place of the characters that it stands for."""
    text = " ".join(text.split())
    words = list(re.finditer(r"\S+", text))
    old_spans = [_span_of(block, word) for word in block.words]
    edges = _aligned_edges(block.words, old_spans, text)
    if not edges or any(edges[word.start()] >= edges[word.end()] for word in words):
        # A word that stands for no old character has no known place, so all share the line evenly.
        edges = [index / max(1, len(text)) for index in range(len(text) + 1)]
    unmoved = dict(zip(old_spans, block.words, strict=True))
    block.text, block.words = text, []
    for word in words:
        span = edges[word.start()], edges[word.end()]
        box = unmoved.get(span) or _box_of(block, span)
        block.words.append(Word(word[0], box.x, box.y, box.width, box.height))


def _aligned_edges(words: list[Word], spans: list[Span], text: str) -> list[float]:
    """Where each character of the new text starts, and where the last one ends."""
    if not words:
        return []
    old_edges = []
    for word, (start, end) in zip(words, spans, strict=True):
        old_edges += [*_steps(start, end, len(word.text)), end]
    edges = []
    for edit in Levenshtein.opcodes(" ".join(word.text for word in words), text):
        count = edit.dest_end - edit.dest_start
        if count == edit.src_end - edit.src_start:
            edges += old_edges[edit.src_start : edit.src_end]
        else:
            edges += _steps(old_edges[edit.src_start], old_edges[edit.src_end], count)
    return [old_edges[0], *edges[1:], old_edges[-1]]


def _steps(start: float, end: float, count: int) -> list[float]:
    return [start + (end - start) * index / count for index in range(count)]


def _span_of(block: TextBlock, word: Word) -> Span:
    (x0, y0), (x1, y1), *_ = block.polygon
    squared_length = math.dist((x0, y0), (x1, y1)) ** 2 or 1.0
    shares = [((x - x0) * (x1 - x0) + (y - y0) * (y1 - y0)) / squared_length for x, y in word.corners()]
    return max(0.0, min(shares)), min(1.0, max(shares))


def _box_of(block: TextBlock, span: Span) -> Box:
    top_left, top_right, bottom_right, bottom_left = block.polygon
    sides = (top_left, top_right), (bottom_left, bottom_right)
    return Box.around(_between(*side, share) for side in sides for share in span)


def _between(start: Point, end: Point, share: float) -> Point:
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share
