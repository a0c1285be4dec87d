"""An account's entries as transactions, each with its date."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from verifield.layout.text import Run
from verifield.structure.scans import is_scanned
from verifield.structure.statement.accounts import Account, magnitude
from verifield.structure.statement.days import centred_dates
from verifield.structure.statement.entries import Entry
from verifield.structure.statement.figures import Figure
from verifield.structure.statement.lines import Cell
from verifield.structure.statement.segments import Section


@dataclass(slots=True, eq=False)
class Posting:
    entry: Entry
    date: Cell | None
    """Its own, or the one printed above for the whole day."""
    is_sure: bool = True
    """False for a line with no date among lines that all have one."""
    details: Sequence[Run] = ()
    """Its description in a second listing."""
    reference: Run | None = None

    @property
    def day(self) -> str:
        return self.date.date.iso if self.date and self.date.date else ""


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
    is_lone = len(undated) == 1 and len(dated) > 5 and is_scanned(undated[0].lines[0].row)
    return 4 * repeats < len(undated) and not is_lone
