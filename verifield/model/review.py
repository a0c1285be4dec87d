"""What a person can decide about a result, and the record that is kept of it."""

from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import ConfigDict, Field, StringConstraints

from verifield.model.base import Record
from verifield.model.geometry import BoundingBox, Boxed

Text = Annotated[str, StringConstraints(max_length=2000)]
Filled = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=2000)]
Pointer = Annotated[str, StringConstraints(pattern="^/", max_length=1000)]
BlockIds = Annotated[list[Text], Field(max_length=200)]
Scalar = Text | bool | int | float | None


class _Action(Record):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Confirm(_Action):
    """The block's text is what is printed."""

    kind: Literal["confirm"] = "confirm"
    block_id: Text
    why: Text | None = None


class Correct(_Action):
    """The block says this. With no text, it is only a mark."""

    kind: Literal["correct"] = "correct"
    block_id: Text
    text: Text
    why: Text | None = None


class AddBlock(_Action):
    """One line of text that was missed."""

    kind: Literal["add_block"] = "add_block"
    box: BoundingBox
    text: Filled
    why: Filled


class ConfirmValue(_Action):
    """The value of `data` is right, despite its citation's `reasons`."""

    kind: Literal["confirm_value"] = "confirm_value"
    pointer: Pointer
    why: Text | None = None


class SetValue(_Action):
    """Sets one value of `data`, and the blocks that it comes from."""

    kind: Literal["set_value"] = "set_value"
    pointer: Pointer
    value: Scalar
    block_ids: BlockIds = Field(default_factory=list)
    why: Filled


class Member(_Action):
    value: Scalar
    block_ids: BlockIds = Field(default_factory=list)


class AddRow(_Action):
    """Inserts an entry into a list of `data`. The pointer ends in the index that it will have, or in `-` for last."""

    kind: Literal["add_row"] = "add_row"
    pointer: Pointer
    values: Annotated[dict[Text, Member], Field(min_length=1, max_length=200)]
    why: Filled


class Remove(_Action):
    """Takes an entry out of its list, or makes any other value null."""

    kind: Literal["remove"] = "remove"
    pointer: Pointer
    why: Filled


class Waive(_Action):
    """The check may fail, just as it does now."""

    kind: Literal["waive"] = "waive"
    check: Text
    why: Filled


class Dismiss(_Action):
    """One of the result's `reasons`, word for word, needn't hold the document back."""

    kind: Literal["dismiss"] = "dismiss"
    reason: str
    why: Filled


class Reject(_Action):
    kind: Literal["reject"] = "reject"
    why: Filled


class Undo(_Action):
    kind: Literal["undo"] = "undo"
    decision: int
    """Its number."""
    why: Text | None = None


TextAction = Confirm | Correct | AddBlock
DataAction = ConfirmValue | SetValue | AddRow | Remove
Action = Annotated[TextAction | DataAction | Waive | Dismiss | Reject | Undo, Field(discriminator="kind")]


@dataclass(slots=True)
class Anchor(Boxed):
    """A block as the reviewer saw it. Its id may be another block's after a new reading; its place isn't."""

    block_id: str
    page_number: int
    x: float
    y: float
    width: float
    height: float
    text: str


class Decision(Record):
    number: int
    """From 1, in the order made."""
    by: str
    at: datetime
    revision: int
    """The one that the reviewer saw."""
    action: Action
    anchors: list[Anchor] = Field(default_factory=list)
    """The blocks that it names or cites."""
    entries: list[list[Anchor]] = Field(default_factory=list)
    """For each index in its pointer, blocks of that entry, by which it is found again once rows have moved."""
    seen: Any = None
    """The value or entry before the decision, or how the waived check failed."""
    state: Literal["applied", "undone", "moot", "unanchored"] = "applied"
    """`moot` once what it waived or dismissed is gone; `unanchored` if its place can't be found in this revision."""
    block_ids: list[str] = Field(default_factory=list)
    """The blocks that it bears on in this revision."""
    pointers: list[str] = Field(default_factory=list)
    """The values that it set or confirmed, in this revision."""

    def afresh(self) -> "Decision":
        """As it was made, before it is applied to a reading."""
        return self.model_copy(update={"state": "applied", "block_ids": [], "pointers": []})
