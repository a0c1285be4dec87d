"""Finds again, in any reading of a document, the blocks that a reviewer saw."""

import re
from collections.abc import Iterable, Iterator

from verifield.model.geometry import Boxed, Corners
from verifield.model.page import Page, TextBlock
from verifield.model.review import Anchor

SAME_PLACE = 0.5
"""The share of their union that two boxes of the same print have in common."""
SAME_ENDS = 0.25
"""In line heights. Any wider, and one box may hold a minus sign that the other lacks."""
_ID = re.compile(r"p(\d{1,9})b\d+")


class Blocks:
    def __init__(self, pages: Iterable[Page]) -> None:
        self.pages = {page.page_number: page for page in pages}
        self._indexed: dict[int, dict[str, TextBlock]] = {}

    def __contains__(self, block_id: str) -> bool:
        return self._find(block_id)[1] is not None

    def anchor(self, block_id: str) -> Anchor:
        page_number, block = self._find(block_id)
        if block is None:
            raise KeyError(block_id)
        return Anchor(block_id, page_number, block.x, block.y, block.width, block.height, block.text)

    def at(self, anchor: Anchor) -> TextBlock | None:
        """The block in the anchor's place, whatever it says."""
        page_number, namesake = self._find(anchor.block_id)
        if namesake and page_number == anchor.page_number and namesake.corners() == anchor.corners():
            return namesake
        best = max(self.touching(anchor), key=lambda block: _overlap(block, anchor), default=None)
        return best if best and _overlap(best, anchor) >= SAME_PLACE else None

    def of_same_print(self, anchor: Anchor, decided: str) -> TextBlock | None:
        """A block that reads otherwise than the reviewer saw or decided must span just the same ink."""
        block = self.at(anchor)
        if block is None or _bare(block.text) in (_bare(anchor.text), _bare(decided)):
            return block
        across = anchor.width >= anchor.height
        ends = (anchor.x - block.x, anchor.right - block.right), (anchor.y - block.y, anchor.bottom - block.bottom)
        return (
            block if max(map(abs, ends[0 if across else 1])) <= SAME_ENDS * min(anchor.width, anchor.height) else None
        )

    def unchanged(self, anchors: Iterable[Anchor]) -> list[TextBlock] | None:
        """All of the blocks, if each still says what the reviewer saw."""
        found = []
        for anchor in anchors:
            if (block := self.at(anchor)) is None or _bare(block.text) != _bare(anchor.text):
                return None
            found.append(block)
        return found

    def touching(self, anchor: Anchor) -> Iterator[TextBlock]:
        page = self.pages.get(anchor.page_number)
        return (block for block in (page.text_blocks if page else []) if block.shared_area(anchor))

    def under(self, anchor: Anchor) -> list[TextBlock]:
        """Those that lie mostly in the box, or that hold most of it."""
        return [
            block for block in self.touching(anchor) if 2 * block.shared_area(anchor) > min(block.area, anchor.area)
        ]

    def add(self, anchor: Anchor) -> TextBlock:
        """An empty block, last on its page so that no other id changes."""
        page, corners = self.pages[anchor.page_number], anchor.corners()
        turns = round(page.text_angle / 90) % 4
        block_id, polygon = (
            f"p{page.page_number}b{len(page.text_blocks) + 1}",
            Corners(corners[turns:] + corners[:turns]),
        )
        page.text_blocks.append(
            block := TextBlock(block_id, "", anchor.x, anchor.y, anchor.width, anchor.height, polygon, [])
        )
        self._indexed.pop(page.page_number, None)
        return block

    def _find(self, block_id: str) -> tuple[int, TextBlock | None]:
        """With its page's number. A page is indexed when it is first needed, since a review touches few."""
        named = _ID.fullmatch(block_id)
        if not named or (number := int(named[1])) not in self.pages:
            return 0, None
        if number not in self._indexed:
            self._indexed[number] = {block.id: block for block in self.pages[number].text_blocks}
        return number, self._indexed[number].get(block_id)


def _overlap(one: Boxed, other: Boxed) -> float:
    shared = one.shared_area(other)
    return shared / (one.area + other.area - shared)


def _bare(text: str) -> str:
    return "".join(text.split())
