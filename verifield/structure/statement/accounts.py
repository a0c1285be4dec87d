"""Shares a document's entries, figures and details out among its accounts and periods."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from verifield.structure.statement.details import NUMBERS, Detail
from verifield.structure.statement.entries import Entry
from verifield.structure.statement.figures import BALANCES, Figure
from verifield.structure.statement.lines import Cell
from verifield.structure.statement.tables import DailyBalance

Item = Entry | Figure | Detail | DailyBalance


def place(item: Item) -> int:
    return item.index if isinstance(item, Entry) else item.line.index


def magnitude(cell: Cell | None) -> Decimal | None:
    return cell.money.magnitude if cell and cell.money else None


@dataclass(slots=True, eq=False)
class Account:
    """All that is printed of one account in one period."""

    entries: list[Entry] = field(default_factory=list)
    figures: list[Figure] = field(default_factory=list)
    details: list[Detail] = field(default_factory=list)
    daily: list[DailyBalance] = field(default_factory=list)
    first: dict[str, Figure | Detail] = field(default_factory=dict)
    """The first figure or detail of each kind."""
    last_row: Entry | None = None
    _numbers: dict[tuple[str, str], Detail] = field(default_factory=dict)

    def add(self, item: Item) -> None:
        if isinstance(item, Entry):
            self.entries.append(item)
            self.last_row = item if item.amount else self.last_row
        elif isinstance(item, DailyBalance):
            self.daily.append(item)
        elif isinstance(item, Figure):
            self.first.setdefault(item.kind, item)
            self.figures.append(item)
        else:
            self.first.setdefault(item.kind, item)
            self.details.append(item)
            if item.kind in NUMBERS:
                self._numbers.setdefault((item.kind, item.run.text), item)

    def items(self) -> list[Item]:
        return sorted([*self.details, *self.figures, *self.entries, *self.daily], key=place)

    def value(self, *kinds: str) -> Decimal | None:
        found = next((self.first[kind] for kind in kinds if kind in self.first), None)
        return magnitude(found.cell) if isinstance(found, Figure) else None

    def numbers(self) -> list[Detail]:
        """Each once, however many pages repeat it."""
        return list(self._numbers.values())


def share_out(items: Sequence[Item]) -> list[Account]:
    """Cuts wherever another account may begin, then mends the cuts that nothing bears out."""
    accounts: list[Account] = []
    for part in _cut(sorted(items, key=place)):
        earlier = _summary_of(part, accounts) or (accounts[-1] if accounts and _goes_on(accounts[-1], part) else None)
        if earlier is None:
            accounts.append(part)
            continue
        for item in part.items():
            earlier.add(item)
    kept = [account for account in accounts if account.last_row or _is_dormant(account)]
    if kept and kept[0] is not accounts[0]:
        # An overview of all accounts is none itself, but its letterhead is the first one's.
        whole = Account()
        for item in (*accounts[0].details, *kept[0].items()):
            whole.add(item)
        kept[0] = whole
    return kept or accounts[:1]


def _cut(items: Sequence[Item]) -> list[Account]:
    parts = [Account()]
    waiting: list[Item] = []
    for item in items:
        part = parts[-1]
        if _begins_another(part, item, waiting):
            following = Account()
            for each in waiting:
                (part if _stays(part, each, item) else following).add(each)
            parts.append(part := following)
            waiting = []
        if isinstance(item, Entry | DailyBalance) or not part.last_row:
            for each in (*waiting, item):
                part.add(each)
            waiting = []
        else:
            waiting.append(item)
    for each in waiting:
        parts[-1].add(each)
    return parts


def _begins_another(part: Account, item: Item, waiting: list[Item]) -> bool:
    if isinstance(item, Entry | DailyBalance) or not (part.last_row or {"opening", "closing"} <= part.first.keys()):
        return False
    if isinstance(item, Detail):
        known = part.first.get(item.kind)
        if item.kind in NUMBERS[:4]:
            return not any(map(item.is_same_number, part.numbers()))
        if item.period and item.kind in ("period", "range", "issued") and isinstance(known, Detail) and known.period:
            return known.period.last.iso != item.period.last.iso
        return False
    value, opening = magnitude(item.cell), part.value("opening", "brought")
    if item.kind == "opening" and opening is not None and value != opening:
        has_closed = any(isinstance(each, Figure) and each.kind == "closing" for each in waiting[-40:])
        return has_closed or item.column is None or not part.last_row or value != magnitude(part.last_row.balance)
    if item.kind == "brought" and part.last_row:
        # Within a page nothing is brought forward, unless another account starts.
        return item.column is not None and item.line.page_number == part.last_row.lines[-1].page_number
    return False


def _stays(part: Account, item: Item, trigger: Item) -> bool:
    """Of what stands between one account's last row and the sign of the next, whether it is the earlier one's."""
    assert not isinstance(item, Entry) and not isinstance(trigger, Entry)
    if item.line.page_number != trigger.line.page_number:
        return True
    if isinstance(item, Figure):
        closing = part.value("closing")
        is_new_page = part.last_row is not None and part.last_row.lines[-1].page_number != item.line.page_number
        return not (is_new_page and item.kind == "closing" and closing not in (None, magnitude(item.cell)))
    return False


def _goes_on(before: Account, part: Account) -> bool:
    """A second cardholder's number, or the main account's at the head of each page, starts no account."""
    if not before.last_row and not _is_dormant(before):
        return False
    if "opening" in part.first:
        return (
            before.value("opening") == part.value("opening") and before.value("closing") == part.value("closing") != 0
        )
    last = magnitude(before.last_row.balance) if before.last_row else None
    if "brought" in part.first:
        carried = [magnitude(figure.cell) for figure in before.figures[-20:] if figure.kind in BALANCES]
        return part.value("brought") in (last, *carried) and not _has_other_period(before, part)
    rows = [entry for entry in part.entries if entry.amount]
    if rows and last is not None and (balance := magnitude(rows[0].balance)) is not None:
        moves_on = magnitude(rows[0].amount) in (abs(balance - last), balance + last)
        return moves_on or ("closing" not in part.first and "balance" not in part.first and not part.numbers())
    return not rows or sum(figure.kind == "balance" and bool(figure.date) for figure in part.figures) < 2


def _has_other_period(one: Account, other: Account) -> bool:
    a, b = (each.first.get("period") or each.first.get("range") for each in (one, other))
    return (
        isinstance(a, Detail)
        and isinstance(b, Detail)
        and bool(a.period and b.period and a.period.last.iso != b.period.last.iso)
    )


def _summary_of(part: Account, accounts: list[Account]) -> Account | None:
    """Summaries of all accounts may come first, and the rows of each after them."""
    for account in accounts[-12:]:
        if account.last_row or not part.last_row or "opening" not in account.first:
            continue
        opening = part.value("opening", "brought")
        is_same = any(a.is_same_number(b) for a in account.numbers()[-1:] for b in part.numbers())
        # A summary may stand above the account's number.
        is_same |= account is accounts[-1] and not account.numbers() and opening is None
        if (is_same and opening is None) or (opening == account.value("opening") and (is_same or opening)):
            return account
    return None


def _is_dormant(account: Account) -> bool:
    """An account with no rows, whose balance didn't move."""
    opening = account.value("opening", "brought")
    return opening is not None and opening == account.value("closing", "carried") and bool(account.numbers())
