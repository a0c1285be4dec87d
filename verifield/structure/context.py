"""What every reader of a document type is given."""

from collections.abc import Iterator
from dataclasses import dataclass

from verifield.layout.analyse import Layout
from verifield.layout.text import Row
from verifield.model.page import Page, TextBlock
from verifield.values import Conventions, settle


@dataclass(frozen=True, slots=True)
class Context:
    pages: list[Page]
    layout: Layout
    conventions: Conventions
    blocks: dict[str, TextBlock]
    """By id."""

    @staticmethod
    def of(pages: list[Page], layout: Layout, locale: str | None = None) -> "Context":
        lines = (run.text for page in layout.pages for row in page.rows for run in row.runs)
        blocks = {block.id: block for page in pages for block in page.text_blocks}
        return Context(pages, layout, settle(lines, locale), blocks)

    def rows(self) -> Iterator[Row]:
        """Every row of every page, from the top."""
        return (row for page in self.layout.pages for row in page.rows)
