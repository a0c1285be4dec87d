"""Dates that aren't simply printed on their row: a day with no month, and a date centred beside several rows."""

import datetime
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from verifield.structure.statement.entries import Entry
from verifield.structure.statement.headers import DATE_ROLES, Title, read_header
from verifield.structure.statement.lines import Cell, Line
from verifield.values import Conventions, Date, Period, find_periods

_DAY = re.compile(r"(0?[1-9]|[12]\d|3[01])\.?")
_LONGEST_PERIOD = 62
_OFF_CENTRE = 0.3
"""In heights of a line."""


def date_bare_days(lines: Sequence[Line], conventions: Conventions) -> None:
    """Under the title of a column of dates, a number up to 31 is that day of the period that is printed above."""
    if sum(_DAY.fullmatch(line.cells[0].run.text) is not None and bool(line.amounts) for line in lines) < 2:
        return
    period: Period | None = None
    title: Title | None = None
    titled_page = 0
    for line in lines:
        cell = line.cells[0]
        is_under = title is not None and title.overlap(cell.run.x - line.unit, cell.run.right) > 0
        if header := read_header(lines, line.index):
            title = header.titles[0] if header.titles[0].role in DATE_ROLES else None
            titled_page = line.page_number
        elif is_under and cell.date and line.amounts:
            title = None
        elif is_under and period and len(line.cells) > 1 and (day := _DAY.fullmatch(cell.run.text)):
            line.cells[0] = Cell(cell.run, "date", _day_of(period, int(day[1]), len(day[0])))
        elif not line.amounts:
            # A description may name a period too, so each page's is the one above its titles.
            found = find_periods(line.row.text, conventions) if line.page_number != titled_page else []
            period = next((each for each in found if not each.is_month or not period or period.is_month), period)


def _day_of(period: Period, day: int, length: int) -> Date | None:
    first, last = period.first.date, period.last.date
    if first is None or last is None or (last - first).days > _LONGEST_PERIOD:
        return None
    days = (first + datetime.timedelta(count) for count in range((last - first).days + 1))
    fits = [each for each in days if each.day == day]
    doubt = "ambiguous" if len(fits) > 1 else period.first.doubt or period.last.doubt
    return Date(0, length, fits[0].year, fits[0].month, day, doubt) if fits else None


def centred_dates(entries: Sequence[Entry]) -> dict[Entry, Cell]:
    """The rows' dates, if each is centred beside its day's rows. Where it may as well head them, they are in doubt."""
    rows = [entry for entry in entries if entry.amount]
    if all(entry.date for entry in rows):
        return {}
    pages = [list(own) for _, own in groupby(rows, key=lambda entry: entry.lines[0].page_number)]
    centred = [_centred(page) for page in pages]
    found = {entry: cell for page in centred for entry, cell in page.items()}
    sharing = Counter(found.values())
    # A date that heads its rows never comes after the first, or has a line to itself in their midst.
    is_proven = (rows[0] in found and rows[0].date is None) or any(
        entry.date and sharing[entry.date] > 1 and len(_own_lines(entry)) < len(entry.lines) for entry in found
    )
    if not is_proven and not all(centred):
        return {}
    dates, above = {}, None
    for entry in rows:
        above = entry.date or above
        if is_proven and entry in found:
            dates[entry] = found[entry]
        elif above and above.date and (not entry.date if is_proven else found[entry] is not above):
            dates[entry] = replace(above, date=replace(above.date, doubt="ambiguous"))
    return dates


def _own_lines(entry: Entry) -> list[Line]:
    return [line for line in entry.lines if line.cells != [entry.date]] or entry.lines


def _centred(rows: list[Entry]) -> dict[Entry, Cell]:
    """Empty unless the rows fall into stretches that each have a date at their middle, and no other."""
    dates = [entry.date for entry in rows if entry.date]
    found: dict[Entry, Cell] = {}
    for date in dates:
        start = end = len(found)
        if start == len(rows):
            return {}
        top = _own_lines(rows[start])[0]
        bottom, slack = 2 * date.run.center[1] - top.row.center[1], 2 * _OFF_CENTRE * top.unit
        while end < len(rows) - 1 and _own_lines(rows[end])[-1].row.center[1] < bottom - slack:
            end += 1
        if abs(_own_lines(rows[end])[-1].row.center[1] - bottom) > slack:
            return {}
        found |= dict.fromkeys(rows[start : end + 1], date)
    return found if len(found) == len(rows) else {}
