"""Amounts, quantities and percentages."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Literal

from verifield.values.conventions import UNSETTLED, Conventions, Doubt
from verifield.values.dates import find_dates, has_digit
from verifield.values.digits import APOSTROPHES, OTHER_SEPARATORS, Digits, read_digits
from verifield.values.marks import DASHES, SPACES, Marks, Sign, marks_around, take_sign_beyond

Kind = Literal["money", "percent", "plain"]

# A run takes in every separator between digits, so that no piece of a time or a phone number is seen alone.
_SEPARATORS = f".,:/{APOSTROPHES}{DASHES}{''.join(OTHER_SEPARATORS)}"
_RUN = re.compile(rf"(?:(?:(?<![\w.,)])(?<![SB]/)|(?<=RM))[.,])?[0-9]+(?:[{_SEPARATORS}][0-9]+)*")
_SPACED_RUN = re.compile(rf"[1-9][0-9]{{0,2}}(?:[{SPACES}][0-9]{{3}}){{1,5}}(?:[.,][0-9]+)?(?![.,:/{DASHES}]?[0-9])")
_NO_CENTS = re.compile(rf"[.,][{DASHES}]{{1,2}}(?![\d{DASHES}])|/[-=](?!\d)")
_UNTIL = rf"(?:(?:[{DASHES}]|bis|to|tot) ?\d\d?(?:[.:]\d\d)? ?)?"
_UNIT = re.compile(
    rf"[{SPACES}]?(?:(?P<percent>%|v\.H\.)|(?:(?P<time>{_UNTIL}(?:uhr|uur|[ap]\.?m))|kgs?|ml|ltrs?|kwh|km|cm|mm"
    r"|lbs?|oz|m[²³23]|pcs|stk|std|hrs?|hours?|(?-i:[ghlm]))(?![^\W\d_]))",
    re.IGNORECASE,
)
_PHONE_BEFORE = re.compile(r"(?:\b(?:t[eé]l\w*|fax|phone|mobile?)\W{0,3}|\+\d{1,3} )\Z", re.IGNORECASE)
_CONTINUES_CODE = re.compile(r"(?![xX]\d)[^\W\d_]{1,3}\d")
_GOES_ON = re.compile(
    rf"\d|[⁰¹²³⁴-⁹]{{2}}|[eE][-+]\d|[{SPACES}]?(?:(?i:[mb]illi?(?:on|ón|ard)|mio\b|mrd\b|bn\b|lakh|crore)|[万億亿])"
)
"""Digits of another script, raised cents or a multiple, without which the digits before aren't the whole number."""
_SHORT_MULTIPLE = re.compile(r"(?:[kKmM]|MM)\b")
_SPACED_DECIMAL = re.compile(r"(?<=\d) ?([.,]) ?(?=\d\d(?!\d))")
_THREE_PLACE_CURRENCIES = ("BHD", "IQD", "JOD", "KWD", "LYD", "OMR", "TND")
_PHONE_SIZED = 10**8


@dataclass(frozen=True, slots=True)
class Number:
    start: int
    end: int
    """The span includes the sign and the currency."""
    magnitude: Decimal
    """Never negative, and with the decimal places that were printed."""
    kind: Kind
    """`money` has a currency, two decimal places or thousands separators."""
    sign: Sign | None = None
    currency: str | None = None
    """As printed; see `currency_code`."""
    decimal: str | None = None
    group: str | None = None
    """The separators that this number shows."""
    doubt: Doubt | None = None

    @property
    def value(self) -> Decimal:
        """Negative for a minus, brackets or a debit. Where a document means otherwise, use `sign` and `magnitude`."""
        is_negative = self.sign in ("minus", "brackets", "debit") and self.magnitude
        return self.magnitude.copy_negate() if is_negative else self.magnitude


def find_amounts(text: str, conventions: Conventions = UNSETTLED) -> list[Number]:
    """The numbers that look like money."""
    if not has_digit(text) or text.isdigit():
        return []
    return [number for number in find_numbers(text, conventions) if number.kind == "money"]


def find_numbers(text: str, conventions: Conventions = UNSETTLED) -> list[Number]:
    """Every amount, quantity and percentage, but nothing that is part of a date, a time or a code."""
    if not has_digit(text):
        return []
    numbers: list[Number] = []
    floor = 0
    for date in find_dates(text, conventions):
        numbers += _numbers_between(text, floor, date.start, conventions)
        floor = date.end
    return numbers + _numbers_between(text, floor, len(text), conventions)


def parse_number(text: str, conventions: Conventions = UNSETTLED) -> Number | None:
    """The one number that the whole text is."""
    if not has_digit(text):
        return None
    bare = _SPACED_DECIMAL.sub(r"\1", " ".join(text.split())).strip("* ")
    numbers = _numbers_between(bare, 0, len(bare), conventions)
    if len(numbers) != 1 or (numbers[0].start, numbers[0].end) != (0, len(bare)):
        return None
    number = numbers[0]
    return number if bare == text else replace(number, start=len(text) - len(text.lstrip()), end=len(text.rstrip()))


def parse_amount(text: str, conventions: Conventions = UNSETTLED) -> Number | None:
    """The one amount that the whole text is. Here a whole number will do."""
    number = parse_number(text, conventions)
    if number is None or number.kind == "percent":
        return None
    return number if number.kind == "money" else _as_money(number, conventions)


def _as_money(number: Number, conventions: Conventions) -> Number:
    """Money rarely has three places, so `1.234` among `12.50`s may well be a foreign thousand."""
    could_be_thousands = number.magnitude.as_tuple().exponent == -3 and 1 <= number.magnitude < 1000
    is_odd = could_be_thousands and conventions.currency not in _THREE_PLACE_CURRENCIES
    return replace(number, kind="money", doubt=number.doubt or ("contradicts" if is_odd else None))


def _numbers_between(text: str, floor: int, ceiling: int, conventions: Conventions) -> list[Number]:
    numbers, position = [], floor
    while run := _RUN.search(text, position, ceiling):
        spaced = _SPACED_RUN.match(text, run.start(), ceiling)
        number = (spaced and _spaced_number(text, spaced, floor, conventions)) or _number(text, run, floor, conventions)
        position = run.end()
        if number:
            numbers.append(number)
            position = floor = number.end
    return numbers


def _spaced_number(text: str, run: re.Match[str], floor: int, conventions: Conventions) -> Number | None:
    """`2 150,00` is one number or a quantity and a price. None means that it is two."""
    number = _number(text, run, floor, conventions)
    if number is None or conventions.group == " ":
        return number
    stands_alone = number.end - number.start == len(text)
    has_thin_space = "\u202f" in run[0] or "\u2009" in run[0]
    if stands_alone or has_thin_space or (number.currency and number.start < run.start()):
        is_foreign = conventions.group == "," and number.doubt is None
        return replace(number, doubt="contradicts") if is_foreign else number
    return None if conventions.group else replace(number, doubt=number.doubt or "ambiguous")


def _number(text: str, run: re.Match[str], floor: int, conventions: Conventions) -> Number | None:
    digits = read_digits(run[0], conventions)
    if digits is None:
        return None
    start, end = run.span()
    unit = _UNIT.match(text, end)
    if unit and unit["time"]:
        return None
    if not digits.decimal and (no_cents := _NO_CENTS.match(text, end)):
        digits, end = digits._replace(magnitude=Decimal(f"{digits.magnitude}.00"), places=2), no_cents.end()
    is_percent = bool(unit and unit["percent"])
    marks = marks_around(text, start, unit.end() if unit and is_percent else end, floor, conventions)
    if is_percent:
        kind: Kind = "percent"
    else:
        kind = "money" if marks.currency or (not unit and _looks_like_money(text, start, digits)) else "plain"
    if kind == "money" and digits.places == 2 and not marks.sign:
        take_sign_beyond(text, marks, floor)
    is_glued = _follows_letters(text, marks, floor)
    if kind == "plain" and (is_glued or (not unit and _CONTINUES_CODE.match(text, end))):
        return None
    doubt = digits.doubt or ("loose_sign" if marks.loose_sign else "glued" if is_glued and not is_percent else None)
    if _GOES_ON.match(text, end) or (marks.currency and _SHORT_MULTIPLE.match(text, end)):
        doubt = "glued"
    number = Number(
        marks.start, marks.end, digits.magnitude, kind, marks.sign, marks.currency, digits.decimal, digits.group, doubt
    )
    return _as_money(number, conventions) if kind == "money" and digits.places == 3 else number


def _looks_like_money(text: str, start: int, digits: Digits) -> bool:
    if digits.places == 2:
        return True
    if digits.places or digits.group in (None, " ") or digits.magnitude >= _PHONE_SIZED:
        return False
    return not _PHONE_BEFORE.search(text, max(start - 14, 0), start)


def _follows_letters(text: str, marks: Marks, floor: int) -> bool:
    if marks.start <= floor or marks.currency:
        return False
    before = text[marks.start - 1]
    is_times_sign = before in "xX" and not text[max(marks.start - 2, 0) : marks.start - 1].isalpha()
    return before.isalnum() and before not in "0123456789" and not is_times_sign
