"""Gathers a segment's lines into entries: one transaction each, with all its lines."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from verifield.layout.text import Run
from verifield.structure.statement.lines import Cell, Line
from verifield.structure.statement.parts import Parts
from verifield.structure.statement.segments import Section

_NEAR, _FAR = 2.1, 4.5
"""In heights of a line: the most from a description's line to its next, and from a row to an undated one."""


@dataclass(slots=True, eq=False)
class Entry:
    section: Section
    lines: list[Line]
    date: Cell | None = None
    """Its own. One that can't be read has no `date` in turn."""
    other_dates: dict[str, Cell] = field(default_factory=dict)
    amount: Cell | None = None
    column: str = "amount"
    balance: Cell | None = None
    words: list[Run] = field(default_factory=list)
    reference: Run | None = None
    is_foreign: bool = False
    """Whether it has no date, and words in the column of dates, like a line of a box under the table."""

    @property
    def index(self) -> int:
        return self.lines[0].index


def gather(parts: Sequence[Parts | None], section: Section, before: Entry | None) -> list[Entry]:
    """None stands for a line that breaks the flow, such as a total. `before` ended the previous page."""
    amount_first, date_last = _has_amounts_first(parts), _has_dates_last(parts)
    entries: list[Entry] = []
    current = before if before and before.amount is None else None
    loose: list[Parts] = []
    for part in parts:
        if part is None or (part.is_foreign and not part.values):
            _share(loose, current, None, amount_first)
            current, loose = current if current and current.amount is None else None, []
            continue
        if not (part.date or part.values or part.balance):
            loose.append(part)
            continue
        if current and _continues(current, part, loose, date_last):
            for each in loose:
                _add(current, each)
        else:
            entry = Entry(section, [])
            if before and not entries and part.date:
                _finish_over_page(before, loose, part)
            _share(loose, current, (entry, part), amount_first)
            entries.append(current := entry)
        loose = []
        for role, cell in part.values[:-1]:
            # A debit and a credit on one line are two transactions.
            _add(current, replace(part, values=[(role, cell)], balance=None))
            entries.append(current := Entry(section, []))
        _add(current, part)
    _share(loose, current, None, amount_first)
    return _without_bare_dates(entries)


def _has_amounts_first(parts: Sequence[Parts | None]) -> bool:
    """Whether an amount stands on its description's first line. If it is on the last, no day ends in mere words."""
    dated = [part for part in parts if part and part.date]
    if 2 * sum(bool(part.values) for part in dated) < len(dated):
        return False
    own = [part for part in parts if part and not part.is_foreign and (part.words or part.values)]
    after_words = [b for a, b in pairwise([*own, None]) if a and not (a.date or a.values or a.balance)]
    ends_day = any(part is None or part.date for part in after_words)
    return ends_day or not any(part and part.values and part.words for part in after_words)


def _has_dates_last(parts: Sequence[Parts | None]) -> bool:
    """Whether each amount has its date on a line under it."""
    turns = [(bool(part.values), bool(part.date)) for part in parts if part and (part.values or part.date)]
    return len(turns) > 2 and turns == [(True, False), (False, True)] * (len(turns) // 2)


def _continues(entry: Entry, part: Parts, loose: list[Parts], date_last: bool) -> bool:
    above = loose[-1].line if loose else entry.lines[-1]
    if part.line.page_number == above.page_number and part.line.gap_below(above) > _FAR:
        return False
    if part.date:
        # In a cell of several lines, the date may stand lower than the amount.
        return entry.date is None and not part.values and (date_last or part.line.gap_below(above) < 0.8)
    if part.values:
        return entry.amount is None
    return entry.balance is None


def _add(entry: Entry, part: Parts) -> None:
    entry.lines.append(part.line)
    entry.date = entry.date or part.date
    entry.other_dates = part.other_dates | entry.other_dates
    if part.values:
        entry.column, entry.amount = part.values[-1]
        entry.is_foreign = part.is_foreign and not entry.date
    entry.balance = part.balance or entry.balance
    entry.reference = entry.reference or part.reference
    entry.words += (
        part.words if entry.reference is part.reference or not part.reference else [*part.words, part.reference]
    )


def _share(loose: list[Parts], above: Entry | None, below: tuple[Entry, Parts] | None, amount_first: bool) -> None:
    """Lines of words go to the entry above or the one below. They are parted at the widest gap, if one stands out."""
    if not loose:
        return
    lines = [*(above.lines[-1:] if above else []), *(part.line for part in loose), *([below[1].line] if below else [])]
    gaps = [b.gap_below(a) if a.page_number == b.page_number else _FAR for a, b in pairwise(lines)]
    gaps = [*([] if above else [_FAR]), *gaps, *([] if below else [_FAR])]
    cut = len(loose) if amount_first or not below or below[1].date else 0
    widest = max(range(len(gaps)), key=gaps.__getitem__)
    if gaps[widest] > 1.15 * gaps[cut]:
        cut = widest
    for part, gap in zip(loose[:cut], gaps, strict=False):
        if above is None or gap > _NEAR:
            break
        _add(above, part)
    if below:
        # Words above a dated line are its own only in a cell that is centred on it, and so stand close.
        start, reach = len(loose), 1.3 if below[1].date else _NEAR
        while start > cut and gaps[start] <= reach:
            start -= 1
        for part in loose[start:]:
            _add(below[0], part)


def _finish_over_page(entry: Entry, loose: list[Parts], first: Parts) -> None:
    """The lines of words that a page's table opens with end the previous page's last description."""
    if not first.words:
        return
    start, below = len(loose), first.line
    while start and below.gap_below(loose[start - 1].line) <= _NEAR + 0.5:
        part = loose[start - 1]
        if not part.words or abs(part.words[0].x - first.words[0].x) > part.line.unit:
            break
        start, below = start - 1, part.line
    if start < len(loose) and first.line.gap_below(loose[-1].line) > 1.3:
        for part in loose[start:]:
            entry.words += part.words
        del loose[start:]


def _without_bare_dates(entries: list[Entry]) -> list[Entry]:
    """A dated line with no amount, right under a row, is that row's second line, with its value date."""
    kept: list[Entry] = []
    for entry in entries:
        above = kept[-1] if kept else None
        is_bare = entry.amount is None and entry.balance is None and entry is not entries[-1]
        if is_bare and above and above.amount and entry.date and entry.lines[0].gap_below(above.lines[-1]) < 1.4:
            above.other_dates.setdefault("value_date", entry.date)
            above.words += entry.words
            above.lines += entry.lines
        else:
            kept.append(entry)
    return kept
