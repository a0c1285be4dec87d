"""Tells the rows that sum a table up from its entries, with no model's word for it."""

from collections.abc import Iterable
from decimal import Decimal

from verifield.layout.text import Run
from verifield.layout.tokens import DATE
from verifield.structure.schema.places import Grid
from verifield.structure.schema.terms import KNOWN, SUMMING, Terms, terms
from verifield.values import Conventions, parse_amount

_BESIDE_A_TOTAL = SUMMING | {"balance", "tax", "due", "paid", "cash"}
"""Without a date, these head a total or a payment. With one, "Tax" or "Cash" is a transaction."""


def is_labelled_as_sum(cells: Iterable[Run]) -> bool:
    """Every word must belong to such a label: "Total Energies" and "Balance transfer" are entries."""
    text = "  ".join(cell.text for cell in cells)
    said = _words(text)
    is_sum = said & SUMMING or said - {"date", "amount"} == {"balance"}
    if DATE.search(text):
        is_sum = is_sum and said & {"total", "balance", "carried"}
    return said <= KNOWN and bool(is_sum or (said & _BESIDE_A_TOTAL and not DATE.search(text)))


def summing_rows(grid: Grid, conventions: Conventions) -> set[int]:
    """Those labelled so, and those that say "total" among other words and hold the sum of entries above them."""
    rows = {row for row in range(len(grid.rows)) if is_labelled_as_sum(grid.filled(row))}
    candidates = {
        row
        for row in range(len(grid.rows))
        if row not in rows and any("total" in _words(cell.text) for cell in grid.filled(row))
    }
    for column in range(len(grid.headings) if candidates else 0):
        whole = part = Decimal(0)
        count = 0
        for row, cells in enumerate(grid.rows):
            amount = parse_amount(cell.text, conventions) if (cell := cells[column]) else None
            if row in rows or (amount and row in candidates and count > 1 and amount.value in (whole, part)):
                rows.add(row)
                part = Decimal(0)
            elif amount:
                whole, part, count = whole + amount.value, part + amount.value, count + 1
    return rows


def _words(text: str) -> Terms:
    return terms(DATE.sub(" ", text)) - terms("CR DR page")
