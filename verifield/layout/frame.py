"""The upright frame: a page turned, and unbent, so that its text runs level from left to right."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from statistics import median

from verifield.model.geometry import Box, Point

_LONG_LINE = 6.0
"""Only a line this many times as wide as it is high says much about its own slope."""
_NEIGHBOURS = 3
"""A slope is the median of this many long lines to either side, since one line's is noisy."""
_STEEPEST_BEND = 0.1
_FINEST_RISE = 0.13
"""In line heights. The detector's outlines snap to its pixel grid, so a smaller rise is no sign of a bend."""


def _smoothed(slopes: list[float]) -> list[float]:
    return [median(slopes[max(0, i - _NEIGHBOURS) : i + _NEIGHBOURS + 1]) for i in range(len(slopes))]


class Frame:
    """Turns points by the page's angle, then takes out the slope that is left at their height (curl, perspective)."""

    def __init__(self, polygons: Sequence[Sequence[Point]], text_angle: float) -> None:
        self._cos, self._sin = math.cos(math.radians(text_angle)), math.sin(math.radians(text_angle))
        self._height = median(math.dist(polygon[0], polygon[3]) for polygon in polygons) if polygons else 0.0
        lines = sorted(line for polygon in polygons if (line := self._long_line(polygon)))
        slopes = [slope for _, _, slope, _ in lines]
        is_bent = any(_smoothed([slope * is_telling for _, _, slope, is_telling in lines]))
        self._levels: list[float] = []
        self._slopes: list[float] = []
        self._middle = 0.0
        if len(lines) > _NEIGHBOURS and is_bent:
            self._levels = [y for y, *_ in lines]
            self._slopes = _smoothed(slopes)
            self._middle = median(x for _, x, *_ in lines)

    def point(self, point: Point) -> Point:
        x, y = self._turn(point)
        return (x, y - self._slope_at(y) * (x - self._middle)) if self._levels else (x, y)

    def box(self, polygon: Sequence[Point]) -> Box:
        """A line of text as a level box of the line's own height, however it slopes."""
        (x0, y0), (x1, y1), (x2, y2), (x3, y3) = corners = [self._turn(corner) for corner in polygon]
        if abs(y1 - y0) > abs(x1 - x0):
            return Box.around(corners)
        width, height = abs(x1 + x2 - x0 - x3) / 2, abs(y2 + y3 - y0 - y1) / 2
        x, y = (x0 + x1 + x2 + x3) / 4, (y0 + y1 + y2 + y3) / 4
        if self._levels:
            y -= self._slope_at(y) * (x - self._middle)
        return Box(x - width / 2, y - height / 2, width, height)

    def is_askew(self, polygon: Sequence[Point]) -> bool:
        """Whether it runs across the page's lines, as a stamp, a watermark or a note up the margin does."""
        (x0, y0), (x1, y1) = self._turn(polygon[0]), self._turn(polygon[1])
        height = math.dist(polygon[0], polygon[3])
        # A lone character of ordinary size is often boxed at a slant by chance.
        is_telling = math.dist(polygon[0], polygon[1]) > 2 * height or height > 2 * self._height
        return is_telling and abs(y1 - y0) > 0.2 * abs(x1 - x0)

    def _turn(self, point: Point) -> Point:
        return point[0] * self._cos + point[1] * self._sin, point[1] * self._cos - point[0] * self._sin

    def _long_line(self, polygon: Sequence[Point]) -> tuple[float, float, float, bool] | None:
        (x0, y0), (x1, y1) = self._turn(polygon[0]), self._turn(polygon[1])
        if x1 - x0 <= _LONG_LINE * math.dist(polygon[0], polygon[3]) or abs(y1 - y0) > _STEEPEST_BEND * (x1 - x0):
            return None
        is_telling = abs(y1 - y0) > _FINEST_RISE * math.dist(polygon[0], polygon[3])
        return (y0 + y1) / 2, (x0 + x1) / 2, (y1 - y0) / (x1 - x0), is_telling

    def _slope_at(self, y: float) -> float:
        after = bisect_left(self._levels, y)
        if after in (0, len(self._levels)):
            return self._slopes[after and -1]
        share = (y - self._levels[after - 1]) / (self._levels[after] - self._levels[after - 1])
        return self._slopes[after - 1] + share * (self._slopes[after] - self._slopes[after - 1])
