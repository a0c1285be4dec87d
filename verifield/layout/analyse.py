"""A document's rows, fields and tables."""

from dataclasses import dataclass

from verifield.layout.rows import PageLayout, lay_out
from verifield.model.layout import LabelledValue, Table
from verifield.model.page import Page


@dataclass(slots=True)
class Layout:
    pages: list[PageLayout]
    fields: list[LabelledValue]
    tables: list[Table]


def analyse(pages: list[Page]) -> Layout:
    return Layout([lay_out(page) for page in pages], [], [])
