"""Words, runs and rows. Their own x, y, width and height are upright; `bounding_box` is on the page."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from verifield.model.geometry import BoundingBox, Boxed, hundredths
from verifield.model.page import TextBlock


@dataclass(slots=True, eq=False)
class PlacedWord(Boxed):
    text: str
    """Empty for ink that could not be read."""
    x: float
    y: float
    width: float
    height: float
    block: TextBlock
    page_box: Boxed
    page_number: int
    row: int = 0
    """The index of its row on the page."""
    askew: bool = False
    """Whether it runs across the lines, like a stamp. Such a block is a row by itself, and its words share its box."""

    def part(self, start: int, end: int) -> "PlacedWord":
        """Some of its characters. The page box stays whole, so that it is sure to hold them."""
        if start <= 0 and end >= len(self.text):
            return self
        start, pitch = max(start, 0), self.width / len(self.text)
        text = self.text[start:end]
        return replace(self, text=text, x=self.x + start * pitch, width=len(text) * pitch)


class Run(Boxed):
    """One or more words of a page, in reading order. Its text is theirs, joined by single spaces."""

    __slots__ = ("height", "text", "width", "words", "x", "y")

    def __init__(self, words: Sequence[PlacedWord]) -> None:
        self.words: Sequence[PlacedWord] = tuple(words)
        text, printed = " ".join([word.text for word in words if word.text]), words[0].block.text
        self.text = printed if text == printed else text  # most runs are whole blocks, and needn't keep a copy
        self.x = min([word.x for word in words])
        self.y = min([word.y for word in words])
        self.width = hundredths(max([word.x + word.width for word in words]) - self.x)
        self.height = hundredths(max([word.y + word.height for word in words]) - self.y)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.text!r}, x={self.x:.1f}, y={self.y:.1f}, right={self.right:.1f})"

    @staticmethod
    def joining(runs: Iterable["Run"]) -> "Run":
        return Run([word for run in runs for word in run.words])

    @property
    def page_number(self) -> int:
        return self.words[0].page_number

    @property
    def row(self) -> int:
        """The index, on its page, of the row in which it starts."""
        return self.words[0].row

    @property
    def blocks(self) -> list[TextBlock]:
        return list({word.block.id: word.block for word in self.words}.values())

    @property
    def block_ids(self) -> list[str]:
        return list(dict.fromkeys(word.block.id for word in self.words))

    @property
    def bounding_box(self) -> BoundingBox:
        return BoundingBox.on_page(self.page_number, (word.page_box for word in self.words))

    @property
    def has_unread_ink(self) -> bool:
        return any(not word.text for word in self.words)

    def span(self, start: int, end: int) -> "Run":
        """The words of `text[start:end]`, as in `run.span(*match.span())`. The slice must hold more than spaces."""
        words, offset = [], 0
        for word in self.words:
            if not word.text:
                if start < offset < end:
                    words.append(word)
                continue
            if start < offset + len(word.text) and offset < end:
                words.append(word.part(start - offset, end - offset))
            offset += len(word.text) + 1
        return Run(words)


class Row(Run):
    """All the words on one baseline, from the left, without dot leaders."""

    __slots__ = ("runs",)

    def __init__(self, runs: list[Run]) -> None:
        super().__init__([word for run in runs for word in run.words])
        self.runs = runs
        """The same words, parted at wide gaps, double spaces and dot leaders."""
