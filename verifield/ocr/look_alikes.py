"""What the recogniser hardly knows: amounts are made of digits, and a page tends to repeat its words."""

import re
from collections.abc import Mapping, Set

import numpy as np

from verifield.ocr.frames import Frames

DIGIT_ODDS, WORD_ODDS = 40, 150
"""The odds for a character that fits. So one changes only to another that the recogniser also saw."""
_MEANT = {"O": "0", "o": "0", "l": "1", "I": "1", "S": "$"}
_DASH_LIKE = [ord(mark) for mark in "‐–—−_=~.,·•。一二三"]
_AMOUNT = re.compile(r"(?:(?<![^\W\d_])S(?=[\dO]))?[\dOolI][\dOolI,']*[.,][\dOolI]{2}(?![\w.,])")
_WORD = re.compile(r"\b[^\W\d_]{5,}\b")


def favour_amounts(frames: Frames) -> Frames:
    text = _spelled(frames)
    amounts = [found for found in _AMOUNT.finditer(text) if sum(map(str.isdigit, found[0])) >= 2]
    places = (at for found in amounts for at in range(*found.span()))
    return _favour(frames, {at: _MEANT[text[at]] for at in places if text[at] in _MEANT}, DIGIT_ODDS)


def as_dash(frames: Frames) -> Frames:
    """For a mark that has a dash's shape. Alone, with no letters to give its size, it is taken for many things."""
    return Frames(np.where(np.isin(frames.codes, _DASH_LIKE), np.uint32(ord("-")), frames.codes), frames.probabilities)


def words_in(frames: Frames) -> list[str]:
    return _WORD.findall(frames.text.casefold())


def favour_words(frames: Frames, sure_words: Set[str]) -> Frames:
    """Mends a word that is one runner-up away from one that the page shows clearly elsewhere."""
    meant, characters = {}, frames.characters()
    for found in _WORD.finditer(_spelled(frames)):
        word, start = found[0], found.start()
        if word.casefold() not in sure_words:
            mends = [
                (chance, start + at, other)
                for at in range(len(word))
                for other, chance in characters[start + at].runners_up
                if other and (word[:at] + other + word[at + 1 :]).casefold() in sure_words
            ]
            if mends:
                _, at, meant[at] = max(mends)
    return _favour(frames, meant, WORD_ODDS)


def _spelled(frames: Frames) -> str:
    return "".join(map(chr, frames.codes[frames.starts(), 0].tolist()))


def _favour(frames: Frames, meant: Mapping[int, str], odds: float) -> Frames:
    """`meant` is by the index of the character that was read."""
    if not meant:
        return frames
    starts, probabilities = frames.starts(), frames.probabilities.copy()
    for at, character in meant.items():
        span = slice(starts[at], starts[at + 1] if at + 1 < len(starts) else None)
        shown = frames.codes[span, :1] == frames.codes[starts[at], 0]
        probabilities[span] *= np.where(shown & (frames.codes[span] == ord(character)), odds, 1)
    probabilities *= (frames.probabilities.sum(axis=1) / probabilities.sum(axis=1))[:, None]
    order = np.argsort(-probabilities, axis=1, kind="stable")
    return Frames(np.take_along_axis(frames.codes, order, 1), np.take_along_axis(probabilities, order, 1))
