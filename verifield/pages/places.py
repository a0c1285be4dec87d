"""Finds the words at a place on a page without looking at all of them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from verifield.model.geometry import Boxed
from verifield.model.page import Word

_CELL = 32


class WordIndex:
    def __init__(self, lines: Iterable[list[Word]]) -> None:
        self._words = [(number, word) for number, words in enumerate(lines) for word in words]
        self._cells: dict[tuple[int, int], list[int]] = defaultdict(list)
        for index, (_, word) in enumerate(self._words):
            for cell in _cells(word, 0):
                self._cells[cell].append(index)

    def near(self, box: Boxed, reach: float = 0) -> list[tuple[int, Word]]:
        """All words within reach of the box and some beyond it, in order, each with the index of its line."""
        found = {index for cell in _cells(box, reach) for index in self._cells.get(cell, ())}
        return [self._words[index] for index in sorted(found)]

    def at(self, box: Boxed) -> list[Word]:
        """The words that lie in good part in the box, or hold a good part of it."""
        return [word for _, word in self.near(box) if word.shared_area(box) > 0.4 * min(word.area, box.area)]


def _cells(box: Boxed, reach: float) -> Iterator[tuple[int, int]]:
    for column in range(int((box.x - reach) // _CELL), int((box.right + reach) // _CELL) + 1):
        for row in range(int((box.y - reach) // _CELL), int((box.bottom + reach) // _CELL) + 1):
            yield column, row
