"""Label-value fields and tables, as the result gives them."""

from dataclasses import dataclass, field

from verifield.model.base import Record
from verifield.model.geometry import BoundingBox
from verifield.model.page import Status


@dataclass(slots=True)
class LabelledValue:
    """An entry of `fields`. The blocks and the box are the value's."""

    name: str
    value: str
    block_ids: list[str]
    bounding_box: BoundingBox
    label_block_ids: list[str] = field(default_factory=list)
    confidence: float = 1.0
    status: Status = Status.ACCEPTED


@dataclass(slots=True)
class Cell:
    text: str
    block_ids: list[str]
    bounding_box: BoundingBox | None = None


class Table(Record):
    header_rows: int
    rows: list[list[Cell]]
    """A full grid, header included."""
