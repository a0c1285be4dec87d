"""Applies the decisions on what blocks say."""

from collections.abc import Iterable

from verifield.model.page import Reading, Status, TextBlock
from verifield.model.review import AddBlock, Anchor, Confirm, Correct, Decision, TextAction
from verifield.review.anchors import Blocks
from verifield.verify.retext import retext

Rewritten = dict[str, tuple[str, str]]
"""By the id of each decided block: what the machine read, and what it says now."""


def settle_texts(decisions: Iterable[Decision], blocks: Blocks) -> Rewritten:
    rewritten: Rewritten = {}
    for decision in decisions:
        if not isinstance(action := decision.action, TextAction):
            continue
        texts = _texts(action, decision.anchors[0], blocks)
        decision.block_ids = [block.id for block, _ in texts]
        if not texts:
            decision.state = "unanchored"
        for block, text in texts:
            read, _ = rewritten.get(block.id, (block.text, ""))
            if text != block.text:
                retext(block, text)
            block.readings.append(Reading("human", None, block.text, None))
            block.status, block.confidence = Status.REVIEWED, 1.0
            rewritten[block.id] = read, block.text
    return rewritten


def _texts(action: Confirm | Correct | AddBlock, anchor: Anchor, blocks: Blocks) -> list[tuple[TextBlock, str]]:
    text = anchor.text if isinstance(action, Confirm) else action.text
    if block := blocks.of_same_print(anchor, text):
        return [(block, text)]
    if not isinstance(action, AddBlock) or anchor.page_number not in blocks.pages:
        return []
    covered = blocks.under(anchor)
    if any(block.text for block in covered):  # a new reading has found it in other pieces, so it would count twice
        return []
    unread = [block for block in covered if 2 * block.shared_area(anchor) > block.area]
    return [(blocks.add(anchor), text), *((block, "") for block in unread)]
