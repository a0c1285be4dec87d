"""Finds the sections that list the same transactions a second time, as by type after by date."""

from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from verifield.structure.statement.accounts import magnitude
from verifield.structure.statement.postings import Posting
from verifield.structure.statement.segments import Section

_SIDES = {"credit": "credit", "debit": "debit", "charges": "debit"}


@dataclass(slots=True)
class Repeats:
    sections: set[Section] = field(default_factory=set)
    pairs: list[tuple[Posting, Posting]] = field(default_factory=list)
    """A row and its second listing."""
    unmatched: list[Posting] = field(default_factory=list)


def find_repeats(postings: Sequence[Posting]) -> Repeats:
    sections: dict[Section, list[Posting]] = defaultdict(list)
    for posting in postings:
        sections[posting.entry.section].append(posting)
    repeats = Repeats()
    known: dict[tuple[str, Decimal | None], deque[Posting]] = defaultdict(deque)
    # The listing with running balances is the main one, wherever it stands.
    ranked = sorted(sections.values(), key=lambda rows: (not _has_balances(rows), bool(_side(rows[0]))))
    has_running = bool(ranked) and _has_balances(ranked[0])
    for section in ranked:
        rows = [row for row in section if not row.entry.is_foreign] or section
        twins = [row for row in rows if _twin(known, row)]
        is_by_type = has_running and rows[0].entry.section.kind in (*_SIDES, "payments")
        if _has_balances(rows) or not (2 * len(twins) > len(rows) or is_by_type):
            for row in section:
                known[_key(row)].append(row)
            continue
        repeats.sections.add(rows[0].entry.section)
        for row in rows:
            if twin := _twin(known, row):
                known[_key(row)].remove(twin)
                repeats.pairs.append((twin, row))
            else:
                repeats.unmatched.append(row)
    _pair_misread(repeats, known)
    return repeats


def _has_balances(rows: list[Posting]) -> bool:
    return any(row.entry.balance for row in rows)


def _key(posting: Posting) -> tuple[str, Decimal | None]:
    return posting.day[-5:], magnitude(posting.entry.amount)


def _side(posting: Posting) -> str | None:
    return _SIDES.get(posting.entry.column) or _SIDES.get(posting.entry.section.kind or "")


def _twin(known: dict[tuple[str, Decimal | None], deque[Posting]], row: Posting) -> Posting | None:
    side = _side(row)
    return next((other for other in known.get(_key(row), ()) if not side or _side(other) in (None, side)), None)


def _pair_misread(repeats: Repeats, known: dict[tuple[str, Decimal | None], deque[Posting]]) -> None:
    """A day with one row left over in each listing has the same row in both, and one of its amounts is wrong."""
    left: dict[str, list[Posting]] = defaultdict(list)
    for (day, _), rows in known.items():
        left[day] += rows
    unmatched, repeats.unmatched = repeats.unmatched, []
    for row in unmatched:
        rivals = left[row.day[-5:]]
        if len(rivals) == 1 and _side(rivals[0]) in (None, _side(row)):
            repeats.pairs.append((rivals.pop(), row))
        else:
            repeats.unmatched.append(row)
