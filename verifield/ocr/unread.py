"""Reads what the detector skipped: a sign beside a number, a lone digit, a whole row."""

import re

import cv2
import numpy as np

from verifield.ocr.engine import Engine
from verifield.ocr.frames import Frames
from verifield.ocr.leftovers import Leftovers, Row
from verifield.ocr.lines import Line
from verifield.ocr.look_alikes import as_dash
from verifield.ocr.looks import look_again, read_lines
from verifield.ocr.pixels import Image, Quads, grown, sides

LEGIBLE = 0.8
LONE_LEGIBLE = 0.93
MOST_ROWS = 300
"""Beyond these, the largest, a page is a picture. Its other marks aren't tried."""
_AMOUNT = re.compile(r"\d[.,]\d\d")


def is_noise(frames: Frames) -> bool:
    """Whether the recogniser made nothing of a line, which then counts as unread ink."""
    return not frames.text or (len(frames.text) <= 2 and frames.score < 0.5)


def read_marks_beside(engine: Engine, image: Image, lines: list[Line], leftovers: Leftovers) -> None:
    """Lengthens lines over a mark at either end. If that isn't read either, the line carries a signal."""
    reaches = [(line, reach) for index, line in enumerate(lines) if any(reach := leftovers.beside(index))]
    longer = read_lines(engine, image, [grown(line.quad, *reach, 0) for line, reach in reaches])
    look_again(engine, image, longer)
    for (line, _), other in zip(reaches, longer, strict=True):
        before, after = (frames.text.replace(" ", "") for frames in (line.frames, other.frames))
        if before in after and before != after and other.frames.doubt < max(0.5, line.frames.doubt):
            line.quad, line.frames, line.other_looks = other.quad, other.frames, other.other_looks
            line.signals["lengthened"] = 1
        else:
            line.signals["mark_beside"] = 1


def read_lone_dashes(engine: Engine, image: Image, lines: list[Line], leftovers: Leftovers) -> list[Line]:
    figures = [index for index, line in enumerate(lines) if _AMOUNT.search(line.frames.text)]
    found = read_lines(engine, image, leftovers.lone_dashes(figures))
    for line in found:
        line.frames = as_dash(line.frames)
        line.is_unread = line.frames.text != "-"
    return found


def read_skipped_rows(engine: Engine, image: Image, lines: list[Line], leftovers: Leftovers) -> list[Line]:
    """New lines that overlap no other. Those that look like text and stay unread have no text."""
    rows = sorted(leftovers.text_like_rows(), key=lambda row: -row.letters)[:MOST_ROWS]
    found = read_lines(engine, image, [row.quad for row in rows])
    look_again(engine, image, found)
    taken, kept = [line.quad for line in lines], []
    for row, line in zip(rows, found, strict=True):
        text, score = line.frames.text, line.frames.score
        has_letters = any(letter.isalnum() and (row.letters > 1 or letter.isascii()) for letter in text)
        line.is_unread = not has_letters or score < (LEGIBLE if row.letters > 1 else LONE_LEGIBLE)
        clear = _clear_of(line.quad, taken)
        if clear is not None and (not line.is_unread or _may_be_text(row, text, score)):
            line.quad = clear if line.is_unread else line.quad
            line.signals["recovered"] = 1
            taken.append(line.quad)
            kept.append(line)
    return kept


def _may_be_text(row: Row, text: str, score: float) -> bool:
    if text and not any(map(str.isalnum, text)) and score >= 0.6:
        return False  # stars, a bar between columns
    if row.letters > 1 or sides(row.quad)[0] > 1.8 * sides(row.quad)[1]:
        return bool(text) or row.letters > 2
    return bool(text) and (row.is_in_line or (text.isascii() and text.isdigit() and score >= 0.7))


def _clear_of(quad: Quads, others: list[Quads]) -> Quads | None:
    """The quad with its margins trimmed until it touches no other, or None if too little is left."""
    if not others:
        return quad
    stacked = np.array(others)
    near = stacked[((stacked.min(axis=1) < quad.max(axis=0)) & (stacked.max(axis=1) > quad.min(axis=0))).all(axis=1)]
    for trim in (0, 0.08, 0.16, 0.24, 0.32):
        trimmed = grown(quad, -min(trim, 0.2), -min(trim, 0.2), -trim)
        if all(cv2.intersectConvexConvex(trimmed, other)[0] < 1 for other in near):
            return trimmed
    return None
