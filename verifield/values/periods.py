"""Ranges of dates, and the years that they lend to dates printed without one."""

import calendar
import datetime
import re
from dataclasses import dataclass, replace

from verifield.values.conventions import UNSETTLED, Conventions
from verifield.values.dates import MONTH, ORDINAL, YEAR, Date, exists, find_dates, has_digit, month_number
from verifield.values.marks import DASHES

_TO = (
    rf"\s{{0,3}}(?:[{DASHES}~]{{1,2}}|to|through|thru|until|till|bis(?: zum| einschl\.)?|(?:jusqu['’])?au|al?"
    r"|hasta(?: el)?|t/m|tot(?: en met)?)(?: ?:)?\s{0,3}"
)
_JOINS_DATES = re.compile(rf"[.,]?{_TO}", re.IGNORECASE)
_BARE_DAY_BEFORE = re.compile(
    rf"(?<![\w.,:/#])(?<!\b\d\. )(?<!\b\d\d\. )(?P<day>\d\d?)(?:{ORDINAL}|\.)?{_TO}\Z", re.IGNORECASE
)
_BARE_DAY_AFTER = re.compile(rf"{_TO}(?P<day>\d\d?){ORDINAL}?(?:,?\s?(?P<year>{YEAR}))?(?![.,:/]?\d|\w)", re.IGNORECASE)
_MONTH_AND_YEAR = re.compile(rf"\b(?P<month>{MONTH})\.?,?\s{{1,3}}(?:del? )?(?P<year>{YEAR})(?![.,:/-]?\d)")
_LONGEST_LEAD = 24
_HALF_A_YEAR = 183


@dataclass(frozen=True, slots=True)
class Period:
    """Both ends have a year or neither has. `Period(day, day)` lends its year to the dates around one day."""

    first: Date
    last: Date
    is_month: bool = False
    """Only a month and a year were printed, as in `July 2025`, which may name a statement without bounding it."""

    def holds(self, date: Date) -> bool:
        if self.first.date and self.last.date:
            day = self.give_year(date).date
            return day is not None and self.first.date <= day <= self.last.date
        first, last, place = _place(self.first), _place(self.last), _place(date)
        return first <= place <= last if first <= last else not last < place < first

    def give_year(self, date: Date) -> Date:
        """A yearless date in the year that puts it in this period, or nearest to it. Any other date is unchanged."""
        first, last = self.first.date, self.last.date
        if date.year or first is None or last is None:
            return date
        # A period that reaches a third year holds every day twice, so later years add nothing.
        days = [
            datetime.date(year, date.month, date.day)
            for year in range(first.year - 1, min(last.year, first.year + 2) + 2)
            if exists(year, date.month, date.day)
        ]
        gaps = sorted((max((first - day).days, (day - last).days, 0), day.year) for day in days)
        if not gaps or gaps[0][0] > _HALF_A_YEAR:
            return replace(date, doubt="contradicts")
        is_tied = len(gaps) > 1 and gaps[0][0] == gaps[1][0]
        doubt = date.doubt or self.first.doubt or self.last.doubt or ("ambiguous" if is_tied else None)
        return replace(date, year=gaps[0][1], doubt=doubt)


def find_periods(text: str, conventions: Conventions = UNSETTLED) -> list[Period]:
    """Ranges such as `15 Dec to 14 Jan 2026`, `March 1-31, 2026` and `du 1er au 31 mars`, and then whole months."""
    if not has_digit(text):
        return []
    dates = find_dates(text, conventions)
    periods, floor = [], 0
    for date, following in zip(dates, [*dates[1:], None], strict=False):
        if date.start < floor:
            continue
        period = _range_at(text, floor, date, following)
        floor = period.last.end if period else date.end
        if period:
            periods.append(period)
    dated = {date.end for date in dates}
    for match in _MONTH_AND_YEAR.finditer(text):
        if match.end() not in dated and (month := month_number(match["month"], conventions)):
            first = Date(*match.span(), int(match["year"]), month, 1)
            last = replace(first, day=calendar.monthrange(int(match["year"]), month)[1])
            periods.append(Period(first, last, is_month=True))
    return periods


def _place(date: Date) -> tuple[int, int]:
    return date.month, date.day


def _range_at(text: str, floor: int, date: Date, following: Date | None) -> Period | None:
    if following and _JOINS_DATES.fullmatch(text, date.end, following.start):
        return _between(date, following)
    if lead := _BARE_DAY_BEFORE.search(text, max(date.start - _LONGEST_LEAD, floor), date.start):
        return _between(replace(date, start=lead.start(), end=lead.end("day"), day=int(lead["day"])), date)
    if text[date.start].isalpha() and not date.year and (tail := _BARE_DAY_AFTER.match(text, date.end)):
        year = int(tail["year"]) if tail["year"] else None
        return _between(date, Date(tail.start("day"), tail.end(), year, date.month, int(tail["day"])))
    return None


def _between(first: Date, last: Date) -> Period | None:
    crosses_new_year = _place(first) > _place(last)
    if last.year and not first.year:
        first = replace(first, year=last.year - crosses_new_year)
    elif first.year and not last.year:
        last = replace(last, year=first.year + crosses_new_year)
    if not (exists(first.year, *_place(first)) and exists(last.year, *_place(last))):
        return None
    return None if first.date and last.date and first.date > last.date else Period(first, last)
