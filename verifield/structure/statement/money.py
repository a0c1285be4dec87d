"""Reads a cell of a money column, however worn. What is mended by its looks alone keeps a doubt."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal

from verifield.values import Conventions, Number, Sign, parse_amount

_PLAIN = {
    ".": re.compile(r"(-?)((?:[1-9]\d{0,2}(?:,\d{3})+|\d{1,9})\.\d\d)", re.ASCII),
    ",": re.compile(r"(-?)((?:[1-9]\d{0,2}(?:\.\d{3})+|\d{1,9}),\d\d)", re.ASCII),
}
_SPECKS = re.compile(r"^[\s.,·•'`´‘’\":;_|~=*^]+(?=.*[.,:]\d)|^[\s·•'`´‘’\":;_|~=*^]+|[\s.,·•'`´‘’\":;_|~*^]+$")
_SPACED_OUT = re.compile(r"\d(?: \d)+ \d{1,2},\d\d(?!\d)")
"""Where spaces group thousands, OCR puts in more of them: `1 1 16,48`."""
_LOOKALIKES = str.maketrans("OoDQlI|!iZzSsBGb:;·", "0000111112255866...")
_WORN = re.compile(
    r"(?P<before>[-+($€£ ]*)(?P<figures>[\w|!.,:;·' ]*?[.,:;· ][\w|!]{2})(?P<after>(?: [A-Za-z]{1,3})?\W*)"
)
_LONGEST = 28


@dataclass(frozen=True, slots=True)
class Money:
    magnitude: Decimal | None
    """None where the cell can't be read."""
    sign: Sign | None = None
    currency: str | None = None
    doubt: str | None = None
    is_clear: bool = False
    """Whether it looks like money by itself. `445` is money only in a column of money."""

    @staticmethod
    def of(number: Number) -> "Money":
        has_cents = number.magnitude.as_tuple().exponent == -2
        is_clear = has_cents or bool(number.currency and not number.currency.isalpha())
        return Money(number.magnitude, number.sign, number.currency, number.doubt, is_clear)


UNREADABLE = Money(None, doubt="unreadable")


def plain_money(text: str, conventions: Conventions) -> Money | None:
    """The commonest form, quickly."""
    match = _PLAIN[conventions.decimal].fullmatch(text) if conventions.decimal else None
    if not match:
        return None
    figures = match[2].replace(",", "").replace(".", "")
    return Money(Decimal(figures).scaleb(-2), "minus" if match[1] else None, is_clear=True)


def read_money(text: str, conventions: Conventions) -> Money | None:
    if len(text) > _LONGEST:
        return None
    text = text.removeprefix("=").strip()
    if number := parse_amount(text, conventions):
        return Money.of(number)
    clean = _SPECKS.sub("", text)
    if conventions.group == " " and _SPACED_OUT.match(clean):
        clean = clean.replace(" ", "")
    if clean != text and (number := parse_amount(clean, conventions)):
        return replace(Money.of(number), doubt=number.doubt or "stray_mark")
    return None


def read_worn_money(text: str, conventions: Conventions) -> Money:
    """For a cell that its column shows to be money: `3l.60`, `31:60`, `S31.60`."""
    if money := read_money(text, conventions):
        return money
    match = _WORN.fullmatch(_SPECKS.sub("", text)) if len(text) <= _LONGEST else None
    if match and 2 * sum(map(str.isdigit, text)) >= sum(map(str.isalnum, match["figures"])):
        # A leading S is a dollar sign more often than a five.
        figures = re.sub(r"[., ']", "", match["figures"].removeprefix("S").translate(_LOOKALIKES))
        mended = f"{match['before']}{figures[:-2]}{conventions.decimal or '.'}{figures[-2:]}{match['after']}"
        if number := parse_amount(mended, conventions):
            return replace(Money.of(number), doubt="misshapen")
    return UNREADABLE
