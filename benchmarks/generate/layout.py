"""How a bank prints its statements, as data."""

import datetime
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from typing import Literal

from babel.dates import format_date

from benchmarks.generate.locales import Locale
from benchmarks.generate.sheet import A4, Colour, Family

Kind = Literal["date", "value_date", "reference", "description", "debit", "credit", "amount", "side", "balance"]
Signs = tuple[str, str]
"""Templates for a number below zero and for any other, such as `("{} DR", "{} CR")`."""

_format_date = cache(format_date)


@dataclass(frozen=True)
class Column:
    kind: Kind
    title: str
    width: float
    """Its share of the table, against the other columns' widths."""


@dataclass(frozen=True)
class Layout:
    bank: str
    locale: Locale
    columns: tuple[Column, ...]
    date: str
    """The rows' CLDR date pattern."""
    period_dates: tuple[str, str] | None = None
    """Patterns for the period's ends, where they differ from the locale's full date."""
    card: bool = False
    """Cards print spending and debt as positive numbers."""
    year_end: bool = False
    """The period runs from December into January."""

    signs: Signs = ("-{}", "{}")
    balance_signs: Signs = ("-{}", "{}")
    sides: Signs = ("DR", "CR")
    """What a `side` column says. With one, amounts carry no sign."""
    symbol: str = "{}"
    """The currency around a number, such as `"{} €"`."""
    bare_cents: bool = False
    """Prints `.26` for 0.26."""
    scale: int = 1
    """Multiplies all amounts."""
    overdrawn: bool = False

    paper: tuple[float, float] = A4
    family: Family = "sans"
    size: float = 9.0
    leading: float = 1.75
    """A one-line row's height, in font sizes."""
    accent: Colour = (0.0, 0.0, 0.0)
    header: Literal["rule", "shaded", "reversed"] = "rule"
    rules: Literal["none", "rows", "grid"] = "none"
    zebra: bool = False
    summary: Literal["list", "across", "rows", "signed"] = "list"
    """Balances and totals as label-value lines, as labels above values, as the table's first and last rows, or as
    lines on the right with the dates of the balances and the signs of the totals."""
    letterhead: Literal["fields", "stacked", "sentence"] = "fields"
    """The account's details as `label: value`, as labels above values, or in one line under the address."""
    sections: tuple[str, str] | None = None
    """The headings of credits and of debits, where they are listed apart, each with its total."""
    daily_balances: str = ""
    """The heading of a table of each day's last balance."""

    day_end_balances: bool = False
    merged_dates: bool = False
    """Only a day's first row shows the date."""
    tight_dates: bool = False
    """The description starts one space after the date."""
    detail_lines: int = 0
    """The most lines that follow a description's first."""
    amount_line: Literal["first", "last", "any"] = "first"
    newest_first: bool = False
    identical_rows: int = 0
    listed_twice: bool = False
    """The rows are printed again under the headings of their types."""
    repeat_header: bool = True
    later_shift: float = 0.0
    """Points by which the table moves right after the first page."""
    split_rows: bool = False
    """A row's lines may fall on both sides of a page break."""
    carried_forward: bool = False
    stamp: str = ""
    """A word stamped across the table's header."""
    extra_fields: tuple[tuple[str, str], ...] = ()

    def has(self, kind: Kind) -> bool:
        return any(column.kind == kind for column in self.columns)

    def day(self, day: datetime.date, pattern: str | None = None) -> str:
        return _format_date(day, pattern or self.date, self.locale.tag)

    def money(self, value: Decimal, signs: Signs = ("{}", "{}")) -> str:
        """`value` is from the holder's side: negative when it leaves them or they owe it."""
        whole, cents = f"{abs(value):.2f}".split(".")
        step = 2 if self.locale.lakhs else 3
        groups = [whole[max(end - step, 0) : end] for end in range(len(whole) - 3, 0, -step)]
        whole = "" if self.bare_cents and whole == "0" else self.locale.group.join([*reversed(groups), whole[-3:]])
        below_zero = value > 0 if self.card else value < 0
        return signs[not below_zero].format(self.symbol.format(whole + self.locale.decimal + cents))
