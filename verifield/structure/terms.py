"""Ties a value to the print that it was read from, so that its sums can vouch for that block or blame it."""

from decimal import Decimal

from verifield.layout.text import Run
from verifield.model.data import Citation
from verifield.model.geometry import Boxed
from verifield.model.page import TextBlock
from verifield.structure.context import Context
from verifield.structure.outcome import Term


def term(run: Run, value: Decimal | None) -> Term:
    """A value that couldn't be read counts as 0."""
    return _term(value or Decimal(0), run.blocks, [word.page_box for word in run.words])


def cited_term(context: Context, citation: Citation | None, value: str | None) -> Term | None:
    """The same for a value of `data`. None unless it is printed."""
    if citation is None or citation.origin == "computed" or not citation.block_ids:
        return None
    blocks = [context.blocks[block_id] for block_id in citation.block_ids]
    return _term(Decimal(value or 0), blocks, [citation.bounding_box] if citation.bounding_box else [])


def _term(value: Decimal, blocks: list[TextBlock], boxes: list[Boxed]) -> Term:
    # A sign or a currency may be a block of its own.
    block = blocks[0] if len(blocks) == 1 else max(blocks, key=lambda each: sum(map(str.isdigit, each.text)))
    if " " not in block.text:
        return Term(value, block.text, block.id)
    words = [word.text for word in block.words if any(box.shared_area(word) > 0.8 * word.area for box in boxes)]
    return Term(value, " ".join(words) or block.text, block.id)
