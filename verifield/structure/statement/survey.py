"""All that the rules make of a document as a statement, before any of it is written as data."""

from dataclasses import dataclass

from verifield.structure.context import Context
from verifield.structure.statement.accounts import Item, share_out
from verifield.structure.statement.days import date_bare_days
from verifield.structure.statement.details import find_details
from verifield.structure.statement.figures import find_figures
from verifield.structure.statement.ledger import Ledger, read_ledger
from verifield.structure.statement.lines import Line, read_lines
from verifield.structure.statement.sidebars import without_sidebars
from verifield.structure.statement.tables import Tables, read_tables


@dataclass(slots=True)
class Survey:
    lines: list[Line]
    tables: Tables
    ledgers: list[Ledger]

    @property
    def score(self) -> float:
        """From 0 to 1, how much the document looks like a statement."""
        return max(map(_score, self.ledgers))


def survey(context: Context) -> Survey:
    lines = without_sidebars(read_lines(context))
    date_bare_days(lines, context.conventions)
    found = _survey(context, lines, books_fees=False)
    if not found.tables.has_fees or all(ledger.signs.is_proven for ledger in found.ledgers):
        return found
    # Only the sums tell whether a fee is inside its row's amount or comes on top. One survey is held at a time.
    merit = _merit(found)
    del found
    if _merit(found := _survey(context, lines, books_fees=True)) > merit:
        return found
    del found
    return _survey(context, lines, books_fees=False)


def _merit(found: Survey) -> int:
    return sum(ledger.signs.merit[0] for ledger in found.ledgers)


def _survey(context: Context, lines: list[Line], books_fees: bool) -> Survey:
    figures = find_figures(lines, context.conventions)
    tables = read_tables(lines, figures, context.conventions, books_fees)
    in_rows = {line.index for entry in tables.entries if entry.amount for line in entry.lines}
    items: list[Item] = [*find_details(context, lines, in_rows)]
    items += [figure for found in figures.values() for figure in found]
    accounts = share_out([*items, *tables.entries, *tables.daily])
    return Survey(lines, tables, [read_ledger(account) for account in accounts])


def _score(ledger: Ledger) -> float:
    signs, kinds = ledger.signs, {detail.kind for detail in ledger.account.details}
    evidence = (
        (0.3, "title_sign" in kinds or ledger.is_card),
        (0.15, bool(ledger.balances.opening)),
        (0.15, bool(ledger.balances.closing or (ledger.balances.opening and ledger.balances.weak_closing))),
        (0.2, len(ledger.postings) > 1),
        (0.3, signs.reconciles and bool(ledger.postings)),
        (0.4, signs.steps_held > max(1, signs.steps / 2)),
        (0.15, {"debit", "credit"} <= {posting.entry.column for posting in ledger.postings}),
    )
    return min(1.0, sum(weight for weight, is_there in evidence if is_there))
