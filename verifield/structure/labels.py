"""Label words as data, and matching that bears OCR's slips.

    LABELS = Labels({"total": {"en": "total|amount due", "de": "gesamtbetrag|zu zahlen"}})
    LABELS.find("Amount  Due: 12.00")    # [Found("total", 0, 11, "amount due")]
    LABELS.whole("Gesarntbetrag:")       # "total"

Case, accents, punctuation and spaces never count, nor do the characters that OCR confuses (O and 0, I, l and 1).
"""

import re
from collections.abc import Mapping
from functools import cached_property, lru_cache
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from verifield.values.locales import fold

_WORD = re.compile(r"[^\W_]+|#")
_LOOKALIKES = str.maketrans("01i5º", "ollso")
_SHORTEST_WITH_A_SLIP = 9
_EDGE = 4


class Found(NamedTuple):
    kind: str
    start: int
    end: int
    phrase: str
    """As the label's data spells it."""


@lru_cache(maxsize=8192)
def _skeleton(word: str) -> str:
    return word if word.isdigit() else fold(word).translate(_LOOKALIKES).replace("rn", "m")


@lru_cache(maxsize=1024)
def _words(text: str) -> list[tuple[str, int, int]]:
    return [(_skeleton(word[0]), *word.span()) for word in _WORD.finditer(text)]


def skeleton(text: str) -> str:
    """What is left of a text when all that doesn't count is taken away."""
    return "".join([word for word, _, _ in _words(text)])


class Labels:
    """Phrases by kind and language, parted by `|`. A phrase under two kinds belongs to the first."""

    def __init__(self, phrases: Mapping[str, Mapping[str, str]]) -> None:
        self._source = phrases

    @cached_property
    def _phrases(self) -> dict[str, tuple[str, str]]:
        known: dict[str, tuple[str, str]] = {}
        for kind, languages in self._source.items():
            for phrase in "|".join(languages.values()).split("|"):
                known.setdefault(skeleton(phrase), (kind, phrase))
        return known

    @cached_property
    def _beginnings(self) -> frozenset[str]:
        return frozenset(key[:length] for key in self._phrases for length in range(1, len(key) + 1))

    @cached_property
    def _by_edge(self) -> dict[tuple[str, int], list[str]]:
        """One slip leaves the start or the end of a long phrase whole."""
        index: dict[tuple[str, int], list[str]] = {}
        for key in self._phrases:
            if len(key) >= _SHORTEST_WITH_A_SLIP:
                index.setdefault((key[:_EDGE], 0), []).append(key)
                index.setdefault((key[-_EDGE:], -1), []).append(key)
        return index

    def whole(self, text: str) -> str | None:
        """The kind of label that the whole text is. A long one may have one wrong, lost or added letter."""
        found = self._match(skeleton(text))
        return found[0] if found else None

    def find(self, text: str) -> list[Found]:
        """The labels among its words, from the left, each as long as it can be. One near the start may have a slip."""
        words, found, index = _words(text), [], 0
        while index < len(words):
            key, best, after = "", None, index + 1
            for last in range(index, len(words)):
                key += words[last][0]
                if key in self._phrases:
                    best, after = self._phrases[key], last + 1
                elif key not in self._beginnings:
                    break
            if index < 2 and (slipped := self._opening_with_slip(words[index:], after - index if best else 0)):
                best, after = slipped[0], index + slipped[1]
            if best:
                found.append(Found(best[0], words[index][1], words[after - 1][2], best[1]))
            index = after
        return found

    def first(self, text: str) -> Found | None:
        """The label with which the text starts."""
        found = self.find(text)
        return found[0] if found and found[0].start == _words(text)[0][1] else None

    def _match(self, key: str) -> tuple[str, str] | None:
        if key in self._phrases or len(key) < _SHORTEST_WITH_A_SLIP - 1:
            return self._phrases.get(key)
        near = [*self._by_edge.get((key[:_EDGE], 0), ()), *self._by_edge.get((key[-_EDGE:], -1), ())]
        fits = [self._phrases[other] for other in near if Levenshtein.distance(key, other, score_cutoff=1) <= 1]
        return fits[0] if len({kind for kind, _ in fits}) == 1 else None

    def _opening_with_slip(self, words: list[tuple[str, int, int]], exact: int) -> tuple[tuple[str, str], int] | None:
        """A label over more words than the `exact` that matched letter for letter. No figure is taken for a slip."""
        key, best = "", None
        for count, (word, _, _) in enumerate(words[:4], 1):
            if word.isdigit():
                break
            key += word
            if count > exact and len(word) > 1 and (match := self._match(key)):
                best = match, count
        return best
