"""Whose account it is: holder, number and currency."""

from verifield.layout.text import Run
from verifield.structure.builder import Builder
from verifield.structure.context import Context
from verifield.structure.scans import is_scanned
from verifield.structure.statement.details import NUMBERS, Detail, currency_in
from verifield.structure.statement.ledger import Ledger
from verifield.structure.statement.survey import Survey
from verifield.values import currency_code, find_ibans, find_numbers

_CARD_NUMBERS = ("number", "card", "masked", "account")
_NEIGHBOURS = 12
_LONGEST_LABEL = 5


def identify(builder: Builder, number: int, found: Survey, context: Context) -> None:
    ledger, path = found.ledgers[number], ("accounts", number)
    nearby = found.ledgers[max(number - _NEIGHBOURS, 0) : number + _NEIGHBOURS]
    card_signs = [detail.run for detail in ledger.account.details if detail.kind == "card_sign"]
    builder.set(
        (*path, "kind"),
        "card" if ledger.is_card else "account",
        card_signs[:1] if ledger.is_card else _any_sign(ledger),
        origin="inferred",
    )

    earlier = (found.ledgers[number], *found.ledgers[max(number - _NEIGHBOURS, 0) : number][::-1])
    if holder := next(filter(None, map(_holder, earlier)), None):
        builder.set(
            (*path, "holder"), holder.run.text, holder.run, origin="printed" if holder.kind == "holder" else "inferred"
        )

    if own := _number(ledger) or (_number(found.ledgers[number - 1]) if number else None):
        taken = [chosen for other in nearby if other is not ledger and (chosen := _number(other))]
        rivals = [d for d in ledger.account.numbers() if d.kind == own.kind and _is_rival(d, own, taken, ledger)]
        is_borrowed = own not in ledger.account.details
        builder.set((*path, "accountNumber"), own.run.text, own.run, "rivals" if rivals or is_borrowed else None)
        for detail in ledger.account.numbers():
            ibans = find_ibans(detail.run.text) if detail.is_same_number(own) else []
            if ibans:
                builder.set((*path, "iban"), ibans[0].number, detail.run)
                break
    if currency := _currency(ledger, found, context):
        builder.set((*path, "currency"), *currency)


def _any_sign(ledger: Ledger) -> list[Run]:
    """Something on the page to cite for a plain account: its balance, or failing that its title."""
    opening = [figure.cell.run for figure in ledger.balances.opening]
    return (opening or [detail.run for detail in ledger.account.details])[:1]


def _holder(ledger: Ledger) -> Detail | None:
    details = ledger.account.details
    addressees = {detail.run.text: detail for detail in details[::-1] if detail.kind == "addressee"}
    labelled = next((detail for detail in details if detail.kind == "holder"), None)
    return labelled or (next(iter(addressees.values())) if len(addressees) == 1 else None)


def _number(ledger: Ledger) -> Detail | None:
    """Of the best kind, the last before the rows: an overview or a page's head may name other accounts first."""
    numbers = ledger.account.numbers()
    start = ledger.postings[0].entry.index if ledger.postings else 0
    for kind in _CARD_NUMBERS if ledger.is_card else NUMBERS:
        if own := [detail for detail in numbers if detail.kind == kind]:
            nearest = next((detail for detail in own[::-1] if detail.line.index < start), own[0])
            nearest = own[0] if ledger.is_card or kind == "bare_iban" else nearest
            # It may be printed both in full and masked.
            return max((detail for detail in own if detail.is_same_number(nearest)), key=lambda d: len(d.digits))
    return None


def _is_rival(other: Detail, own: Detail, taken: list[Detail], ledger: Ledger) -> bool:
    if other.is_same_number(own) or any(map(other.is_same_number, taken)):
        return False
    # A card account has a number for each of its cards, but none differs from another by a misread digit.
    slips = sum(a != b for a, b in zip(other.digits, own.digits, strict=False))
    return not ledger.is_card or (slips == 1 and is_scanned(other.run))


def _currency(ledger: Ledger, found: Survey, context: Context) -> tuple[str, Run] | None:
    conventions = context.conventions
    stated = [detail.run for detail in ledger.account.details if detail.kind == "currency"]
    if stated and (code := currency_code(stated[0].text, conventions)):
        return code, stated[0]
    cells = [figure.cell for figure in (*ledger.balances.opening, *ledger.balances.closing)]
    cells += [posting.entry.amount for posting in ledger.postings[:3] if posting.entry.amount]
    for cell in cells:
        if cell.money and (code := currency_code(cell.money.currency, conventions)):
            return code, cell.run
    start = min((detail.line.index for detail in ledger.account.details), default=0)
    end = ledger.postings[0].entry.index if ledger.postings else start
    # With several accounts, the document's commonest currency says nothing of this one's.
    wanted = conventions.currency if len(found.ledgers) == 1 else None
    for line in found.lines[max(start, end - 80) : end][::-1] if conventions.currency else ():
        for phrase in line.row.runs:
            run = None if _quotes_a_price(phrase, context) else currency_in(phrase, context, wanted)
            if run and (code := currency_code(run.text, conventions)):
                return code, run
    return None


def _quotes_a_price(phrase: Run, context: Context) -> bool:
    """Small print gives fees and limits in the bank's currency, which needn't be the account's."""
    numbers = find_numbers(phrase.text, context.conventions) if len(phrase.words) > _LONGEST_LABEL else []
    return any(number.currency for number in numbers)
