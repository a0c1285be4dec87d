"""An account's entries as transactions, and the balances that are printed around and between them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import pairwise

from verifield.layout.text import Run
from verifield.structure.outcome import Term
from verifield.structure.statement.accounts import Account, magnitude
from verifield.structure.statement.days import centred_dates
from verifield.structure.statement.entries import Entry
from verifield.structure.statement.figures import BALANCES, Figure
from verifield.structure.statement.lines import Cell
from verifield.structure.statement.segments import Section
from verifield.values import Sign


@dataclass(slots=True, eq=False)
class Posting:
    entry: Entry
    date: Cell | None
    """Its own, or the one printed above for the whole day."""
    is_sure: bool = True
    """False for a line with no date among lines that all have one."""
    details: list[Run] = field(default_factory=list)
    """Its description in a second listing."""
    reference: Run | None = None

    @property
    def day(self) -> str:
        return self.date.date.iso if self.date and self.date.date else ""


@dataclass(slots=True)
class Balances:
    """Of each end, every figure that claims to be it, the likeliest first."""

    opening: list[Figure] = field(default_factory=list)
    closing: list[Figure] = field(default_factory=list)
    between: list[Figure] = field(default_factory=list)
    weak_closing: list[Figure] = field(default_factory=list)
    """Such as `Total due`: the closing balance only if nothing else is, and the rows lead to it."""
    goes_on: bool = False
    """Whether the last balance is carried to a page that isn't there."""


def term(cell: Cell, value: Decimal | None) -> Term:
    word = max(cell.run.words, key=lambda each: sum(map(str.isdigit, each.text)))
    printed = " ".join([each.text for each in cell.run.words if each.block is word.block])
    return Term(value or Decimal(0), printed, word.block.id)


def balance_value(cell: Cell, polarity: int, side: Sign | None = None) -> Decimal | None:
    """`polarity` is -1 where what the holder owes is printed as a positive number."""
    if cell.money is None or cell.money.magnitude is None:
        return None
    sign = cell.money.sign or side
    if sign in ("debit", "credit"):
        return cell.money.magnitude * (1 if sign == "credit" else -1)
    return cell.money.magnitude * (-polarity if sign in ("minus", "brackets") else polarity)


def list_postings(account: Account) -> tuple[list[Posting], list[Figure]]:
    """Also gives the balances that stand on a line of their own with no label."""
    merged, centred = _merges_dates(account.entries), centred_dates(account.entries)
    postings: list[Posting] = []
    bare: list[Figure] = []
    day: Cell | None = None
    section: Section | None = None
    for entry in account.entries:
        day = entry.date or (day if entry.section is section or entry.section.heading is None else None)
        section = entry.section
        if entry.amount and (entry.date or magnitude(entry.amount) != 0):
            is_sure = bool(entry.date) or merged
            postings.append(Posting(entry, centred.get(entry, day), is_sure, reference=entry.reference))
        elif entry.balance and not entry.amount:
            before = magnitude(postings[-1].entry.balance) if postings else None
            if entry.words and before not in (None, magnitude(entry.balance)):
                postings.append(Posting(entry, day))
            elif entry.date or postings:
                line = entry.lines[-1]
                date = (entry.date.date, entry.date.run) if entry.date and entry.date.date else None
                bare.append(Figure("bare", line, entry.balance, line.row, date=date, column="balance"))
    return postings, bare


def _merges_dates(entries: Sequence[Entry]) -> bool:
    """Whether a day's date is printed once. Then no two rows of a page show the same one."""
    dated = [entry for entry in entries if entry.date]
    repeats = sum(
        a.date.run.text == b.date.run.text and a.lines[0].page_number == b.lines[0].page_number
        for a, b in pairwise(dated)
        if a.date and b.date
    )
    undated = [entry for entry in entries if entry.date is None and entry.amount]
    # Among many dated rows of a scan, a lone row without a date has as likely lost it.
    is_lone = len(undated) == 1 and len(dated) > 5 and undated[0].lines[0].row.blocks[0].readings[0].by != "text_layer"
    return 4 * repeats < len(undated) and not is_lone


def sort_balances(figures: Sequence[Figure], postings: Sequence[Posting], newest_first: bool) -> Balances:
    first = postings[0].entry.index if postings else 0
    last = postings[-1].entry.index if postings else 0
    found = Balances()
    above: list[Figure] = []
    below: list[Figure] = []
    for figure in sorted(figures, key=lambda each: each.line.index):
        is_inside = first < figure.line.index < last
        if figure.kind not in (*BALANCES, "bare"):
            continue
        if is_inside and figure.column and figure.kind != "owed":
            found.between.append(figure)
        elif figure.kind in ("opening", "closing"):
            (found.opening if figure.kind == "opening" else found.closing).append(figure)
        elif figure.kind == "owed" or (figure.kind == "balance" and not figure.date and not figure.column):
            found.weak_closing.append(figure)
        elif not is_inside:
            (above if figure.line.index <= first else below).append(figure)
    _keep_page_summaries(found)
    _share_ends(found, above, below, newest_first)
    days = [posting.day[-5:] for posting in postings if posting.day][:: -1 if newest_first else 1]
    for figure in [] if found.opening or not days else found.weak_closing:
        # A balance as at the first day is no closing one.
        if figure.date and figure.date[0].iso[-5:] <= days[0] < days[-1] and figure in above:
            found.opening.append(figure)
            found.weak_closing.remove(figure)
            break
    return found


def _keep_page_summaries(found: Balances) -> None:
    """The summary may be printed again between the rows, in line with their columns."""
    kinds = Counter(figure.kind for figure in found.between)
    for figure in [each for each in found.between if each.kind in ("opening", "closing")]:
        end = found.opening if figure.kind == "opening" else found.closing
        if magnitude(end[0].cell) == magnitude(figure.cell) if end else kinds[figure.kind] == 1:
            end.append(figure)
            found.between.remove(figure)


def _share_ends(found: Balances, above: list[Figure], below: list[Figure], newest_first: bool) -> None:
    """Balances that are named by their place or their date."""
    dated = [figure for figure in above + below if figure.kind == "balance" and figure.date and not figure.column]
    days = sorted({figure.date[0].iso for figure in dated if figure.date})
    if any(day.startswith("-") for day in days):
        days = list(dict.fromkeys(figure.date[0].iso for figure in dated if figure.date))
    has_opening = bool(found.opening)
    for figure in above + below:
        is_early = (figure in above) != newest_first
        if figure in dated and figure.date:
            day = figure.date[0].iso
            if len(days) > 1 and day == days[0] and not has_opening:
                found.opening.append(figure)
            elif day == days[-1] or len(days) > 1:
                found.weak_closing.insert(0 if day == days[-1] else len(found.weak_closing), figure)
        elif figure.kind == "carried":
            found.closing.append(figure)
        elif not (figure in below and found.opening) if figure.kind == "brought" else figure.column and is_early:
            found.opening.append(figure)
        elif figure.column:
            found.between.append(figure)
            found.goes_on = figure.kind == "overleaf"
            if figure.kind == "balance":
                found.weak_closing.insert(0, figure)
    if not found.opening and len(days) == 1 and dated[0] in above and len(found.weak_closing) + len(found.closing) > 1:
        found.opening.append(dated[0])
        found.weak_closing.remove(dated[0])
