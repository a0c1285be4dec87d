"""The ink that no line covers, sorted into rules, marks beside a line, and rows that look like text."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from verifield.ocr.ink import Ink
from verifield.ocr.orientation import direction
from verifield.ocr.pixels import Image, Quads, grown, sides

Boxes = NDArray[np.float32]
"""Rows of left, top, right, bottom, in the frame where the page's text is upright."""

RULE_LENGTH = 2.5
"""In line heights, as are the sizes below."""
LETTER_HEIGHTS = 0.3, 1.15
WORD_GAP = 0.9
SIGN_REACH = 0.9
MOST_DASHES = 3000
FAINTEST = 0.33
"""Of the contrast of the text that was read. Show-through and watermarks are fainter."""


@dataclass(frozen=True)
class Row:
    quad: Quads
    letters: int
    is_in_line: bool
    """Whether it is as high as a capital, and level with text that was read."""


class Leftovers:
    def __init__(self, ink: Ink, quads: Quads, angle: float) -> None:
        self._axes = direction(angle)
        height, width = ink.mask.shape
        corners = np.array([[0, 0], [width, 0], [width, height], [0, height]], np.float32) @ self._axes.T
        self._origin, self._size = corners.min(axis=0), np.ptp(corners, axis=0).round().astype(int)
        self._ink = ink
        self.line_height = float(np.median(sides(quads)[1])) if len(quads) else 1.8 * ink.letter_height
        self._lines = self._to_upright(quads)

        matrix = np.column_stack([self._axes, self._axes.sum(axis=1) / 2 - 0.5 - self._origin])
        mask = np.asarray(cv2.warpAffine(ink.mask, matrix, tuple(self._size), flags=cv2.INTER_NEAREST), np.uint8)
        self._rules = self._take_rules(mask)
        for line in grown(self._lines, 0.03, 0.03, 0.08):
            cv2.fillConvexPoly(mask, line.round().astype(np.int32), (0,))
        self._mask = mask
        self._marks = _boxes(mask)

    def rules(self) -> Quads:
        """As (n, 2, 2), in the image's pixels."""
        return self._to_image(self._rules)

    def beside(self, index: int) -> tuple[float, float]:
        """How far past its start and its end, in its own heights, a line has a dash or a letter in its band."""
        line = self._lines[index]
        marks = self._marks[(self._marks[:, 1] < line[:, 1].max()) & (self._marks[:, 3] > line[:, 1].min())]
        if not len(marks):
            return 0.0, 0.0
        height = float(sides(line)[1])
        left, top, right, bottom = marks.T
        wide, high, middle = (right - left) / height, (bottom - top) / height, (top + bottom) / 2
        is_dash = _is_dash(wide, high)
        is_letter = (high > LETTER_HEIGHTS[0]) & (high < 0.9) & (wide < 1)
        reaches = []
        for edge, sign in ((line[[0, 3]].mean(axis=0), -1), (line[[1, 2]].mean(axis=0), 1)):
            near, far = np.sort(sign * (np.stack([left, right]) - edge[0]) / height, axis=0)
            in_band = (np.abs(middle - edge[1]) < 0.2 * height) & (near > -0.1) & (is_dash | is_letter)
            close = np.flatnonzero(in_band & (near < SIGN_REACH))
            # More of them further out are a dashed rule or a leader, or the next column's.
            alone = len(close) and not (in_band & (near >= SIGN_REACH) & (near < 2 * SIGN_REACH)).any()
            seen = alone and len(close) <= 2 and all(map(self._is_dark, marks[close]))
            reaches.append(float(far[close].max()) + 0.2 if seen else 0.0)
        return reaches[0], reaches[1]

    def lone_dashes(self, figures: list[int]) -> list[Quads]:
        """Those level with one of these lines and apart from all: an empty cell's, or a minus in accounting format."""
        unit, marks = self.line_height, self._marks
        lines = np.concatenate([self._lines.min(axis=1), self._lines.max(axis=1)], axis=1)
        levels = self._lines[figures, :, 1].mean(axis=1)
        found = []
        for mark in marks[_is_dash(*(marks[:, 2:] - marks[:, :2]).T / unit)][:MOST_DASHES]:
            level = levels[np.abs(levels - (mark[1] + mark[3]) / 2) < 0.2 * unit]
            is_alone = len(level) and _count_near(marks, mark, 1.5 * unit, 0.3 * unit) == 1
            if is_alone and not _count_near(lines, mark, SIGN_REACH * unit, 0) and self._is_dark(mark):
                margin, y = 0.25 * unit, float(np.median(level))
                found.append(self._quad(mark[0] - margin, y - unit / 2, mark[2] + margin, y + unit / 2))
        return found

    def text_like_rows(self) -> list[Row]:
        """Each is one line high."""
        unit = self.line_height
        width, height = (self._marks[:, 2:] - self._marks[:, :2]).T / unit
        is_letter = (height > LETTER_HEIGHTS[0]) & (height < LETTER_HEIGHTS[1]) & (width < 4)
        pictures = self._marks[(height > 1.5) & (width > 1.5) & (np.maximum(width, height) < 12)]
        if not is_letter.any():
            return []
        # Thin bands through the letters' middles join along a row, and not between rows.
        bands = np.zeros_like(self._mask)
        reach, half_band = round(WORD_GAP / 2 * unit), round(0.1 * unit)
        for left, top, right, bottom in self._marks[is_letter]:
            middle = int(top + bottom) // 2
            start, end = (int(left) - reach, middle - half_band), (int(right) + reach, middle + half_band)
            cv2.rectangle(bands, start, end, (1,), cv2.FILLED)
        letters = self._marks[is_letter]
        x, y = ((letters[:, :2] + letters[:, 2:]) / 2).astype(int).T
        labels = cv2.connectedComponents(bands)[1][y, x]
        order = np.argsort(labels, kind="stable")
        groups = np.split(letters[order], np.flatnonzero(np.diff(labels[order])) + 1)
        return [row for group in groups if (row := self._row(group, pictures))]

    def _row(self, letters: Boxes, pictures: Boxes) -> Row | None:
        unit = self.line_height
        box = np.concatenate([letters[:, :2].min(axis=0), letters[:, 2:].max(axis=0)])
        left, top, right, bottom = box.astype(int)
        filled = self._mask[top:bottom, left:right]
        at_edge = min(*box[:2], *(self._size - box[2:])) < 0.3 * unit
        in_picture = _count_near(pictures, box, unit / 3, unit / 3) > 0
        is_barcode = len(letters) > 5 and (np.abs(filled.mean(axis=0) - 0.5) > 0.3).mean() > 0.85
        starts, ends = self._rules[:, 0], self._rules[:, 1]
        in_line = (np.abs(self._rules[:, :, 0] - (left + right) / 2) < 0.2 * unit).all(axis=1)
        near = (starts[:, 1] < bottom + 2 * unit) & (ends[:, 1] > top - 2 * unit)
        continues_rule = right - left < 0.2 * unit and (in_line & near).any()
        is_no_text = at_edge or in_picture or is_barcode or continues_rule
        if is_no_text or bottom - top > 1.4 * unit or not self._is_dark(box):
            return None
        half = max(0.7 * (bottom - top), unit / 2)
        y = (top + bottom) / 2
        quad = self._quad(left - 0.25 * unit, y - half, right + 0.25 * unit, y + half)
        is_level = (np.abs(self._lines[:, :, 1].mean(axis=1) - y) < 0.25 * unit).any()
        return Row(quad, len(letters), bool(is_level and 0.45 < (bottom - top) / unit < 0.9))

    def _is_dark(self, box: Boxes) -> bool:
        return self._ink.contrast(self._quad(*box), margin=3) >= FAINTEST * self._ink.text_contrast

    def _quad(self, left: float, top: float, right: float, bottom: float) -> Quads:
        """In the image's pixels."""
        return self._to_image(np.array([[left, top], [right, top], [right, bottom], [left, bottom]], np.float32))

    def _take_rules(self, mask: Image) -> Quads:
        """Finds long straight strokes, and clears them from the mask."""
        length, segments = max(8, round(RULE_LENGTH * self.line_height)) | 1, []
        strokes = []
        for axis, (long, thick) in enumerate((((1, length), (3, 1)), ((length, 1), (1, 3)))):
            stroke = cv2.morphologyEx(
                cv2.dilate(mask, np.ones(thick, np.uint8)), cv2.MORPH_OPEN, np.ones(long, np.uint8)
            )
            strokes.append(stroke)
            for box in _boxes(np.asarray(stroke, np.uint8)):
                extent, ends = box[2:] - box[:2], box.reshape(2, 2).copy()
                if extent[1 - axis] < max(0.3 * self.line_height, 0.012 * extent[axis]):
                    ends[:, 1 - axis] = ends[:, 1 - axis].mean()
                    segments.append(ends)
        mask[np.logical_or(*strokes)] = 0
        return np.array(segments, np.float32).reshape(-1, 2, 2)

    def _to_upright(self, points: Quads) -> Quads:
        return np.asarray(points @ self._axes.T - self._origin, np.float32)

    def _to_image(self, points: Quads) -> Quads:
        return np.asarray((points + self._origin) @ self._axes, np.float32)


def _is_dash(width: Boxes, height: Boxes) -> NDArray[np.bool_]:
    return (width > 0.15) & (width < 0.8) & (height < 0.2) & (width > 1.6 * height)


def _count_near(boxes: Boxes, box: Boxes, across: float, down: float) -> int:
    reach = np.array([across, down])
    return int(((boxes[:, :2] < box[2:] + reach) & (boxes[:, 2:] > box[:2] - reach)).all(axis=1).sum())


def _boxes(mask: Image) -> Boxes:
    outlines = cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]
    outer = [cv2.boundingRect(outline) for outline in outlines if cv2.contourArea(outline, oriented=True) <= 0]
    boxes = np.array(outer, np.float32).reshape(-1, 4)
    boxes[:, 2:] += boxes[:, :2]
    return boxes
