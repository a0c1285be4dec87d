"""Boxes and polygons, in points from the top left of the page as a viewer shows it."""

import math
from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Annotated, Any

from pydantic import AfterValidator, GetCoreSchemaHandler
from pydantic_core import core_schema

Point = tuple[float, float]
Segment = tuple[Point, Point]
Polygon = list[Point]
"""Four corners, clockwise from the one at the top left of the text as it is read."""


_LARGEST_SHARED = 1200


class _Lengths(dict[float, float]):
    """A long document has millions of lengths but few distinct ones, so each hundredth of a point is kept once."""

    def __missing__(self, length: float) -> float:
        if 0 < length < _LARGEST_SHARED and length == round(length, 2):
            self[length] = float(length)
        return length


_kept_once = _Lengths().__getitem__
Length = Annotated[float, AfterValidator(_kept_once)]


def hundredths(length: float) -> float:
    return _kept_once(round(length, 2))


class _Packed[T](Sequence[T]):
    """Equals, and prints as, the list that it stands for."""

    __slots__ = ()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    def __repr__(self) -> str:
        return repr(list(self))


class Corners(_Packed[Point]):
    """A polygon in a quarter of a list's memory. In JSON it is that list."""

    __slots__ = ("_x0", "_x1", "_x2", "_x3", "_y0", "_y1", "_y2", "_y3")

    def __init__(self, polygon: Iterable[Point]) -> None:
        lengths = map(_kept_once, chain.from_iterable(polygon))
        self._x0, self._y0, self._x1, self._y1, self._x2, self._y2, self._x3, self._y3 = lengths

    def _listed(self) -> Polygon:
        return [(self._x0, self._y0), (self._x1, self._y1), (self._x2, self._y2), (self._x3, self._y3)]

    def __len__(self) -> int:
        return 4

    def __iter__(self) -> Iterator[Point]:
        return iter(self._listed())

    def __getitem__(self, index: Any) -> Any:
        return self._listed()[index]

    @classmethod
    def __get_pydantic_core_schema__(cls, _: type, handler: GetCoreSchemaHandler) -> core_schema.CoreSchema:
        points = handler.generate_schema(list[Point])
        as_list = core_schema.plain_serializer_function_ser_schema(list, return_schema=points)
        return core_schema.no_info_after_validator_function(cls, points, serialization=as_list)


class Segments(_Packed[Segment]):
    """A page's drawn lines, in a tenth of a list's memory."""

    __slots__ = ("_ends",)

    def __init__(self, segments: Iterable[Segment] = ()) -> None:
        self._ends = array("d", [length for segment in segments for point in segment for length in point])

    def __len__(self) -> int:
        return len(self._ends) // 4

    def __getitem__(self, index: Any) -> Any:
        start = range(0, len(self._ends), 4)[index]
        x0, y0, x1, y1 = self._ends[start : start + 4]
        return (x0, y0), (x1, y1)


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
        x, y = hundredths(min(xs)), hundredths(min(ys))
        return Box(x, y, hundredths(max(xs) - x), hundredths(max(ys) - y))

    @staticmethod
    def union(boxes: Iterable[Boxed]) -> "Box":
        return Box.around(corner for box in boxes for corner in ((box.x, box.y), (box.right, box.bottom)))


@dataclass(slots=True)
class BoundingBox(Boxed):
    page_number: int
    x: Length
    y: Length
    width: Length
    height: Length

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
