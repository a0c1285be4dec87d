"""Writes what the rules found as a statement's `data`, with its citations."""

from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise

from verifield.layout.text import Run
from verifield.structure.builder import Builder, cite
from verifield.structure.context import Context
from verifield.structure.outcome import Structured
from verifield.structure.pointers import Path, pointer
from verifield.structure.scans import is_scanned
from verifield.structure.statement.checks import check_against
from verifield.structure.statement.dating import Dating, find_dating
from verifield.structure.statement.ends import balance_value
from verifield.structure.statement.identity import identify
from verifield.structure.statement.ledger import Ledger
from verifield.structure.statement.lines import Cell
from verifield.structure.statement.model import Account
from verifield.structure.statement.postings import Posting
from verifield.structure.statement.survey import Survey

_ACCOUNT_KEYS = [field.alias or name for name, field in Account.model_fields.items()]
_OTHER_DATES = {"posting_date": "postingDate", "value_date": "valueDate"}


def read(context: Context, found: Survey) -> Structured:
    builder = Builder({"accounts": [], "transactions": []})
    structured = Structured("bank-statement", builder.data, builder.citations, table_areas=list(found.tables.areas))
    dating = Dating()
    for number, ledger in enumerate(found.ledgers):
        builder.put(("accounts", number), dict.fromkeys(_ACCOUNT_KEYS))
        dating = find_dating(ledger, dating)
        identify(builder, number, found, context)
        for key, dated in (("periodStart", dating.start), ("periodEnd", dating.end), ("statementDate", dating.issued)):
            if dated:
                builder.set(("accounts", number, key), *dated)
        writer = _Writer(builder, number, ledger, dating)
        writer.ends()
        for posting in ledger.postings:
            writer.transaction(posting)
        structured.doubts += ledger.signs.doubts
    check_against(context, structured, found)
    return structured


class _Writer:
    def __init__(self, builder: Builder, number: int, ledger: Ledger, dating: Dating) -> None:
        self.builder, self.number, self.ledger, self.dating = builder, number, ledger, dating
        cells = [posting.entry.amount for posting in ledger.postings]
        places = Counter(_places(cell) for cell in cells if cell)
        self.places = places.most_common(1)[0][0] if places else None

    def ends(self) -> None:
        signs, path = self.ledger.signs, ("accounts", self.number)
        for key, figure in (("openingBalance", signs.opening), ("closingBalance", signs.closing)):
            if figure:
                self._money((*path, key), figure.cell, signs.balance(figure))
        in_time = self.ledger.postings[::-1] if self.ledger.newest_first else self.ledger.postings
        if signs.opening is None and (sources := _up_to_a_balance(in_time)):
            last = sources[-1].entry.balance
            balance = balance_value(last, signs.habit.polarity) if last else None
            if last and balance is not None:
                opening = balance - sum((signs.amount(posting) or 0 for posting in sources), Decimal(0))
                runs = [*(p.entry.amount.run for p in sources if p.entry.amount), last.run]
                self.builder.set((*path, "openingBalance"), opening, runs, origin="computed")
        if signs.closing is None and in_time and (last := in_time[-1].entry.balance):
            self._money((*path, "closingBalance"), last, balance_value(last, signs.habit.polarity))
            self.builder.citations[pointer((*path, "closingBalance"))].origin = "inferred"

    def transaction(self, posting: Posting) -> None:
        builder, entry, signs = self.builder, posting.entry, self.ledger.signs
        path = ("transactions", len(builder.data["transactions"]))
        builder.put(path, {"account": self.number, "date": None, "description": None, "amount": None, "balance": None})
        self._date((*path, "date"), posting)
        for role, cell in entry.other_dates.items():
            if cell.date and role in _OTHER_DATES:
                date = self.dating.give_year(cell.date)
                builder.set((*path, _OTHER_DATES[role]), date, cell.run, self.dating.doubt(cell.date))
        if words := _description(entry.words, posting.details):
            builder.set((*path, "description"), _as_printed(words), words)
        if posting.reference:
            builder.set((*path, "reference"), posting.reference.text, posting.reference)
        if entry.amount:
            self._money((*path, "amount"), entry.amount, signs.amount(posting))
        if entry.balance:
            self._money((*path, "balance"), entry.balance, balance_value(entry.balance, signs.habit.polarity))

    def _date(self, path: Path, posting: Posting) -> None:
        cell, end = posting.date, self.dating.end or self.dating.issued
        if self.ledger.is_card and not posting.entry.date and posting.entry.section.kind == "charges" and end:
            # Interest is charged as the period closes, and often printed with no date.
            self.builder.set(path, *end, origin="inferred")
        elif cell and cell.date:
            doubt = None if posting.is_sure else "no_date"
            date = self.dating.give_year(cell.date)
            self.builder.set(path, date, cell.run, doubt, self.dating.doubt(cell.date))
            if date.year != cell.date.year:
                self.builder.citations[pointer(path)].block_ids += [
                    i for r in self.dating.lender_runs for i in r.block_ids
                ]
        elif cell:
            self.builder.citations[pointer(path)] = cite(cell.run, ["unreadable"])

    def _money(self, path: Path, cell: Cell, value: Decimal | None) -> None:
        doubt = cell.money.doubt if cell.money else None
        if value is None:
            self.builder.citations[pointer(path)] = cite(cell.run, [doubt])
            return
        if self.places == 2 and _places(cell) != 2 and is_scanned(cell.run):
            doubt = "misshapen"
        self.builder.set(path, value, cell.run, doubt)


def _places(cell: Cell) -> int | None:
    exponent = cell.money.magnitude.as_tuple().exponent if cell.money and cell.money.magnitude is not None else None
    return -exponent if isinstance(exponent, int) else None


def _up_to_a_balance(postings: Sequence[Posting]) -> Sequence[Posting]:
    end = next((index for index, posting in enumerate(postings) if posting.entry.balance), -1)
    return postings[: end + 1]


def _as_printed(runs: list[Run]) -> str:
    """A word that was cut around a date or an amount is one word again."""
    gaps = ("" if a.words[-1].page_box is b.words[0].page_box else " " for a, b in pairwise(runs))
    return runs[0].text + "".join(gap + run.text for gap, run in zip(gaps, runs[1:], strict=True))


def _description(words: list[Run], again: Sequence[Run]) -> list[Run]:
    """A second listing's words take the place of the first's if they go on from them, and else are added."""
    if not again:
        return words
    first, second = ("".join("".join(run.text for run in runs).split()).casefold() for runs in (words, again))
    if second in first:
        return words
    return [*again] if second.startswith(first) else [*words, *again]
