"""Boxes and polygons, in points from the top left of the page as a viewer shows it."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

Point = tuple[float, float]
Segment = tuple[Point, Point]
Polygon = list[Point]
"""Four corners, clockwise from the one at the top left of the text as it is read."""


class Boxed:
    """Geometry for anything that has an upright box."""

    __slots__ = ()
    x: float
    y: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    @property
    def center(self) -> Point:
        return self.x + self.width / 2, self.y + self.height / 2

    @property
    def area(self) -> float:
        return self.width * self.height

    def corners(self) -> Polygon:
        return [(self.x, self.y), (self.right, self.y), (self.right, self.bottom), (self.x, self.bottom)]

    def overlap_x(self, other: "Boxed") -> float:
        """Shared width; negative for the gap between the two."""
        return min(self.right, other.right) - max(self.x, other.x)

    def overlap_y(self, other: "Boxed") -> float:
        """Shared height; negative for the gap between the two."""
        return min(self.bottom, other.bottom) - max(self.y, other.y)

    def shared_area(self, other: "Boxed") -> float:
        return max(0.0, self.overlap_x(other)) * max(0.0, self.overlap_y(other))


@dataclass(slots=True)
class Box(Boxed):
    x: float
    y: float
    width: float
    height: float

    @staticmethod
    def around(points: Iterable[Sequence[float]]) -> "Box":
        """The box that holds the points, to a hundredth of a point."""
        xs, ys = zip(*points, strict=True)
        x, y = round(min(xs), 2), round(min(ys), 2)
        return Box(x, y, round(max(xs) - x, 2), round(max(ys) - y, 2))

    @staticmethod
    def union(boxes: Iterable[Boxed]) -> "Box":
        return Box.around(corner for box in boxes for corner in ((box.x, box.y), (box.right, box.bottom)))


@dataclass(slots=True)
class BoundingBox(Boxed):
    page_number: int
    x: float
    y: float
    width: float
    height: float

    @staticmethod
    def on_page(page_number: int, boxes: Iterable[Boxed]) -> "BoundingBox":
        box = Box.union(boxes)
        return BoundingBox(page_number, box.x, box.y, box.width, box.height)


def text_angle(polygons: Iterable[Polygon]) -> float:
    """Degrees, clockwise in (-180, 180], by which most of this text is turned from upright. Long lines count most."""
    quarters: dict[int, list[tuple[float, float]]] = {}
    for (x0, y0), (x1, y1), *_ in polygons:
        angle = math.degrees(math.atan2(y1 - y0, x1 - x0))
        turns = round(angle / 90)
        quarters.setdefault(turns % 4, []).append((angle - 90 * turns, math.hypot(x1 - x0, y1 - y0)))
    if not quarters:
        return 0.0
    quarter, lines = max(quarters.items(), key=lambda item: sum(length for _, length in item[1]))
    remaining = sum(length**2 for _, length in lines) / 2
    for skew, length in sorted(lines):  # noqa: B007 - the loop stops at the weighted median
        remaining -= length**2
        if remaining <= 0:
            break
    return round(180 - (180 - 90 * quarter - skew) % 360, 2)
