"""The order in which a person reads a page's blocks."""

from collections.abc import Sequence

from verifield.layout.baselines import group_by_baseline
from verifield.layout.frame import Frame
from verifield.model.geometry import Polygon


def reading_order(polygons: Sequence[Polygon], text_angle: float) -> list[int]:
    """Indices of the polygons, row by row."""
    frame = Frame(polygons, text_angle)
    return [index for line in group_by_baseline([frame.box(polygon) for polygon in polygons]) for index in line]
