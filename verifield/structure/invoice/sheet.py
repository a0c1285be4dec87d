"""What the pages say, before anything is claimed. The reader and the checks both start from it."""

from dataclasses import dataclass

from verifield.layout.rows import PageLayout
from verifield.structure.invoice.figures import Figure, find_figures, with_payment_as_total
from verifield.structure.invoice.heading import Heading, read_heading
from verifield.structure.invoice.lines import Line, bill_conventions, read_lines
from verifield.structure.invoice.taxes import TaxTables, find_tax_tables
from verifield.structure.invoice.totals import Candidate, find_candidates
from verifield.values import Conventions


@dataclass(frozen=True, slots=True)
class Sheet:
    conventions: Conventions
    lines: list[Line]
    heading: Heading
    tax_tables: TaxTables
    figures: list[Figure]
    candidates: list[Candidate]

    @staticmethod
    def of(pages: list[PageLayout], conventions: Conventions) -> "Sheet":
        conventions = bill_conventions(conventions)
        lines = read_lines(pages, conventions)
        tables = find_tax_tables(lines)
        figures = find_figures(lines, tables.used)
        heading = read_heading(lines, conventions)
        if heading.title and heading.title.value == "receipt":
            figures = with_payment_as_total(figures, lines)
        return Sheet(conventions, lines, heading, tables, figures, find_candidates(figures, tables))
