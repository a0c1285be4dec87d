"""The order in which a person reads a page's blocks."""

from collections.abc import Sequence

from verifield.layout.frame import Frame
from verifield.layout.zones import zones
from verifield.model.geometry import Polygon


def reading_order(polygons: Sequence[Polygon], text_angle: float) -> list[int]:
    """Indices of the polygons: columns of prose one after the other, all else row by row, then stamps and margins."""
    frame = Frame(polygons, text_angle)
    boxes = [frame.box(polygon) for polygon in polygons]
    by_place = sorted(range(len(boxes)), key=lambda i: (boxes[i].y, boxes[i].x))
    askew = [frame.is_askew(polygon) for polygon in polygons]
    level = [index for index in by_place if not askew[index]]
    order = [level[i] for zone in zones([boxes[index] for index in level]) for line in zone for i in line]
    return order + [index for index in by_place if askew[index]]
