"""Finds numbers, dates and IBANs in a line of text, and types them by the conventions of its document.

    conventions = settle(lines, locale)        # once per document
    find_amounts("Paid 1.234,50 € S", conventions)[0].value    # Decimal("-1234.50")
    parse_date("03.04.26", conventions).iso                    # "2026-04-03"

`find_*` looks through a line and gives character spans. `parse_*` takes a text that should be one value and nothing
else, such as a cell, so it accepts more: `12` as an amount, `02.10` as a date. Neither ever raises. A value whose
`doubt` is set is only the likeliest reading, and must not be accepted unless something else confirms it.
Join separate blocks with two spaces: one space can be a thousands separator.
"""

from verifield.values.conventions import Conventions
from verifield.values.dates import Date, find_dates, parse_date
from verifield.values.evidence import settle
from verifield.values.ibans import Iban, find_ibans
from verifield.values.locales import check_locale
from verifield.values.marks import Sign, currency_code, parse_sign
from verifield.values.numbers import Number, find_amounts, find_numbers, parse_amount, parse_number
from verifield.values.periods import Period, find_periods

__all__ = [
    "Conventions",
    "Date",
    "Iban",
    "Number",
    "Period",
    "Sign",
    "check_locale",
    "currency_code",
    "find_amounts",
    "find_dates",
    "find_ibans",
    "find_numbers",
    "find_periods",
    "parse_amount",
    "parse_date",
    "parse_number",
    "parse_sign",
    "settle",
]
