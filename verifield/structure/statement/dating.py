"""An account's period, and the years that it lends to rows printed without one."""

from dataclasses import dataclass, replace
from datetime import timedelta

from verifield.layout.text import Run
from verifield.structure.statement.details import Detail
from verifield.structure.statement.ledger import Ledger
from verifield.values import Date, Period

Dated = tuple[Date, Run]

_SAMPLE, _MOST_CANDIDATES = 50, 12
_GRACE, _A_QUARTER = timedelta(7), timedelta(100)


@dataclass(slots=True)
class Dating:
    start: Dated | None = None
    end: Dated | None = None
    issued: Dated | None = None
    lender: Period | None = None
    lender_runs: tuple[Run, ...] = ()
    has_sure_years: bool = True

    def give_year(self, date: Date) -> Date:
        return self.lender.give_year(date) if self.lender and not date.year else date

    def doubt(self, printed: Date) -> str | None:
        return None if printed.year or self.has_sure_years else "no_year"


def find_dating(ledger: Ledger, before: Dating) -> Dating:
    """Accounts on one statement share its dates, so `before` gives what this one lacks."""
    details = ledger.account.details
    step = max(len(ledger.postings) // _SAMPLE, 1)
    days = [posting.date.date for posting in ledger.postings[::step] if posting.date and posting.date.date]
    dating = Dating()
    if stated := _stated_period(details, days):
        dating.start, dating.end = _ends(stated)
    elif ledger.signs.opening and ledger.signs.closing:
        start, end = ledger.signs.opening.date, ledger.signs.closing.date
        if start and end and start[0].iso != end[0].iso:
            dating.start, dating.end = start, end
    if issued := next((detail for detail in details if detail.kind == "issued"), None):
        dating.issued = _ends(issued)[1]
    _choose_lender(dating, ledger, days)
    if not dating.lender:
        if not dating.start:
            return before
        dating.lender, dating.lender_runs = before.lender, before.lender_runs
    if dating.start and dating.end:
        dating.start = dating.give_year(dating.start[0]), dating.start[1]
        dating.end = dating.give_year(dating.end[0]), dating.end[1]
    return dating


def _stated_period(details: list[Detail], days: list[Date]) -> Detail | None:
    """A range that no label names is the period if most rows fall in it."""
    ranges = [detail for detail in details if detail.kind in ("period", "range")]
    ranges = sorted(ranges, key=lambda detail: detail.kind)[:_MOST_CANDIDATES]
    fitting = (d for d in ranges if d.period and 2 * sum(map(d.period.holds, days)) > len(days))
    return next(fitting, None) or next((detail for detail in ranges if detail.kind == "period"), None)


def _ends(detail: Detail) -> tuple[Dated, Dated]:
    assert detail.period is not None
    first, last = detail.period.first, detail.period.last
    return (first, detail.run.span(first.start, first.end)), (last, detail.run.span(last.start, last.end))


def _choose_lender(dating: Dating, ledger: Ledger, days: list[Date]) -> None:
    if dating.start and dating.end and dating.start[0].year and dating.end[0].year:
        dating.lender = Period(dating.start[0], dating.end[0])
        return
    months_named = [detail for detail in ledger.account.details if detail.kind == "month"][:_MOST_CANDIDATES]
    closing, opening = (end.date if end else None for end in (ledger.signs.closing, ledger.signs.opening))
    # No row is much later than its statement, or much earlier than its opening balance.
    for dated, months in ((closing, (-10, 0)), (dating.issued, (-10, 0)), (opening, (0, 10))):
        if dated and dated[0].year:
            dating.lender = Period(_months_later(dated[0], months[0]), _months_later(dated[0], months[1]))
            dating.lender_runs = (dated[1],)
            dating.has_sure_years = _fit_one_year(dating.lender, days) and not any(
                _lends_another_year(detail, dating.lender, days) for detail in months_named
            )
            return
    for detail in months_named:
        if detail.period and any(day.month == detail.period.first.month for day in days):
            dating.lender, dating.lender_runs = detail.period, (_ends(detail)[0][1],)
            return


def _fit_one_year(lender: Period, days: list[Date]) -> bool:
    """With no period printed, rows may go back further than a year. Then some fall in the future, or out of order."""
    lent = [dated for day in days if not day.year and (dated := lender.give_year(day).date)]
    if not lent or lender.last.date is None:
        return True
    is_in_order = sorted(lent) in (lent, lent[::-1])
    return max(lent) <= lender.last.date + _GRACE and (is_in_order or max(lent) - min(lent) <= _A_QUARTER)


def _lends_another_year(month: Detail, lender: Period, days: list[Date]) -> bool:
    """As `March 2024` does on a copy that was issued years later."""
    first = month.period.first if month.period else None
    own = [day for day in days if first and not day.year and day.month == first.month]
    return first is not None and 2 * len(own) > len(days) and lender.give_year(own[0]).year != first.year


def _months_later(date: Date, months: int) -> Date:
    year, month = divmod((date.year or 0) * 12 + date.month - 1 + months, 12)
    return replace(date, year=year, month=month + 1, day=min(date.day, 28)) if months else date
