"""Copies a value from the words that the LLM pointed at, and types it. Nothing that the LLM wrote is copied."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property

from verifield.layout.text import Run
from verifield.structure.builder import money
from verifield.structure.context import Context
from verifield.structure.schema.shape import NUMERIC, Shape
from verifield.structure.schema.source import matches
from verifield.values import (
    Date,
    Number,
    Period,
    currency_code,
    find_dates,
    find_numbers,
    find_periods,
    parse_date,
    parse_number,
)
from verifield.values.numbers import parse_amount

Plain = str | int | float | bool

_TIME = re.compile(r"(?<![\d:])([01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d))?(?: ?([ap])\.?m\b)?", re.IGNORECASE)
_ENDS_A_LABEL = ":#"


class Unusable(Exception):
    """What is wrong with one part of a reply, in words for the LLM."""


@dataclass(frozen=True, slots=True)
class Copy:
    value: Plain | Decimal
    run: Run
    """Just its words."""
    doubts: tuple[str | None, ...] = ()


class Copier:
    def __init__(self, context: Context) -> None:
        self._context, self._conventions = context, context.conventions

    def copy(self, shape: Shape, run: Run, quote: str = "") -> Copy:
        """A number or a date is taken whole, with its sign, however little of it is quoted."""
        start, end = _locate(run.text, quote)
        if shape.kind in NUMERIC:
            found = self._number(run, start, end)
        elif shape.kind in ("date", "date-time"):
            found = self._date(shape, run, start, end)
        else:
            found = _words(run, start, end)
            if shape.kind != "text":
                found = replace(found, value=self.choice(shape, found.run.text))
            elif shape.pattern and not matches(shape.pattern, found.run.text):
                found = replace(found, value=self._as_code(shape.pattern, found.run.text))
        return replace(found, doubts=(*found.doubts, "unread_ink")) if run.has_unread_ink else found

    def choice(self, shape: Shape, text: str) -> Plain:
        choices: Sequence[Plain] = (True, False) if shape.kind == "boolean" else shape.choices
        spelled = {_bare(text), _bare(currency_code(text, self._conventions) or text)}
        fits: list[Plain] = [choice for choice in choices if choice == text]
        fits = fits or [c for c in choices if _bare(str(c)) in spelled]
        if not fits:
            raise Unusable('that isn\'t one of its choices. Give one of them under "inferred"')
        return fits[0]

    def _as_code(self, pattern: str, text: str) -> str:
        """An IBAN is printed with spaces, and a currency as a symbol."""
        spellings = (text.replace(" ", ""), currency_code(text, self._conventions))
        return next((each for each in spellings if each and matches(pattern, each)), text)

    def _number(self, run: Run, start: int, end: int) -> Copy:
        whole = parse_number(run.text, self._conventions)
        if whole and whole.kind == "plain" and (amount := parse_amount(run.text, self._conventions)):
            whole = amount
        number = _only([whole] if whole else find_numbers(run.text, self._conventions), start, end, "number")
        return Copy(number.value, run.span(number.start, number.end), (number.doubt,))

    def _date(self, shape: Shape, run: Run, start: int, end: int) -> Copy:
        whole = parse_date(run.text, self._conventions)
        date = _only([whole] if whole else find_dates(run.text, self._conventions), start, end, "date")
        dated = self._period.give_year(date) if not date.year and self._period else date
        takes_no_year = dated.year or (shape.pattern and matches(shape.pattern, dated.iso))
        doubts = (dated.doubt, None if takes_no_year else "no_year")
        if shape.kind == "date":
            return Copy(dated.iso, run.span(date.start, date.end), doubts)
        if (time := _TIME.search(run.text)) is None:
            return Copy(dated.iso, run.span(date.start, date.end), (*doubts, "no_time"))
        hour = int(time[1]) % 12 + 12 * (time[4].lower() == "p") if time[4] else int(time[1])
        words = run.span(min(date.start, time.start()), max(date.end, time.end()))
        return Copy(f"{dated.iso}T{hour:02}:{time[2]}:{time[3] or '00'}", words, doubts)

    @cached_property
    def _period(self) -> Period | None:
        """The one range of dates that the document prints, which lends its year to dates without."""
        runs = (run for row in self._context.rows() for run in row.runs)
        ranges = (each for run in runs for each in find_periods(run.text, self._conventions) if not each.is_month)
        distinct = {(each.first.iso, each.last.iso): each for each in ranges if each.first.year}
        return next(iter(distinct.values())) if len(distinct) == 1 else None


def as_json(value: Plain | Decimal, shape: Shape) -> Plain:
    if not isinstance(value, Decimal):
        return value
    value = value or abs(value)
    if shape.kind == "decimal":
        return f"{value:f}" if not shape.pattern or matches(shape.pattern, f"{value:f}") else money(value)
    if value == value.to_integral_value() and (shape.kind == "integer" or "." not in f"{value:f}"):
        return int(value)
    if shape.kind == "integer":
        raise Unusable("that isn't a whole number")
    if Decimal(repr(float(value))) != value:
        raise Unusable("that has more digits than a JSON number can hold")
    return float(value)


def _locate(text: str, quote: str) -> tuple[int, int]:
    """Where the quote stands, best as whole words. Case and spaces don't count."""
    letters = "".join(quote.split())
    if not text:
        raise Unusable("no text is there")
    if not letters:
        return 0, len(text)
    if len(letters) <= len(text):
        pattern = " ?".join(map(re.escape, letters))
        for framed in (rf"(?<!\S){pattern}(?!\S)", pattern):
            if match := re.search(framed, text, re.IGNORECASE):
                return match.span()
    raise Unusable("the quote isn't in the text at those ids. Copy it exactly, or point at other ids")


def _words(run: Run, start: int, end: int) -> Copy:
    """A quote can't take half a word, though it may leave out a label that is glued on, and punctuation."""
    text = run.text
    if text[start:end].startswith((": ", "# ")) and end > start + 2:
        start += 2
    while start and text[start - 1] != " " and text[start - 1] not in _ENDS_A_LABEL + '("':
        start -= 1
    rest = text[end:].partition(" ")[0] if text[end - 1] != " " else ""
    words = run.span(start, end + len(rest.rstrip('.,;:)"')))
    return Copy(words.text, words)


def _only[Found: (Number, Date)](values: Sequence[Found], start: int, end: int, kind: str) -> Found:
    within = [value for value in values if value.start < end and start < value.end]
    if len(within) != 1:
        raise Unusable(f"several {kind}s are there. Quote one" if within else f"no {kind} is there")
    return within[0]


def _bare(text: str) -> str:
    return re.sub(r"[\s_-]", "", text).casefold()
