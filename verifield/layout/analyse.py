"""A document's rows, fields and tables."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from verifield.layout.fields import find_fields
from verifield.layout.rows import PageLayout, lay_out
from verifield.layout.tables.draft import Cells, Draft, text_of
from verifield.layout.tables.find import find_tables
from verifield.layout.tables.join import join_pages
from verifield.layout.text import PlacedWord
from verifield.layout.tokens import Kind
from verifield.layout.vocabulary import DESCRIPTION, TOTAL
from verifield.model.layout import LabelledValue, Table
from verifield.model.page import Page

_LONGEST_FORM = 8
"""A table of labels and values that has a header, and more rows than this, is a list of records."""


@dataclass
class Layout:
    """Fields and tables are found on first use, since the rules that read documents need only the rows."""

    pages: list[PageLayout]

    @property
    def fields(self) -> list[LabelledValue]:
        return self._found[0]

    @property
    def tables(self) -> list[Table]:
        return self._found[1]

    @cached_property
    def _found(self) -> tuple[list[LabelledValue], list[Table]]:
        tables = join_pages((page, find_tables(page)) for page in self.pages)
        in_records: dict[int, list[PlacedWord]] = defaultdict(list)
        for piece in (piece for table in tables for row in _records(table) for cell in row for piece in cell):
            in_records[piece.page_number] += piece.words
        fields = [field for page in self.pages for field in find_fields(page, set(in_records[page.page.page_number]))]
        in_records.clear()
        return fields, [table.finish() for table in tables]


def analyse(pages: list[Page]) -> Layout:
    return Layout([lay_out(page) for page in pages])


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
