"""A statement's checks. They hold `data` against the page, whoever arranged it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from verifield.structure.checks import check_faults, check_sums
from verifield.structure.context import Context
from verifield.structure.kind import Kind
from verifield.structure.outcome import Structured, Sum, Term
from verifield.structure.statement.accounts import magnitude
from verifield.structure.statement.balances import Move, best_steps, steps
from verifield.structure.statement.ends import balance_value
from verifield.structure.statement.figures import Figure
from verifield.structure.statement.ledger import Ledger
from verifield.structure.statement.model import Statement
from verifield.structure.statement.row_checks import check_dates, check_references
from verifield.structure.statement.survey import Survey, survey
from verifield.structure.statement.totals import side_sums, table_sums
from verifield.structure.terms import cited_term, term

_CLAIMS = {
    "running_balance": "Each printed balance follows from the one before",
    "opening_to_closing": "The opening balance plus the transactions equals the closing balance",
    "printed_totals": "The printed totals equal their transactions",
    "printed_twice": "What is printed twice is the same both times",
}
_REQUIRED = {
    "accountNumber": "account number",
    "openingBalance": "opening balance",
    "closingBalance": "closing balance",
}
_SETTLED_BY_SUMS = frozenset({"ambiguous", "contradicts", "loose_sign", "stray_mark"})
"""Doubts about how to read what is printed. Doubts about what is printed stay."""


@dataclass(slots=True)
class _Terms:
    """An account's printed values."""

    opening: Term | None
    closing: Term | None
    moves: list[Move] = field(default_factory=list)
    places: list[int] = field(default_factory=list)
    """The index of each move's line."""

    @property
    def amounts(self) -> list[Term]:
        return [move.amount for move in self.moves if move.amount]


def check(context: Context, structured: Structured) -> None:
    check_against(context, structured, survey(context))


def check_against(context: Context, structured: Structured, found: Survey) -> None:
    accounts: list[dict[str, Any]] = structured.data.get("accounts") or []
    rows: list[dict[str, Any]] = structured.data.get("transactions") or []
    doubted: list[tuple[str, str]] = []

    def printed(pointer: str, value: str | None) -> Term | None:
        citation = structured.citations.get(pointer)
        if (own := cited_term(context, citation, value)) and citation and citation.reasons:
            doubted.append((own.block_id, pointer))
        return own

    terms = [
        _Terms(
            printed(f"/accounts/{number}/openingBalance", account.get("openingBalance")),
            printed(f"/accounts/{number}/closingBalance", account.get("closingBalance")),
        )
        for number, account in enumerate(accounts)
    ]
    section_of = {line.index: entry.section for entry in found.tables.entries for line in entry.lines}
    sections: list[object] = []
    moves = []
    for index, row in enumerate(rows):
        amount, balance = (printed(f"/transactions/{index}/{key}", row.get(key)) for key in ("amount", "balance"))
        moves.append(Move(amount, balance, row.get("postingDate") or row.get("date") or ""))
    line_of = _lines_of(found, (anchor.block_id for move in moves if (anchor := move.amount or move.balance)))
    for row, move in zip(rows, moves, strict=True):
        number, anchor = row.get("account") or 0, move.amount or move.balance
        sections.append(section_of.get(line_of[anchor.block_id]) if anchor else None)
        if 0 <= number < len(terms) and anchor:
            terms[number].moves.append(move)
            terms[number].places.append(line_of[anchor.block_id])
        else:
            structured.doubts.append("A transaction has no account, or no amount that is printed.")
    del section_of, line_of  # this is where a long statement takes most memory

    ledgers: list[Ledger | None] = [*found.ledgers] if len(found.ledgers) == len(terms) else [None] * len(terms)
    for own, ledger in zip(terms, ledgers, strict=True):
        sums = list(_sums(own, ledger))
        structured.sums += sums
        if own.moves and not (own.opening and own.closing) and not _totals_cover(sums, own):
            structured.doubts.append("No sum covers all of an account's transactions.")
    structured.checks += [check_sums(name, structured.sums, claim) for name, claim in _CLAIMS.items()]
    structured.checks += [check_dates(context, structured, sections), check_references(structured)]
    unused = list(_unused(found, {amount.block_id for own in terms for amount in own.amounts}))
    passed, failed = (
        "Every line that looks like a transaction is one.",
        "Lines that look like transactions, but aren't listed: {count}.",
    )
    structured.checks.append(check_faults("unused_rows", unused, passed, failed))
    structured.doubts += _missing(accounts, rows, found)
    _lift_settled_doubts(structured, doubted)


def _lines_of(found: Survey, block_ids: Iterable[str]) -> dict[str, int]:
    line_of = dict.fromkeys(block_ids, 0)
    for line in found.lines:
        line_of.update((word.block.id, line.index) for word in line.row.words if word.block.id in line_of)
    return line_of


def _sums(own: _Terms, ledger: Ledger | None) -> Iterator[Sum]:
    moves = own.moves
    if ledger and ledger.balances.between:
        between = [(f.line.index, Move(None, _balance(f, ledger))) for f in ledger.balances.between]
        moves = [move for _, move in sorted([*zip(own.places, moves, strict=True), *between], key=lambda pair: pair[0])]
    yield from best_steps(own.opening, moves, own.closing)[0]
    if own.opening and own.closing:
        yield Sum("opening_to_closing", (own.opening, *own.amounts, -own.closing))
    if ledger is None:
        return
    yield from _daily_steps(own, ledger)
    yield from side_sums(ledger, own.amounts)
    yield from table_sums(ledger)
    for end, figures in ((own.opening, ledger.balances.opening), (own.closing, ledger.balances.closing)):
        for figure in figures if end else ():
            again = _balance(figure, ledger)
            # A payment slip or a summary may leave out the sign.
            if end and not (figure.cell.money and figure.cell.money.sign) and again.value == -end.value:
                again = -again
            if end and again.block_id != end.block_id:
                yield Sum("printed_twice", (end, -again))
    for figure in ledger.balances.weak_closing:
        if own.closing and magnitude(figure.cell) == abs(own.closing.value):
            again = term(figure.cell.run, -own.closing.value)
            if again.block_id != own.closing.block_id:
                yield Sum("printed_twice", (own.closing, again))
    for row, repeated in ledger.repeats.pairs:
        first, second = row.entry.amount, repeated.entry.amount
        if first and second:
            yield Sum("printed_twice", (term(first.run, magnitude(first)), -term(second.run, magnitude(second))))


def _balance(figure: Figure, ledger: Ledger) -> Term:
    return term(figure.cell.run, ledger.signs.balance(figure))


def _daily_steps(own: _Terms, ledger: Ledger) -> list[Sum]:
    """A table of each day's last balance."""
    days: dict[str, list[Move]] = defaultdict(list)
    if not ledger.account.daily:
        return []
    for move in own.moves:
        days[move.date].append(Move(move.amount, None))
    known = {day[-5:]: day for day in days}
    for daily in ledger.account.daily:
        day = known.get(daily.date.date.iso[-5:]) if daily.date.date else None
        if day:
            balance = balance_value(daily.amount, ledger.signs.habit.polarity)
            days[day].append(Move(None, term(daily.amount.run, balance)))
    # Days without a year run from December into January.
    has_new_year = {"--12", "--01"} <= {day[:4] for day in days}
    in_order = sorted(days, key=lambda day: (has_new_year and day < "--07", day))
    return steps("running_balance", own.opening, [move for day in in_order for move in days[day]], own.closing)


def _totals_cover(sums: list[Sum], own: _Terms) -> bool:
    """With no opening balance printed, the totals of debits and of credits may cover the rows between them."""
    covered = {term.block_id for each in sums if each.check == "printed_totals" and each.holds for term in each.terms}
    return all(amount.block_id in covered for amount in own.amounts)


def _unused(found: Survey, cited: set[str]) -> Iterator[list[str]]:
    yield from (line.row.block_ids for line in found.tables.strays if cited.isdisjoint(line.row.block_ids))
    for ledger in found.ledgers:
        for posting in (*ledger.postings, *ledger.unused):
            amount = posting.entry.amount
            if amount and cited.isdisjoint(amount.run.block_ids):
                yield [block_id for line in posting.entry.lines for block_id in line.row.block_ids]


def _missing(accounts: list[dict[str, Any]], rows: list[dict[str, Any]], found: Survey) -> Iterator[str]:
    if not rows:
        yield "The statement has no transactions."
    for key, name in _REQUIRED.items():
        if not accounts or any(account.get(key) is None for account in accounts):
            yield f"The {name} wasn't found."
    for key in ("date", "amount"):
        if count := sum(row.get(key) is None for row in rows):
            yield f"{count} of the transactions {'have' if count > 1 else 'has'} no {key}."
    if any(ledger.balances.goes_on and not ledger.balances.closing for ledger in found.ledgers):
        yield "The last balance is carried forward to a page that isn't there."


def _lift_settled_doubts(structured: Structured, doubted: list[tuple[str, str]]) -> None:
    """`31,60` among points is 31.60 once the sums that it is in hold, and values that aren't in doubt are in them."""
    doubted_ids = {block_id for block_id, _ in doubted}
    confirmed, refuted = set(), set()
    for each in structured.sums if doubted else ():
        ids = {term.block_id for term in each.terms}
        if not each.holds:
            refuted |= ids
        elif ids - doubted_ids:
            confirmed |= ids
    for block_id, pointer in doubted:
        if block_id in confirmed and block_id not in refuted:
            reasons = structured.citations[pointer].reasons
            structured.give_reasons(pointer, (reason for reason in reasons if reason not in _SETTLED_BY_SUMS))


KIND = Kind(Statement, check)
