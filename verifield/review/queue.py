"""What a result still needs of a person, and in which order."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from typing import Literal

from pydantic import Field

from verifield.assemble.tallies import tallies
from verifield.model.base import Record
from verifield.model.geometry import BoundingBox
from verifield.model.page import Status
from verifield.model.result import DocumentStatus, Result
from verifield.review.value_doubts import in_words
from verifield.structure.pointers import value_at

_WILL_NOT_PASS = {
    "too_many_rounds", "model_moderation", "model_too_large", "model_bad_image", "model_refused", "model_cut_short",
    "model_reply_too_large", "internal_error",
}  # fmt: skip
"""Why a question may go unanswered however often it is asked."""
_MOST_BLOCKS = 200
_RANKS = {"decision": 2, "check": 3, "reason": 4}
_UNCITED = 5


class Item(Record):
    document: str
    name: str
    revision: int
    kind: Literal["block", "value", "check", "reason", "decision"]
    subject: str
    """A block's id, a pointer, a check's name, a reason or a decision's number."""
    text: str | None = None
    explanation: str | None = None
    suggestion: str | None = None
    confidence: float | None = None
    cited: bool = False
    pointers: list[str] = Field(default_factory=list)
    block_ids: list[str] = Field(default_factory=list)
    bounding_box: BoundingBox | None = None

    @property
    def rank(self) -> float:
        """Lowest first. Checks follow the cited values, since mending those often mends them."""
        return _RANKS.get(self.kind, 0 if self.cited else _UNCITED) + (self.confidence or 0)


def dismissible(result: Result) -> list[str]:
    """The reasons that stand alone. The others go when their blocks, values, checks or decisions are settled."""
    summing_up = set(tallies(result))
    return [reason for reason in result.reasons if reason not in summing_up]


def awaits_model(result: Result) -> bool:
    """Whether running it again, once the model is back, may settle all that is open."""
    unanswered = result.provenance.unanswered if result.provenance else []
    if result.status is not DocumentStatus.NEEDS_REVIEW or not unanswered or result.decisions:
        return False
    doubtful = (block for block in result.blocks().values() if block.status is Status.NEEDS_REVIEW)
    return not (
        any(failure.code in _WILL_NOT_PASS for failure in unanswered)
        or any(warning.needs_review for warning in result.warnings)
        or any(reading.by == "vision" for block in doubtful for reading in block.readings)
    )


def open_items(document: str, result: Result) -> Iterator[Item]:
    if result.status is not DocumentStatus.NEEDS_REVIEW:
        return
    item = partial(Item, document=document, name=result.source.name, revision=result.revision)
    citing, open_blocks = defaultdict(list), set()
    for pointer, citation in result.citations.items():
        for block_id in citation.block_ids:
            citing[block_id].append(pointer)
    for page in result.pages:
        for block in page.text_blocks:
            if block.status is Status.NEEDS_REVIEW:
                open_blocks.add(block.id)
                yield item(
                    kind="block",
                    subject=block.id,
                    text=block.text,
                    explanation=block.explanation,
                    suggestion=block.suggestion,
                    confidence=block.confidence,
                    cited=block.id in citing,
                    pointers=citing.get(block.id, []),
                    block_ids=[block.id],
                    bounding_box=BoundingBox.on_page(page.page_number, [block]),
                )
    for pointer, citation in result.citations.items():
        # Settling a block may settle its value too, so the value waits its turn.
        if citation.reasons and open_blocks.isdisjoint(citation.block_ids):
            value = value_at(result.data, pointer)
            yield item(
                kind="value",
                subject=pointer,
                text=None if value is None else str(value),
                explanation=in_words(citation.reasons),
                confidence=citation.confidence,
                cited=True,
                pointers=[pointer],
                block_ids=citation.block_ids[:_MOST_BLOCKS],
                bounding_box=citation.bounding_box,
            )
    for check in result.checks:
        if check.outcome == "failed":
            yield item(
                kind="check", subject=check.name, explanation=check.detail, block_ids=check.block_ids[:_MOST_BLOCKS]
            )
    boxes = {warning.detail: warning.bounding_box for warning in result.warnings}
    for reason in dismissible(result):
        yield item(kind="reason", subject=reason, explanation=reason, bounding_box=boxes.get(reason))
    for decision in result.decisions:
        if decision.state == "unanchored":
            anchor = next(iter(decision.anchors), None)
            yield item(
                kind="decision",
                subject=str(decision.number),
                text=anchor and anchor.text,
                explanation=f"What {decision.by} decided no longer fits the page. Undo it, and decide anew.",
                bounding_box=anchor and BoundingBox.on_page(anchor.page_number, [anchor]),
            )
