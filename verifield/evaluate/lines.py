"""Compares a page's blocks with its labelled lines. How a line is split into blocks makes no difference."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from verifield.evaluate.truth import TruthLine
from verifield.model.page import Page, Status, TextBlock
from verifield.trust.meaning import compact, is_amount, meaning


@dataclass
class Place:
    """Labelled lines and the blocks that lie on them, from left to right."""

    lines: list[TruthLine] = field(default_factory=list)
    blocks: list[TextBlock] = field(default_factory=list)

    @property
    def labelled(self) -> str:
        return "".join(line.text for line in self.lines)

    @property
    def read(self) -> str:
        return "".join(block.text for block in self.blocks)

    @property
    def is_exact(self) -> bool:
        return compact(self.labelled) == compact(self.read)

    @property
    def is_right(self) -> bool:
        return meaning(self.labelled) == meaning(self.read)

    @property
    def amounts(self) -> list[str]:
        return [meaning(line.text) for line in self.lines if is_amount(line.text)]

    @property
    def wrong_amounts(self) -> int:
        if len(self.amounts) == len(self.lines):
            return 0 if self.is_right else len(self.lines)
        return sum(amount not in meaning(self.read) for amount in self.amounts)

    def verdicts(self) -> list[tuple[TextBlock, bool]]:
        """Whether each block is right. Where a part is simply missing, all are blamed."""
        fits = [self.is_right or meaning(block.text) in meaning(self.labelled) for block in self.blocks]
        return [(block, fit and (self.is_right or not all(fits))) for block, fit in zip(self.blocks, fits, strict=True)]

    @property
    def is_wrong_and_accepted(self) -> bool:
        flagged = [block.status is Status.NEEDS_REVIEW for block in self.blocks]
        strays = (meaning(block.text) not in meaning(self.labelled) for block in self.blocks)
        unflagged_stray = any(stray and not flag for stray, flag in zip(strays, flagged, strict=True))
        return not self.is_right and (not any(flagged) or unflagged_stray)


def places(pages: list[Page], lines: list[TruthLine]) -> Iterator[Place]:
    """Blocks that lie on no labelled line, such as handwriting that nobody labelled, are left out."""
    by_page = defaultdict(list)
    for line in sorted(lines, key=lambda line: line.box[0]):
        by_page[line.page].append(line)
    for page in pages:
        if page.page_number in by_page:
            yield from _places_on(page, by_page.pop(page.page_number))
    yield from (Place([line]) for unread in by_page.values() for line in unread)


def _places_on(page: Page, lines: list[TruthLine]) -> list[Place]:
    left, top, right, bottom = (np.array([line.box for line in lines]) * ((page.width, page.height) * 2)).T
    owner = np.arange(len(lines))
    anchors = []
    for block in sorted(page.text_blocks, key=lambda block: block.x):
        shared_width = np.minimum(right, block.right) - np.maximum(left, block.x)
        shared_height = np.minimum(bottom, block.bottom) - np.maximum(top, block.y)
        enough_width = 0.4 * np.minimum(np.minimum(right - left, 2 * (bottom - top)), block.width)
        on = np.flatnonzero(
            (shared_width > enough_width) & (shared_height > 0.6 * np.minimum(bottom - top, block.height))
        )
        if len(on) and block.height <= 3 * (bottom - top)[on].max():
            owner[np.isin(owner, owner[on])] = owner[on[0]]
            anchors.append((block, on[0]))
    found: dict[int, Place] = defaultdict(Place)
    for line, place in zip(lines, owner.tolist(), strict=True):
        found[place].lines.append(line)
    for block, line_index in anchors:
        found[int(owner[line_index])].blocks.append(block)
    return list(found.values())
