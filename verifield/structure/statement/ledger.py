"""Decides which of an account's entries are its transactions. Where the page leaves a choice, arithmetic makes it."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import pairwise

from verifield.structure.labels import skeleton
from verifield.structure.statement.accounts import Account
from verifield.structure.statement.balances import runs_backwards
from verifield.structure.statement.ends import Balances, sort_balances
from verifield.structure.statement.figures import Figure
from verifield.structure.statement.postings import Posting, list_postings
from verifield.structure.statement.repeats import Repeats, find_repeats
from verifield.structure.statement.segments import Section
from verifield.structure.statement.signs import Signs, settle_signs
from verifield.structure.statement.words import FIGURES, SIGNS_OF_TYPE

_CARD_TITLES = ("statement", "abrechnung", "relevé", "extracto", "creditcard")


@dataclass(slots=True)
class Ledger:
    account: Account
    is_card: bool
    postings: list[Posting]
    """In printed order."""
    balances: Balances
    signs: Signs
    newest_first: bool
    repeats: Repeats
    unused: list[Posting]
    """Rows that were left out, though nothing printed says that they are no transactions."""


def read_ledger(account: Account) -> Ledger:
    postings, bare = list_postings(account)
    figures, is_card = [*account.figures, *bare], _is_card(account)
    best: Ledger | None = None
    for chosen, repeats in _choices(postings):
        ledger = _ledger(account, is_card, chosen, figures, repeats)
        if best is None or ledger.signs.merit > best.signs.merit:
            best = ledger
        if ledger.signs.is_proven:
            break
    assert best is not None
    best = _without_a_section(best, figures) or best
    _keep_further_lines(best, postings)
    for row, again in best.repeats.pairs:
        row.details, row.reference = again.entry.words, row.reference or again.reference
    return best


def _keep_further_lines(ledger: Ledger, postings: list[Posting]) -> None:
    """An undated line that proved to be no transaction describes the one right above it."""
    kept = set(ledger.postings)
    for row, below in pairwise(postings):
        entry = below.entry
        is_further = not entry.date and entry.index == row.entry.lines[-1].index + 1
        if is_further and row in kept and below not in kept and not any(FIGURES.first(w.text) for w in entry.words):
            row.details = entry.words


def _is_card(account: Account) -> bool:
    """A current account may mention a credit limit, so it takes a card's title or two of its terms."""
    runs = {skeleton(d.run.text): d.run.text for d in account.details if d.kind == "card_sign"}
    phrases = {found.phrase for text in runs.values() for found in SIGNS_OF_TYPE.find(text)}
    has_title = any(word in phrase for phrase in phrases for word in _CARD_TITLES)
    return has_title or len(phrases) + any(kind in account.first for kind in ("card", "masked")) >= 2


def _choices(postings: list[Posting]) -> Iterator[tuple[list[Posting], Repeats]]:
    """What the page suggests comes first: without asides, second listings and undated lines."""
    main = [posting for posting in postings if posting.entry.section.kind != "aside"] or postings
    repeats = find_repeats(main)
    once = [posting for posting in main if posting.entry.section not in repeats.sections]
    sure = [posting for posting in once if posting.is_sure or posting.entry.balance]
    yield sure, repeats
    if len(sure) < len(once):
        yield once, repeats
        charges = [p for p in once if p.is_sure or p.entry.balance or p.entry.section.kind == "charges"]
        yield charges, repeats
    if 0 < len(own := [posting for posting in sure if not posting.entry.is_foreign]) < len(sure):
        yield own, repeats
    # A row's further lines may have an amount too: in a foreign currency, or a fee that it includes.
    dated = [posting for posting in sure if posting.entry.date or posting.entry.balance]
    if 0 < len(sure) - len(dated) <= len(dated):
        yield dated, repeats
    if repeats.sections:
        yield main, Repeats()
    if len(main) < len(postings):
        yield [posting for posting in postings if posting.entry.section not in repeats.sections], repeats


def _ledger(
    account: Account, is_card: bool, postings: list[Posting], figures: list[Figure], repeats: Repeats
) -> Ledger:
    newest_first = runs_backwards(posting.day for posting in postings)
    balances = sort_balances(figures, postings, newest_first)
    signs = settle_signs(postings, balances, is_card, newest_first)
    if is_card and postings and signs.closing is None:
        # A card's rows may start with the previous balance, and end in a plain total that includes it.
        totals = [each for each in figures if each.kind == "total" and each.line.index > postings[-1].entry.index]
        totalled = replace(balances, weak_closing=totals)
        if totals and (other := settle_signs(postings, totalled, is_card, newest_first)).reconciles:
            balances, signs = totalled, other
    return Ledger(account, is_card, postings, balances, signs, newest_first, repeats, list(repeats.unmatched))


def _without_a_section(ledger: Ledger, figures: list[Figure]) -> Ledger | None:
    """A table of something else, such as instalments to come, shows by being just what the balance is off by."""
    signs = ledger.signs
    opening, closing = (signs.balance(end) if end else None for end in (signs.opening, signs.closing))
    if signs.reconciles or opening is None or closing is None:
        return None
    changes: dict[Section, Decimal] = defaultdict(Decimal)
    for posting in ledger.postings:
        changes[posting.entry.section] += signs.amount(posting) or 0
    gap = opening + sum(changes.values()) - closing
    odd = next((section for section, change in changes.items() if change == gap), None)
    if odd is None or len(changes) < 2:
        return None
    kept = [posting for posting in ledger.postings if posting.entry.section is not odd]
    other = _ledger(ledger.account, ledger.is_card, kept, figures, ledger.repeats)
    other.unused += [posting for posting in ledger.postings if posting.entry.section is odd]
    return other
