"""Ties a value to the print that it was read from, so that its sums can vouch for that block or blame it."""

from collections.abc import Iterable
from decimal import Decimal

from verifield.layout.text import Run
from verifield.model.data import Citation
from verifield.model.page import TextBlock
from verifield.structure.context import Context
from verifield.structure.outcome import Term


def term(run: Run, value: Decimal | None) -> Term:
    """A value that couldn't be read counts as 0."""
    block = _with_most_digits(run.blocks)
    return Term(value or Decimal(0), " ".join([word.text for word in run.words if word.block is block]), block.id)


def cited_term(context: Context, citation: Citation | None, value: str | None) -> Term | None:
    """The same for a value of `data`. None unless it is printed."""
    if citation is None or citation.origin == "computed" or not citation.block_ids:
        return None
    block, box = _with_most_digits(context.blocks[each] for each in citation.block_ids), citation.bounding_box
    words = [word.text for word in block.words if box and box.shared_area(word) > 0.8 * word.area]
    return Term(Decimal(value or 0), " ".join(words) or block.text, block.id)


def _with_most_digits(blocks: Iterable[TextBlock]) -> TextBlock:
    """A sign or a currency may be a block of its own."""
    return max(blocks, key=lambda block: sum(map(str.isdigit, block.text)))
