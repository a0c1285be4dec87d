"""A document's rows, fields and tables."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from verifield.layout.fields import find_fields
from verifield.layout.rows import PageLayout, lay_out
from verifield.layout.tables.draft import Cells, Draft, text_of
from verifield.layout.tables.find import find_tables
from verifield.layout.tables.join import join_pages
from verifield.layout.tokens import Kind
from verifield.layout.vocabulary import DESCRIPTION, TOTAL
from verifield.model.layout import LabelledValue, Table
from verifield.model.page import Page

_LONGEST_FORM = 8
"""A table of labels and values that has a header, and more rows than this, is a list of records."""


@dataclass(slots=True)
class Layout:
    pages: list[PageLayout]
    fields: list[LabelledValue]
    tables: list[Table]


def analyse(pages: list[Page]) -> Layout:
    layouts = [lay_out(page) for page in pages]
    tables = join_pages((layout, find_tables(layout)) for layout in layouts)
    records = (row for table in tables for row in _records(table))
    in_records = {word for row in records for cell in row for piece in cell for word in piece.words}
    fields = [field for layout in layouts for field in find_fields(layout, in_records)]
    return Layout(layouts, fields, [table.finish() for table in tables])


def _records(table: Draft) -> Iterator[Cells]:
    """The rows that are no fields. A summary box is a table and fields at once, and so are a table's totals."""
    described = any(DESCRIPTION.search(text_of(cell)) for row in table.header for cell in row)
    kinds = [column.kind for column in table.columns.all]
    is_form = len(kinds) % 2 == 0 and all(kind is Kind.TEXT for kind in kinds[::2])
    if not table.header:
        is_form |= not table.is_dated and not any(a is b is Kind.NUMBER for a, b in pairwise(kinds))
    elif described or len(table.body) > _LONGEST_FORM:
        is_form = False
    if is_form or (len(table.body) == 1 and not described):
        return
    yield from table.header
    for row in table.body:
        texts = [text_of(cell) for cell in row if cell]
        if len(texts) != 2 or not (TOTAL.search(texts[0]) or texts[0].endswith(":")):
            yield row
