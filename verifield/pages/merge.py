"""Joins a page's text layer and its OCR reading into the lines that a person sees."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator

from verifield.model.geometry import BoundingBox, Box, Boxed
from verifield.model.page import Notice, Word
from verifield.model.prepared import LayerLine, PreparedPage
from verifield.model.reading import PageReading, ReadLine

MAX_WARNINGS = 5
"""Of one kind on one page. The rest are counted."""
_CELL = 32


def merge(prepared: PreparedPage, reading: PageReading | None) -> tuple[list[LayerLine | ReadLine], list[Notice]]:
    """The layer's lines that weren't disproved, OCR's lines that don't repeat them, and all the page's warnings."""
    disproved = set(reading.disproved) if reading else set()
    lines: list[LayerLine | ReadLine] = [line for index, line in enumerate(prepared.lines) if index not in disproved]
    if reading and reading.lines:
        layer = _WordIndex(lines)
        lines += [rest for line in reading.lines if (rest := _without_repeats(line, layer))]
    warnings = list(prepared.warnings)
    if disproved or prepared.hidden:
        shown = _WordIndex(lines)
        warnings += _wrong_layer(prepared, [prepared.lines[index] for index in sorted(disproved)], shown)
        warnings += _covered_text(prepared, shown)
    return lines, warnings


class _WordIndex:
    """Finds the words at a place without looking at all of them."""

    def __init__(self, lines: Iterable[LayerLine | ReadLine]) -> None:
        self._words = [word for line in lines for word in line.words]
        self._cells: dict[tuple[int, int], list[int]] = defaultdict(list)
        for index, word in enumerate(self._words):
            for cell in _cells(word):
                self._cells[cell].append(index)

    def at(self, box: Boxed) -> list[Word]:
        """The words that lie mostly in the box, or hold most of it, in their lines' order."""
        near = sorted({index for cell in _cells(box) for index in self._cells.get(cell, ())})
        words = (self._words[index] for index in near)
        return [word for word in words if word.shared_area(box) > 0.4 * min(word.area, box.area)]


def _cells(box: Boxed) -> Iterator[tuple[int, int]]:
    for column in range(int(box.x // _CELL), int(box.right // _CELL) + 1):
        for row in range(int(box.y // _CELL), int(box.bottom // _CELL) + 1):
            yield column, row


def _without_repeats(line: ReadLine, layer: _WordIndex) -> ReadLine | None:
    """The line, unless the layer has all its words. One that adds a word stays whole, as its frames spell it all."""
    return None if all(_is_repeat(word, layer) for word in line.words) else line


def _is_repeat(word: Word, layer: _WordIndex) -> bool:
    # A watermark's box holds many words that aren't it.
    alike = [other for other in layer.at(word) if min(other.width, other.height) < 2 * min(word.width, word.height)]
    if not alike:
        return False
    held = Box.union(alike)
    return (
        held.overlap_x(word) > 0.6 * word.width
        if word.width > word.height
        else held.overlap_y(word) > 0.4 * word.height
    )


def _wrong_layer(prepared: PreparedPage, disproved: list[LayerLine], shown: _WordIndex) -> list[Notice]:
    if not disproved:
        return []
    boxes = [Box.around(line.polygon) for line in disproved]
    detail = f"On page {prepared.page_number}, the text layer doesn't match the glyphs of {len(boxes)} line(s)."
    notices = [_notice(prepared, "wrong_text_layer", f"{detail} OCR read them instead.", boxes)]
    unread = [box for line, box in zip(disproved, boxes, strict=True) if _has_digit(line.text) and not shown.at(box)]
    if unread:
        detail = f"On page {prepared.page_number}, neither the text layer nor OCR could read {len(unread)} line(s)."
        notices.append(_notice(prepared, "unread_text", detail, unread, needs_review=True))
    return notices


def _covered_text(prepared: PreparedPage, shown: _WordIndex) -> list[Notice]:
    differing: list[tuple[str, str, Box]] = []
    for line in prepared.hidden:
        box = Box.around(line.polygon)
        words = {id(word): word for hidden in line.words for word in shown.at(hidden)}
        seen = " ".join(word.text for word in words.values())
        if _differs(line.text, seen):
            differing.append((line.text, seen, box))
    # Numbers that were replaced matter most.
    differing.sort(key=lambda item: (not (_has_digit(item[0]) and _has_digit(item[1])), not item[1]))
    notices = []
    for hidden, seen, box in differing[:MAX_WARNINGS]:
        instead = f'"{seen}"' if seen else "nothing"
        detail = f'Page {prepared.page_number} holds the hidden text "{hidden}" where it shows {instead}.'
        notices.append(_notice(prepared, "covered_text", detail, [box]))
    if rest := differing[MAX_WARNINGS:]:
        detail = f"Page {prepared.page_number} holds {len(rest)} more line(s) of hidden text that it doesn't show."
        notices.append(_notice(prepared, "covered_text", detail, [box for _, _, box in rest]))
    return notices


def _differs(hidden: str, seen: str) -> bool:
    """Any change to a number counts. In words, the slips of an earlier OCR don't."""
    from rapidfuzz.fuzz import partial_ratio

    hidden, seen = ("".join(unicodedata.normalize("NFKC", text).casefold().split()) for text in (hidden, seen))
    if not any(map(str.isalnum, hidden)):
        return False
    if _has_digit(hidden) and _figures(hidden) != _figures(seen):
        return True
    return partial_ratio(hidden, seen) < 75


def _figures(text: str) -> str:
    return "".join(
        character for character in text.replace("−", "-") if character.isdigit() or character in "-.,"
    ).strip(".,")


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def _notice(prepared: PreparedPage, code: str, detail: str, boxes: list[Box], needs_review: bool = False) -> Notice:
    box = BoundingBox.on_page(prepared.page_number, boxes)
    return Notice(code=code, detail=detail, bounding_box=box, needs_review=needs_review)
