"""Builds `data` and its citations together, so that no value is without its place on the page."""

from collections.abc import Iterable
from decimal import Decimal
from typing import Any, Literal

from verifield.layout.text import Run
from verifield.model.data import Citation
from verifield.model.geometry import BoundingBox
from verifield.model.page import NO_REASONS
from verifield.structure.pointers import Path, pointer
from verifield.values import Date

Origin = Literal["printed", "computed", "inferred"]


def money(value: Decimal) -> str:
    """A decimal string with at least two places, and no minus on zero."""
    value = value or abs(value)
    plain = f"{value:f}"
    return plain if len(plain.partition(".")[2]) >= 2 else f"{value:.2f}"


def cite(source: Run | Iterable[Run], doubts: Iterable[str | None] = (), origin: Origin = "printed") -> Citation:
    """The box is around just these words; where they go over a page break, around those on the first page."""
    words = source.words if isinstance(source, Run) else [word for run in source for word in run.words]
    box = None
    if words:
        number = words[0].page_number
        box = BoundingBox.on_page(number, [word.page_box for word in words if word.page_number == number])
    block_ids = list(dict.fromkeys([word.block.id for word in words]))
    return Citation(block_ids, box, origin, [doubt for doubt in dict.fromkeys(doubts) if doubt] or NO_REASONS)


class Builder:
    """Start `data` with the keys that should be there, and in which order, even if nothing is found for them."""

    def __init__(self, data: dict[str, Any] | None = None) -> None:
        self.data: dict[str, Any] = data or {}
        self.citations: dict[str, Citation] = {}

    def set(
        self,
        path: Path,
        value: str | int | bool | Decimal | Date,
        source: Run | Iterable[Run],
        *doubts: str | None,
        origin: Origin = "printed",
    ) -> None:
        """A Decimal is written as money. A date brings its own doubt. Lists and objects on the way are made."""
        if isinstance(value, Date):
            doubts, value = (*doubts, value.doubt), value.iso
        elif isinstance(value, Decimal):
            value = money(value)
        self.put(path, value)
        self.citations[pointer(path)] = cite(source, doubts, origin)

    def clear(self, key: str) -> None:
        self.data[key] = None
        for cited in [each for each in self.citations if each.split("/")[1] == key]:
            del self.citations[cited]

    def put(self, path: Path, value: object) -> None:
        """Sets what needs no citation: a null, an empty list or object, or an index into another list."""
        holder: Any = self.data
        for step, following in zip(path, [*path[1:], None], strict=True):
            if isinstance(step, int):
                holder += [None] * (step + 1 - len(holder))
            if following is None:
                holder[step] = value
            else:
                if (holder[step] if isinstance(step, int) else holder.get(step)) is None:
                    holder[step] = [] if isinstance(following, int) else {}
                holder = holder[step]
