"""The sums that lead from one printed balance to the next."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from verifield.structure.outcome import Sum, Term


@dataclass(frozen=True, slots=True)
class Move:
    """A row, or a balance that is printed between rows. A row's balance is the one after its amount."""

    amount: Term | None
    balance: Term | None
    date: str = ""


def runs_backwards(days: Iterable[str]) -> bool:
    return sum((a > b) - (a < b) for a, b in pairwise(filter(None, days))) > 0


def orders(moves: Sequence[Move]) -> Iterator[list[Move]]:
    """The ways in which printed rows may run in time, likeliest first."""
    newest_first = runs_backwards(move.date for move in moves)
    forward, backward = list(moves), list(moves)[::-1]
    yield from (backward, forward) if newest_first else (forward, backward)
    if newest_first and all(move.date for move in moves):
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
                sums.append(Sum(name, (last, *amounts, -move.balance)))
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
