"""What people settled in a result, as truth for `verifield evaluate`. Nothing that only a machine read is in it."""

from typing import Any

from verifield.evaluate.truth import Truth, TruthLine
from verifield.model.page import Page, TextBlock
from verifield.model.result import DocumentStatus, Result
from verifield.structure.pointers import pointer

_UNSETTLED = object()


def settled_truth(result: Result) -> Truth | None:
    """None if they settled nothing, or rejected the document."""
    if result.status is DocumentStatus.REJECTED:
        return None
    lines = [
        _line(page, block)
        for page in result.pages
        for block in page.text_blocks
        if block.text and block.readings and block.readings[-1].by == "human"
    ]
    settled = {place for decision in result.decisions if decision.state == "applied" for place in decision.pointers}
    data = _settled_part(result.data, "", settled)
    truth = Truth(lines=lines or None, data=data if isinstance(data, dict) else None)
    return truth if truth.lines or truth.data else None


def _line(page: Page, block: TextBlock) -> TruthLine:
    shares = block.x / page.width, block.y / page.height, block.right / page.width, block.bottom / page.height
    left, top, right, bottom = (round(min(1.0, max(0.0, share)), 5) for share in shares)
    return TruthLine(page=page.page_number, text=block.text, box=(left, top, right, bottom))


def _settled_part(value: Any, place: str, settled: set[str]) -> Any:
    """`evaluate` counts a row that the truth lacks as wrong, so a list needs a settled value in each row."""
    if isinstance(value, dict):
        members = {name: _settled_part(member, place + pointer([name]), settled) for name, member in value.items()}
        return {name: member for name, member in members.items() if member is not _UNSETTLED} or _UNSETTLED
    if isinstance(value, list):
        rows = [_settled_part(row, f"{place}/{index}", settled) for index, row in enumerate(value)]
        return rows if rows and _UNSETTLED not in rows else _UNSETTLED
    return value if place in settled else _UNSETTLED
