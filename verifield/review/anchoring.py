"""Checks what a reviewer asks for against the revision that they saw, and ties it to the page as a decision."""

from datetime import UTC, datetime
from functools import cached_property
from typing import Any

from verifield.model import review
from verifield.model.errors import BadInput
from verifield.model.result import Result
from verifield.model.review import Action, Anchor, Decision
from verifield.review.anchors import Blocks
from verifield.review.applying import failure_of
from verifield.review.forms import described, fits
from verifield.review.queue import dismissible
from verifield.structure.kinds import kind_of_type
from verifield.structure.pointers import as_index, blocks_by_entry, child, pointer, steps_of, value_at
from verifield.structure.schema.shape import Shape, shape_of
from verifield.structure.schema.source import Json

ENTRY_ANCHORS = 12
SMALLEST_BOX = 1.0


def refusal(message: str) -> BadInput:
    return BadInput("bad_decision", message)


def schema_of(result: Result) -> Json:
    assert result.provenance is not None
    if result.data is not None:
        if schema := result.provenance.options.json_schema:
            return schema
        if kind := kind_of_type(result.document_type):
            return kind.model.model_json_schema()
    raise refusal("This document has no data to edit. Submit it with a type or a schema.")


class Desk:
    """One reviewer's view of one revision. Later actions see the texts that earlier ones gave."""

    def __init__(self, result: Result, by: str) -> None:
        self._result, self._by, self._blocks = result, by, Blocks(result.pages)
        self._retyped: dict[str, str] = {}
        self._entries: dict[str, dict[int, list[str]]] = {}
        self.log = list(result.decisions)

    def take(self, action: Action) -> None:
        result = self._result
        decision = Decision(
            number=len(self.log) + 1, by=self._by, at=datetime.now(UTC), revision=result.revision, action=action
        )
        match action:
            case review.Confirm() | review.Correct():
                decision.anchors = self._anchors([action.block_id])
                if isinstance(action, review.Correct):
                    self._retyped[action.block_id] = _printable(action.text)
            case review.AddBlock():
                decision.anchors = [self._vacant(action)]
            case review.ConfirmValue() | review.SetValue() | review.AddRow() | review.Remove():
                self._anchor_in_data(decision, action)
            case review.Waive():
                failed = (check for check in result.checks if check.name == action.check and check.outcome == "failed")
                if (check := next(failed, None)) is None:
                    raise refusal("No check of that name has failed.")
                decision.seen = failure_of(check)
            case review.Dismiss() if action.reason not in dismissible(result):
                raise refusal("That is no reason that can be dismissed. Settle its blocks, values or checks instead.")
            case review.Undo():
                self._check_undo(action.decision)
        self.log.append(decision)

    def _anchors(self, block_ids: list[str]) -> list[Anchor]:
        if not all(block_id in self._blocks for block_id in block_ids):
            raise refusal("This revision has no block with that id.")
        anchors = list(map(self._blocks.anchor, dict.fromkeys(block_ids)))
        for anchor in anchors:
            anchor.text = self._retyped.get(anchor.block_id, anchor.text)
        return anchors

    def _vacant(self, action: review.AddBlock) -> Anchor:
        box, page = action.box, self._blocks.pages.get(action.box.page_number)
        if page is None:
            raise refusal("The document has no such page.")
        left, top = max(box.x, 0), max(box.y, 0)
        width, height = min(box.right, page.width) - left, min(box.bottom, page.height) - top
        if not (width >= SMALLEST_BOX and height >= SMALLEST_BOX):
            raise refusal("The box must lie on the page, and be a point wide and high at least.")
        _printable(action.text)
        anchor = Anchor("", page.page_number, round(left, 2), round(top, 2), round(width, 2), round(height, 2), "")
        if taken := [block.id for block in self._blocks.under(anchor) if self._retyped.get(block.id, block.text)]:
            raise refusal(f"The box covers {taken[0]}, which was read. Correct that block, or draw beside it.")
        return anchor

    def _check_undo(self, number: int) -> None:
        if not 1 <= number <= len(self.log):
            raise refusal("There is no decision of that number.")
        if isinstance(self.log[number - 1].action, review.Undo):
            raise refusal("An undo can't be undone. Make the decision again.")
        if any(isinstance(later.action, review.Undo) and later.action.decision == number for later in self.log):
            raise refusal("That decision is already undone.")

    def _anchor_in_data(
        self, decision: Decision, action: review.ConfirmValue | review.SetValue | review.AddRow | review.Remove
    ) -> None:
        shape = self._follow(decision, steps_of(action.pointer), inserts=isinstance(action, review.AddRow))
        if not isinstance(action, review.AddRow):
            decision.seen = value_at(self._result.data, action.pointer)
        match action:
            case review.ConfirmValue():
                if (citation := self._result.citations.get(action.pointer)) is None:
                    raise refusal("No value is cited at that pointer.")
                decision.anchors = self._anchors(citation.block_ids)
            case review.SetValue():
                if not shape.is_value:
                    raise refusal("That is a list or an object. Set its values one by one.")
                _check_value(shape, action)
                decision.anchors = self._anchors(action.block_ids)
            case review.AddRow():
                members = shape.properties or {"": shape}
                if not all(name in members and members[name].is_value for name in action.values):
                    raise refusal(f"A row of this list takes these values: {', '.join(map(repr, members))}.")
                for name, member in action.values.items():
                    _check_value(members[name], member)
                decision.anchors = self._anchors([id_ for each in action.values.values() for id_ in each.block_ids])
                if not decision.anchors:
                    raise refusal("A new row must cite a block. If its text was missed, draw a box round it first.")
            case review.Remove() if decision.seen is None:
                raise refusal("There is nothing at that pointer.")

    def _follow(self, decision: Decision, steps: list[str], inserts: bool) -> Shape:
        """Notes the entries on the pointer's way, and gives the shape of what it leads to."""
        shape, holder = self._shape, self._result.data
        for number, step in enumerate(steps):
            is_new = inserts and number == len(steps) - 1
            if shape.item is None:
                if is_new or step not in shape.properties:
                    raise refusal(f"The data has no such {'list' if is_new else 'value'}. Check the pointer.")
                shape = shape.properties[step]
            else:
                rows: list[Any] = holder or []
                index = len(rows) if step == "-" else as_index(step)
                if index is None or index >= len(rows) + is_new:
                    raise refusal("The list has no such entry.")
                if index or not is_new:
                    decision.entries.append(self._entry(pointer(steps[:number]), index - is_new))
                shape = shape.item
            holder = child(holder, step)
        return shape

    def _entry(self, list_pointer: str, index: int) -> list[Anchor]:
        if list_pointer not in self._entries:
            self._entries[list_pointer] = blocks_by_entry(self._result.citations, list_pointer)
        return self._anchors(self._entries[list_pointer][index])[:ENTRY_ANCHORS]

    @cached_property
    def _shape(self) -> Shape:
        return shape_of(schema_of(self._result))


def _check_value(shape: Shape, given: review.SetValue | review.Member) -> None:
    if not fits(shape, given.value):
        raise refusal(f"The value doesn't fit its schema. It must be {described(shape)}.")
    if shape.kind in ("decimal", "date", "date-time") and given.value is not None and not given.block_ids:
        raise refusal("An amount or a date must cite a block. If its text was missed, draw a box round it first.")


def _printable(text: str) -> str:
    if not all(word.isprintable() for word in text.replace("\u200c", "").replace("\u200d", "").split()):
        raise refusal("The text holds an invisible character. Type it, rather than pasting it.")
    return text
