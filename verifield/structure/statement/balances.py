"""The sums that lead from one printed balance to the next."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import pairwise

from verifield.structure.outcome import Sum, Term


@dataclass(frozen=True, slots=True)
class Move:
    """A row, or a balance that is printed between rows. A row's balance is the one after its amount."""

    amount: Term | None
    balance: Term | None
    date: str = ""


def negated(term: Term) -> Term:
    return replace(term, value=-term.value)


def orders(moves: Sequence[Move]) -> Iterator[list[Move]]:
    """The ways in which printed rows may run in time, likeliest first."""
    dates = [move.date for move in moves if move.date]
    trend = sum((a < b) - (a > b) for a, b in pairwise(dates))
    forward, backward = list(moves), list(moves)[::-1]
    yield from (forward, backward) if trend >= 0 else (backward, forward)
    if trend < 0 and len(dates) == len(moves):
        # The days run backwards, and each day's rows forwards.
        yield sorted(moves, key=lambda move: move.date)


def steps(name: str, opening: Term | None, moves: Sequence[Move], closing: Term | None) -> list[Sum]:
    """There are none where no balance is printed between the ends."""
    if not any(move.balance for move in moves):
        return []
    sums = []
    last, amounts = opening, []
    for move in (*moves, Move(None, closing)):
        if move.amount:
            amounts.append(move.amount)
        if move.balance:
            if last and last.block_id != move.balance.block_id:
                sums.append(Sum(name, (last, *amounts, negated(move.balance))))
            last, amounts = move.balance, []
    return sums


def best_steps(opening: Term | None, moves: Sequence[Move], closing: Term | None) -> tuple[list[Sum], list[Move]]:
    """The steps of the running balance, in the order of time in which most of them hold."""
    tried = []
    for order in orders(moves):
        sums = steps("running_balance", opening, order, closing)
        held = sum(each.holds for each in sums)
        tried.append((held, sums, order))
        if 2 * held > len(sums) + 2 or held == len(sums):
            break
    _, sums, order = max(tried, key=lambda each: each[0])
    return sums, order


def total(terms: Sequence[Term]) -> Decimal:
    return sum((term.value for term in terms), Decimal(0))
