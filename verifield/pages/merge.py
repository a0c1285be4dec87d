"""Joins a page's text layer and its OCR reading into the lines that a person sees."""

import math
import re
import unicodedata

from rapidfuzz.fuzz import partial_ratio

from verifield.model.geometry import BoundingBox, Box, text_angle
from verifield.model.page import Notice, Word
from verifield.model.prepared import LayerLine, PreparedPage
from verifield.model.reading import PageReading, ReadLine
from verifield.pages.places import WordIndex

MAX_QUOTED = 5
"""Hidden lines that one page's warnings quote. The rest are counted."""
OLD_LAYER = 10
"""This many hidden lines on a scan are an earlier OCR's reading of it."""


def merge(prepared: PreparedPage, reading: PageReading | None) -> tuple[list[LayerLine | ReadLine], list[Notice]]:
    """The layer's lines that weren't disproved, OCR's lines that don't repeat them, and all the page's warnings."""
    disproved = set(reading.disproved) if reading else set()
    lines: list[LayerLine | ReadLine] = [line for index, line in enumerate(prepared.lines) if index not in disproved]
    wrong = [prepared.lines[index] for index in sorted(disproved)]
    if reading and reading.lines:
        layer, replaced = WordIndex(line.words for line in lines), WordIndex(line.words for line in wrong)
        has_pictures = prepared.need is not None and prepared.need.regions is not None
        # A line that adds one word stays whole, since its frames spell all of it.
        fresh = [line for line in reading.lines if not all(_is_repeat(word, layer) for word in line.words)]
        lines += [line for line in fresh if not (has_pictures and _is_icon(line) and not replaced.at(line.words[0]))]
        lines += [line for line in reading.lines if not line.words and not (has_pictures and _is_squat(line))]
    warnings = list(prepared.warnings)
    if wrong or prepared.hidden:
        shown = WordIndex(line.words for line in lines)
        warnings += _wrong_layer(prepared, wrong, shown) + _covered_text(prepared, shown)
    return lines, warnings


def _is_repeat(word: Word, layer: WordIndex) -> bool:
    # A watermark's box holds many words that aren't it.
    alike = [other for other in layer.at(word) if min(other.width, other.height) < 2 * min(word.width, word.height)]
    if not alike:
        return False
    held = Box.union(alike)
    if word.width > word.height:
        return held.overlap_x(word) > 0.6 * word.width
    return held.overlap_y(word) > 0.4 * word.height


def _is_squat(line: ReadLine) -> bool:
    """Among a text layer's lines, unread ink no longer than two letters is a pictogram."""
    top_left, top_right, _, bottom_left = line.polygon
    return math.dist(top_left, top_right) < 2 * math.dist(top_left, bottom_left)


def _is_icon(line: ReadLine) -> bool:
    """What OCR makes of a logo or a tick on a born-digital page: one character that is no part of a figure."""
    return len(line.text) == 1 and not line.text.isdigit() and line.text not in "-+$€£"


def _wrong_layer(prepared: PreparedPage, disproved: list[LayerLine], shown: WordIndex) -> list[Notice]:
    if not disproved:
        return []
    boxes = [Box.around(line.polygon) for line in disproved]
    detail = f"On page {prepared.page_number}, the text layer doesn't match what {len(boxes)} line(s) show."
    notices = [_notice(prepared, "wrong_text_layer", f"{detail} OCR read them instead.", boxes)]
    unread = [box for line, box in zip(disproved, boxes, strict=True) if _has_digit(line.text) and not shown.at(box)]
    if unread:
        detail = f"On page {prepared.page_number}, neither the text layer nor OCR could read {len(unread)} line(s)."
        notices.append(_notice(prepared, "unread_text", detail, unread, needs_review=True))
    return notices


def _covered_text(prepared: PreparedPage, shown: WordIndex) -> list[Notice]:
    differing: list[tuple[str, str, Box]] = []
    for line in prepared.hidden:
        words = {id(word): word for hidden in line.words for word in shown.at(hidden)}
        seen = " ".join(word.text for word in words.values())
        if not _is_faint_watermark(line) and _differs(line.text, seen):
            differing.append((line.text, seen, Box.around(line.polygon)))
    # Numbers that were replaced matter most.
    differing.sort(key=lambda item: (not (_has_digit(item[0]) and _has_digit(item[1])), not item[1]))
    quotes = [
        f'"{hidden}" where it shows ' + (f'"{seen}"' if seen else "nothing")
        for hidden, seen, _ in differing[:MAX_QUOTED]
    ]
    boxes = [box for _, _, box in differing]
    start = f"Page {prepared.page_number} holds the hidden text"
    if len(differing) > MAX_QUOTED or (differing and len(prepared.hidden) >= OLD_LAYER > len(prepared.lines)):
        more = f", and {len(differing) - MAX_QUOTED} more such line(s)" if len(differing) > MAX_QUOTED else ""
        return [_notice(prepared, "covered_text", f"{start} {'; '.join(quotes)}{more}.", boxes)]
    return [
        _notice(prepared, "covered_text", f"{start} {quote}.", [box]) for quote, box in zip(quotes, boxes, strict=True)
    ]


def _is_faint_watermark(line: LayerLine) -> bool:
    return 15 < text_angle([line.polygon]) % 90 < 75 and not _has_digit(line.text)


def _differs(hidden: str, seen: str) -> bool:
    """Any change to a number counts. In words, the slips of an earlier OCR don't."""
    hidden, seen = ("".join(unicodedata.normalize("NFKC", text).casefold().split()) for text in (hidden, seen))
    if not any(map(str.isalnum, hidden)) or "\ufffd" in hidden:
        return False
    if _has_digit(hidden) and _figures(hidden) != _figures(seen):
        return True
    return partial_ratio(hidden, seen) < 75


def _figures(text: str) -> str:
    return re.sub(r"[^\d.,-]", "", text.replace("−", "-")).rstrip(".,")


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def _notice(prepared: PreparedPage, code: str, detail: str, boxes: list[Box], needs_review: bool = False) -> Notice:
    box = BoundingBox.on_page(prepared.page_number, boxes)
    return Notice(code=code, detail=detail, bounding_box=box, needs_review=needs_review)
