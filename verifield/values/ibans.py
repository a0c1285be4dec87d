"""International bank account numbers."""

import re
from dataclasses import dataclass
from functools import cache

_START = re.compile(r"(?:(?<![A-Za-z0-9])|(?<=IBAN))([A-Z]{2}) ?[0-9]{2}")
_GAP = "[ \u00a0\u202f-]{0,2}"
_CHARACTERS = {"n": "[0-9]", "a": "[A-Z]", "c": "[A-Za-z0-9]"}


@dataclass(frozen=True, slots=True)
class Iban:
    start: int
    end: int
    number: str
    """Without spaces. Its first two letters are the country."""
    is_valid: bool
    """Whether the check digits fit."""


def find_ibans(text: str) -> list[Iban]:
    """Everything with the length and form of its country's IBANs, whether or not its check digits fit."""
    ibans: list[Iban] = []
    for start in _START.finditer(text):
        form = _account_form(start[1])
        if form and (account := form.match(text, start.end())) and (not ibans or ibans[-1].end <= start.start()):
            from stdnum import iban

            number = iban.compact("".join(text[start.start() : account.end()].split()))
            ibans.append(Iban(start.start(), account.end(), number, iban.is_valid(number, check_country=False)))
    return ibans


@cache
def _account_form(country: str) -> re.Pattern[str] | None:
    """The registry describes a country's account numbers as, say, `4!a10!n`: four letters and ten digits."""
    from stdnum import numdb

    parts = re.findall(r"(\d+)!([nac])", numdb.get("iban").info(country)[0][1].get("bban", ""))
    pattern = "".join(f"(?:{_GAP}{_CHARACTERS[kind]}){{{count}}}" for count, kind in parts)
    return re.compile(pattern + "(?![0-9])") if parts else None
