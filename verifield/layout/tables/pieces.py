"""Cutting a row's runs into the pieces that could each be a cell, and gluing signs back onto their numbers."""

import re
from collections.abc import Iterable
from itertools import pairwise

from verifield.layout.tables.rules import Rules
from verifield.layout.text import PlacedWord, Row, Run
from verifield.layout.tokens import CURRENCY, DATE, SUFFIX, Kind, kind_of

_WHOLE_NUMBER = re.compile(r"[-+−]?[$€£]?\d*(?:[.,]\d+)+[-%*]*")
_REST_OF_RANGE = re.compile(r"\S{1,3} ")


def pieces_of(row: Row, vertical: Rules) -> list[Run]:
    pieces: list[Run] = []
    for run in row.runs:
        for piece in _cut(run, vertical, leading=all(kind_of(p.text) is Kind.DATE for p in pieces[:3])):
            if pieces and _belong_together(pieces[-1], piece, vertical):
                piece = Run.joining([pieces.pop(), piece])
            pieces.append(piece)
    return pieces


def cut_before(run: Run, starts: Iterable[int]) -> list[Run]:
    """The run, parted before each of these words."""
    edges = sorted({0, *starts, len(run.words)})
    return [Run(run.words[start:end]) for start, end in pairwise(edges)] if len(edges) > 2 else [run]


def _cut(run: Run, vertical: Rules, leading: bool) -> list[Run]:
    if len(run.words) == 1:
        return [run]
    starts = _after_dates(run.text) if leading else []
    ruled = bool(vertical.between(run.x, run.right))
    numbers = kind_of(run.text) is Kind.NUMBER
    if ruled or numbers:
        for index, (left, right) in enumerate(pairwise(run.words), 1):
            if (ruled and _rule_between(left, right, vertical)) or (numbers and _two_numbers(left, right)):
                starts.append(index)
    return cut_before(run, starts)


def _after_dates(text: str) -> list[int]:
    """Where to part a row's opening dates from what follows them by a single space."""
    starts, offset = [], 0
    while (date := DATE.match(text, offset)) and text[date.end() : date.end() + 1] == " ":
        offset = date.end() + 1
        joiner = _REST_OF_RANGE.match(text, offset)
        if not DATE.match(text, offset) and (
            (joiner and DATE.fullmatch(text, joiner.end())) or not any(map(str.isalpha, text[offset:]))
        ):
            break
        starts.append(text.count(" ", 0, offset))
    return starts


def _rule_between(left: PlacedWord, right: PlacedWord, vertical: Rules) -> bool:
    slack = 0.3 * left.height
    low, high = max(left.right - slack, left.center[0]), min(right.x + slack, right.center[0])
    return vertical.part(low, high, left.y, left.bottom)


def _two_numbers(left: PlacedWord, right: PlacedWord) -> bool:
    return bool(_WHOLE_NUMBER.fullmatch(left.text) and _WHOLE_NUMBER.fullmatch(right.text))


def _belong_together(left: Run, right: Run, vertical: Rules) -> bool:
    gap = (right.x - left.right) / max(left.height, 0.01)
    small, large = sorted((left.words[-1], right.words[0]), key=lambda word: word.height)
    if gap < 0.4 and small.height < 0.8 * large.height and 0 < len(small.text) <= 3:  # a superscript
        return not _rule_between(left.words[-1], right.words[0], vertical)
    prefix = gap < 6 and left.text[-1:] in ("$", "£", "€") and CURRENCY.fullmatch(left.text)
    suffix = gap < 1.2 and SUFFIX.fullmatch(right.text) and not SUFFIX.fullmatch(left.text)
    if not (prefix or suffix) or kind_of((right if prefix else left).text) is Kind.TEXT:
        return False
    return not _rule_between(left.words[-1], right.words[0], vertical)
