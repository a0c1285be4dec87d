"""Dates, in figures or with the month's name."""

import calendar
import datetime
import re
from dataclasses import dataclass, replace

from verifield.values.conventions import UNSETTLED, Conventions, Doubt, Order
from verifield.values.locales import fold, month_numbers, weekday_names
from verifield.values.marks import DASHES, SPACES, marks_around

Day = tuple[int | None, int, int]
"""Year, month and day."""

YEAR = r"(?:19|20)\d\d"
MONTH = r"[^\W\d_]{3,12}"
ORDINAL = r"(?:st|nd|rd|th|er|ste|de|e|º|°)"
_GAP = rf"[{SPACES}]"
_SEPARATOR = rf"[./{DASHES}]"
# OCR often drops the space between a date and its time.
_END = r"(?:(?=[,.]?(?:[01]?\d|2[0-3]):[0-5]\d)|(?![.,:'’]?\d))"
_WORN_YEAR = rf"{YEAR}|(?:20[0-3] \d|2 0[0-3]\d)(?!\w)"
"""OCR may see a space beside a narrow figure."""
_SHORT_YEAR = rf"\d\d(?!{_GAP}?%)"

_IN_FIGURES = re.compile(
    rf"(?P<a>{YEAR}|\d\d?)(?:"
    rf"{_GAP}?(?P<separator>{_SEPARATOR}){_GAP}?(?P<b>\d\d?){_GAP}?(?P=separator)"
    rf"(?:{_GAP}?(?={YEAR})|(?<![.]){_GAP}?|)(?P<c>{_WORN_YEAR}|\d\d?)"
    rf"|{_GAP}(?P<spaced_b>\d\d){_GAP}(?P<spaced_c>{YEAR})"
    rf"|(?P<short_separator>{_SEPARATOR})(?P<short_b>\d\d?)(?P<dot>\.(?!\d))?"
    rf")(?(dot)|{_END})"
)
_DAY_FIRST = re.compile(
    rf"(?P<day>\d\d?)(?:{ORDINAL}(?={_GAP})|\.)?(?:{_GAP}(?:de|of)(?={_GAP}))?(?P<gap>{_GAP}?[/{DASHES}]?{_GAP}?)"
    rf"(?P<month>{MONTH})(?![^\W\d_])(?!\.?{_GAP}\d\d?{ORDINAL}?,?{_GAP}{YEAR}{_END})\.?"
    rf"(?:(?:,?{_GAP}{{0,2}}(?:del?{_GAP})?|{_GAP}?[/{DASHES}]{_GAP}?)(?P<year>{_WORN_YEAR}){_END}"
    rf"|(?:(?P=gap)|,?{_GAP}?['’]|,{_GAP})(?P<short_year>{_SHORT_YEAR}){_END})?",
    re.IGNORECASE,
)
_MONTH_FIRST = re.compile(
    rf"(?P<month>{MONTH})\.?(?P<gap>[/{DASHES}]|{_GAP}{{0,2}})(?P<day>\d\d?){ORDINAL}?"
    rf"(?:(?:{_GAP}?[,./{DASHES}]{_GAP}{{0,2}}|{_GAP}{{1,2}})(?P<year>{_WORN_YEAR}){_END}"
    rf"|(?:,{_GAP}?['’]?|{_GAP}['’]|(?=[/{DASHES}])(?P=gap)(?<!\d))(?P<short_year>{_SHORT_YEAR}){_END}"
    rf"|{_END}(?![^\W\d_]|%))",
    re.IGNORECASE,
)
_YEAR_FIRST = re.compile(
    rf"(?P<year>{YEAR})(?P<gap>{_SEPARATOR})(?P<month>{MONTH})(?P=gap)(?P<day>\d\d?){_END}(?P<short_year>)"
)
_YEAR_FIRST_IN_FIGURES = re.compile(
    rf"({YEAR})(?:{_GAP}?[年년]|\.(?={_GAP})){_GAP}?(\d\d?){_GAP}?[月월.]{_GAP}?(\d\d?)(?:{_GAP}?[日일]|\.(?!\d))"
)
"""As Chinese, Japanese, Korean and Hungarian have it."""
DAY_AND_MONTH = re.compile(r"(?:[0-2]\d|3[01])\.(?:0[1-9]|1[0-2])")
"""`02.10`, which may be an amount too."""
has_digit = re.compile("[0-9]").search
_STARTS = re.compile(
    rf"(?:(?<!\d)|(?<=:\d\d))(?=[0-9]{{1,4}}(?:\D|$))\d(?!\d{{0,3}}$)"
    rf"|(?<![^\W\d_])(?={MONTH}\.?(?:[/{DASHES}]|{_GAP}{{0,2}})\d\d?(?!\d))\w"
)
_NEXT_WORD = re.compile(rf"\.?{_GAP}?({MONTH})")
_COMPACT = re.compile(rf"({YEAR})(\d\d)(\d\d)|(\d\d)(\d\d)({YEAR})")
_AFTER_A_DATE = re.compile(rf"\.?(?:[,T]?{_GAP}{{0,2}}\d\d?:\d\d(?::\d\d)?(?:{_GAP}?[AP]M|Z)?)?", re.IGNORECASE)
_SORT_CODE_BEFORE = re.compile(r"sort ?code\W{0,3}\Z", re.IGNORECASE)
_FIGURE_IN_MONTH = re.compile(r"(?<!\w)0(?=[ck]t)|(?<=\bn)0(?=v)|(?<=\bju)1(?=[yi]\b|\b)|(?<=\bapri)1\b", re.IGNORECASE)
_FIRST_SHORT_YEAR = 1970


@dataclass(frozen=True, slots=True)
class Date:
    start: int
    end: int
    year: int | None
    month: int
    day: int
    doubt: Doubt | None = None
    order: Order | None = None
    """The order in which its figures were read. None if the month is named, or a four-digit year comes first."""

    @property
    def iso(self) -> str:
        """`2026-03-04`, or `--03-04` with no year."""
        return f"{self.year or '-'}-{self.month:02}-{self.day:02}"

    @property
    def date(self) -> datetime.date | None:
        return datetime.date(self.year, self.month, self.day) if self.year else None


def find_dates(text: str, conventions: Conventions = UNSETTLED) -> list[Date]:
    if not has_digit(text):
        return []
    dates: list[Date] = []
    text, position = _with_whole_months(text), 0
    while candidate := _STARTS.search(text, position):
        start = candidate.start()
        follows_date = bool(dates) and dates[-1].end == start - 1
        date = _date_at(text, start, conventions, is_whole=False, follows_date=follows_date)
        position = date.end if date else start + 1
        if date:
            dates.append(date)
    return dates


def parse_date(text: str, conventions: Conventions = UNSETTLED) -> Date | None:
    """The one date that the whole text is, apart from a weekday before it and a time after it."""
    if not has_digit(text):
        return None
    text = _with_whole_months(text)
    start, end = len(text) - len(text.lstrip()), len(text.rstrip())
    if compact := _COMPACT.fullmatch(text, start, end):
        figures = [part for part in compact.groups() if part]
        # 20122026 starts like a year, but has no month 20.
        day_first = (text[start : start + 2], text[start + 2 : start + 4], text[start + 4 : end])
        return _from_figures(start, end, conventions, *figures) or _from_figures(start, end, conventions, *day_first)
    date = _date_at(text, start, conventions, is_whole=True, follows_date=False)
    if date is None:
        date = next(iter(find_dates(text, conventions)), None)
        if date is None or fold(text[start : date.start]).strip(", ") not in weekday_names(conventions.language):
            return None
    return date if _AFTER_A_DATE.fullmatch(text, date.end, end) else None


def exists(year: int | None, month: int, day: int) -> bool:
    return 1 <= month <= 12 and 1 <= day <= calendar.monthrange(year or 2000, month)[1]


def month_number(name: str, conventions: Conventions) -> int | None:
    return month_numbers(conventions.language).get(fold(name))


def _with_whole_months(text: str) -> str:
    """Mends OCR's `0ct` and `Ju1`, and moves no character."""
    return _FIGURE_IN_MONTH.sub(lambda figure: "o" if figure[0] == "0" else "l", text)


def _date_at(text: str, start: int, conventions: Conventions, *, is_whole: bool, follows_date: bool) -> Date | None:
    if not text[start].isdigit():
        return _named(_MONTH_FIRST.match(text, start), conventions)
    before = text[max(start - 2, 0) : start]
    continues_number = len(before) == 2 and before[0].isdigit() and not follows_date
    if continues_number and before[1] in ".,/'’":
        return None
    if match := _YEAR_FIRST_IN_FIGURES.match(text, start):
        return _from_figures(start, match.end(), conventions, *match.groups())
    match = _IN_FIGURES.match(text, start)
    if match is None:
        return _named(_DAY_FIRST.match(text, start) or _YEAR_FIRST.match(text, start), conventions)

    separator = match["separator"] or match["short_separator"] or " "
    after = text[match.end() : match.end() + 2]
    # It is a piece of a longer code, such as INV/2026/03/08 or 12-03-26-881.
    if before[1:] == separator and (continues_number or (before[0].isalpha() and separator in "/-")):
        return None
    if separator != " " and after[:1] == separator and after[1:].isdigit():
        return None
    if match["short_b"]:
        if len(match["a"]) == 4 or not (is_whole or _is_yearless_date(match, conventions, follows_date)):
            return None
        end = match.end() if separator == "." else match.end("short_b")
        return _from_figures(start, end, conventions, match["a"], match["short_b"])
    if separator == "-" and _SORT_CODE_BEFORE.search(text, max(start - 12, 0), start):
        return None
    b, c = match["b"] or match["spaced_b"], (match["c"] or match["spaced_c"]).replace(" ", "")
    return _from_figures(start, match.end(), conventions, match["a"], b, c)


def _is_yearless_date(match: re.Match[str], conventions: Conventions, follows_date: bool) -> bool:
    """Two figures in running text are more often a fraction, a range or an amount."""
    text, start, separator = match.string, match.start(), match["short_separator"]
    before = text[max(start - 2, 0) : start]
    after = text[match.end() : match.end() + 1]
    if before[-1:].isalpha() or before[-1:] == "#" or after.isalpha() or after == '"' or match[0] == "24/7":
        return False
    opens_line = start == 0 or follows_date
    is_padded = len(match["a"]) == len(match["short_b"]) == 2
    if separator == "/":
        return opens_line or len(match[0]) > 3
    if separator != ".":
        return is_padded
    around = marks_around(text, start, match.end("short_b"), 0, conventions)
    if around.currency or (around.sign and not match["dot"]):
        return False
    if conventions.decimal == ",":
        return is_padded or bool(match["dot"])
    # Where the dot is the decimal mark, `12.10.` may also be an amount that ends a sentence.
    return bool(match["dot"]) and (opens_line or match["a"][0] == "0" or conventions.language == "de")


def _from_figures(start: int, end: int, conventions: Conventions, a: str, b: str, c: str | None = None) -> Date | None:
    first, second = int(a), int(b)
    if c and len(a) == 4:
        return Date(start, end, first, second, int(c)) if len(c) <= 2 and exists(first, second, int(c)) else None
    if c and not (len(c) == 2 or re.fullmatch(YEAR, c)):
        return None
    year = _year(c)
    readings: dict[Order, Day] = {"DMY": (year, second, first), "MDY": (year, first, second)}
    if conventions.order == "YMD" and len(c or "") < 4:
        readings["YMD"] = (_year(a), second, int(c)) if c else readings["MDY"]
    readings = {order: day for order, day in readings.items() if exists(*day)}
    if conventions.may_be_year_first and c and len(a) == len(c) == 2 and exists(_year(a), second, int(c)):
        likeliest = conventions.order if conventions.order in readings else next(iter(readings), None)
        return Date(start, end, *readings[likeliest], "ambiguous", likeliest) if likeliest else None
    if conventions.order in readings:
        return Date(start, end, *readings[conventions.order], None, conventions.order)
    if not readings:
        return None
    order, day = next(iter(readings.items()))
    date = Date(start, end, *day, None, order)
    if len(set(readings.values())) > 1:
        return replace(date, doubt="ambiguous")
    return replace(date, doubt="contradicts") if conventions.order and first != second else date


def _named(match: re.Match[str] | None, conventions: Conventions) -> Date | None:
    month = match and month_number(match["month"], conventions)
    if not match or not month:
        return None
    year, end = _year(match["year"] or match["short_year"]), match.end()
    if match["short_year"] and match.re is _DAY_FIRST:
        # In `02 Oct 03 Oct`, 03 starts the next date.
        word = _NEXT_WORD.match(match.string, end)
        if word and month_number(word[1], conventions):
            year, end = None, match.end("month")
    day = int(match["day"])
    return Date(match.start(), end, year, month, day) if exists(year, month, day) else None


def _year(figures: str | None) -> int | None:
    if not figures:
        return None
    figures = figures.replace(" ", "")
    return int(figures) if len(figures) == 4 else _FIRST_SHORT_YEAR + (int(figures) - _FIRST_SHORT_YEAR) % 100
