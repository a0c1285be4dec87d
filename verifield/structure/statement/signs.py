"""Settles which way each amount goes, and whether a plain balance is held or owed."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import product

from verifield.structure.statement.accounts import magnitude
from verifield.structure.statement.balances import Move, best_steps
from verifield.structure.statement.ends import Balances, balance_value
from verifield.structure.statement.figures import Figure
from verifield.structure.statement.postings import Posting
from verifield.structure.statement.words import OWING, WORDING
from verifield.structure.terms import term
from verifield.values import Sign

WAYS = {"debit": -1, "credit": 1}
"""Of a column's role, and of a sign such as `CR`."""
_NEGATIVE = ("minus", "brackets")
_WORDING_SAMPLE = 400


@dataclass(frozen=True, slots=True)
class Habit:
    """One way in which a bank may print signs."""

    polarity: int
    """1 if a plain balance is the holder's money, -1 if it is their debt."""
    minus: int
    """The way in which an amount with a minus goes. The first of two untitled columns goes that way too."""
    by_heading: bool


@dataclass(slots=True)
class Signs:
    habit: Habit
    ways: dict[Posting, int]
    opening: Figure | None
    closing: Figure | None
    reconciles: bool = False
    steps_held: int = 0
    steps: int = 0
    doubts: list[str] = field(default_factory=list)

    @property
    def merit(self) -> tuple[int, bool]:
        """Where there is a running balance, it says more than one sum that two errors could satisfy."""
        return 2 * self.steps_held - self.steps + 2 * self.reconciles, self.reconciles

    @property
    def is_proven(self) -> bool:
        return self.steps_held == self.steps and (self.reconciles or self.steps > 1)

    def amount(self, posting: Posting) -> Decimal | None:
        value = magnitude(posting.entry.amount)
        return value and value * self.ways[posting]

    def balance(self, figure: Figure) -> Decimal | None:
        return balance_value(figure.cell, self.habit.polarity, figure.side)


def settle_signs(postings: Sequence[Posting], balances: Balances, is_card: bool, newest_first: bool) -> Signs:
    tried: dict[tuple[int, ...], Signs] = {}
    for habit in _habits(postings, balances, is_card):
        ways = _ways(postings, balances, habit, is_card, newest_first)
        if (key := (habit.polarity, *ways.values())) not in tried:
            tried[key] = signs = _weigh(postings, balances, habit, ways)
            if signs.is_proven:
                break
    best = max(tried.values(), key=lambda each: each.merit)
    return _cross_examine(best, postings, balances, is_card)


def way_of_section(kind: str | None, is_card: bool) -> int | None:
    """Payments leave an account, and come in to a card."""
    return (WAYS | {"charges": -1, "payments": 1 if is_card else -1}).get(kind or "")


def _sign(posting: Posting) -> Sign | None:
    cell = posting.entry.amount
    return cell.money.sign if cell and cell.money else None


def _habits(postings: Sequence[Posting], balances: Balances, is_card: bool) -> Iterator[Habit]:
    """From the likeliest. Only a card's amounts may be printed from the bank's side."""
    ends = [figure.cell.money for figure in (*balances.opening, *balances.closing) if figure.cell.money]
    owes_with_minus = sum(money.sign in _NEGATIVE for money in ends) > sum(
        m.sign is None and bool(m.magnitude) for m in ends
    )
    usual = -1 if is_card and not owes_with_minus else 1
    is_untitled = any(posting.entry.column in ("first", "second") for posting in postings)
    for polarity, by_heading in product((usual, -usual), (True, False)):
        for minus in (-polarity, polarity) if is_card or is_untitled else (-1,):
            yield Habit(polarity, minus, by_heading)


def _side(posting: Posting, habit: Habit, is_card: bool) -> int | None:
    entry = posting.entry
    if entry.column in ("first", "second"):
        return None if _sign(posting) else habit.minus * (1 if entry.column == "first" else -1)
    if entry.column == "fee":
        return -1
    if entry.column in WAYS or not habit.by_heading:
        return WAYS.get(entry.column)
    return way_of_section(entry.section.kind, is_card)


def _ways(
    postings: Sequence[Posting], balances: Balances, habit: Habit, is_card: bool, newest_first: bool
) -> dict[Posting, int]:
    sides = [_side(posting, habit, is_card) for posting in postings]
    groups = [p.entry.section if p.entry.column == "amount" else p.entry.column for p in postings]
    leaning: Counter[object] = Counter()
    for posting, group in zip(postings, groups, strict=True):
        leaning[group] += 1 if _sign(posting) in _NEGATIVE else -1
    plain = _way_of_plain({_sign(p) for p, side in zip(postings, sides, strict=True) if side is None}, habit)
    from_balance = {} if plain and None not in sides else _ways_from_balances(postings, balances, habit, newest_first)
    ways = {}
    for posting, side, group in zip(postings, sides, groups, strict=True):
        sign = _sign(posting)
        if sign in WAYS and posting.entry.column not in WAYS:
            ways[posting] = WAYS[sign]
        elif side:
            # Under `Withdrawals`, all may have a minus or none. The few that differ are reversals.
            minus_is_usual = leaning[group] > 0 and (side < 0 or is_card)
            ways[posting] = side if (sign in _NEGATIVE) == minus_is_usual else -side
        elif sign:
            ways[posting] = habit.minus if sign in _NEGATIVE else -habit.minus
        else:
            ways[posting] = plain or from_balance.get(posting) or _way_of_words(posting, is_card) or -habit.minus
    return ways


def _way_of_plain(signs: set[Sign | None], habit: Habit) -> int | None:
    """A plain amount goes the other way from those that are marked."""
    if not signs.isdisjoint(_NEGATIVE):
        return -habit.minus
    marked = {WAYS.get(sign, -habit.minus) for sign in signs if sign}
    return -marked.pop() if len(marked) == 1 else None


def _ways_from_balances(
    postings: Sequence[Posting], balances: Balances, habit: Habit, newest_first: bool
) -> dict[Posting, int]:
    ways = {}
    opening = balances.opening[0] if balances.opening else None
    last = balance_value(opening.cell, habit.polarity, opening.side) if opening else None
    since: list[Posting] = []
    for posting in postings[::-1] if newest_first else postings:
        since.append(posting)
        if posting.entry.balance:
            balance = balance_value(posting.entry.balance, habit.polarity)
            if balance is not None and last is not None:
                ways.update(_ways_to(balance - last, since))
            last, since = balance, []
    return ways


def _ways_to(change: Decimal, postings: list[Posting]) -> dict[Posting, int]:
    """The one way in which a day's few amounts make this change. A single amount goes the way of any change."""
    if len(postings) == 1:
        return {postings[0]: 1 if change > 0 else -1}
    values = [magnitude(posting.entry.amount) or 0 for posting in postings]
    choices = product((-1, 1), repeat=len(postings)) if len(postings) <= 8 else ()
    fits = [ways for ways in choices if sum(way * value for way, value in zip(ways, values, strict=True)) == change]
    return dict(zip(postings, fits[0], strict=True)) if len(fits) == 1 else {}


def _way_of_words(posting: Posting, is_card: bool) -> int:
    kinds = {found.kind for run in posting.entry.words[:2] for found in WORDING.find(run.text)}
    if is_card and "settles" in kinds:
        return 1
    return ("credit" in kinds) - ("debit" in kinds)


def _weigh(postings: Sequence[Posting], balances: Balances, habit: Habit, ways: dict[Posting, int]) -> Signs:
    signs = Signs(habit, ways, next(iter(balances.opening), None), next(iter(balances.closing), None))
    change = sum((signs.amount(posting) or 0 for posting in postings), Decimal(0))
    closings = {signs.balance(figure): figure for figure in (balances.closing or balances.weak_closing)[::-1]}
    for opening in balances.opening:
        start = signs.balance(opening)
        if start is not None and start + change in closings:
            signs.opening, signs.closing, signs.reconciles = opening, closings[start + change], True
            break
    if signs.closing is None and balances.weak_closing and not any(posting.entry.balance for posting in postings):
        signs.closing = balances.weak_closing[0]
    if any(posting.entry.balance for posting in postings):
        moves = [_move(posting, signs) for posting in postings]
        ends = [term(end.cell.run, signs.balance(end)) if end else None for end in (signs.opening, signs.closing)]
        sums, _ = best_steps(ends[0], moves, ends[1])
        signs.steps, signs.steps_held = len(sums), sum(each.holds for each in sums)
    return signs


def _move(posting: Posting, signs: Signs) -> Move:
    amount, balance = posting.entry.amount, posting.entry.balance
    return Move(
        term(amount.run, signs.amount(posting)) if amount else None,
        term(balance.run, balance_value(balance, signs.habit.polarity)) if balance else None,
        posting.day,
    )


def _cross_examine(signs: Signs, postings: Sequence[Posting], balances: Balances, is_card: bool) -> Signs:
    """Every sum holds just as well with all signs turned, so something else has to speak for them."""
    habit = signs.habit
    is_stated = any(
        _sign(p) in WAYS or (p.entry.column not in ("first", "second") and _side(p, habit, is_card)) for p in postings
    )
    is_stated |= signs.reconciles and any(
        end and (end.side in WAYS or (end.cell.money and end.cell.money.sign in WAYS)) and magnitude(end.cell)
        for end in (signs.opening, signs.closing)
    )
    if not is_card and habit.polarity < 0:
        signs.doubts.append("The balances move against the amounts, as on a loan, so their signs aren't sure.")
    if not is_card and _holds_what_is_owed(signs, postings, balances):
        signs.doubts.append("The balance is called an amount due, as on a supplier's statement, so no sign is sure.")
    if is_stated or not postings:
        return signs
    sample = postings[:_WORDING_SAMPLE]
    wording = sum(signs.ways[posting] * _way_of_words(posting, is_card) for posting in sample)
    spending = -sum(signs.ways[posting] for posting in sample)
    if is_card and wording < 0 and spending <= 0:
        turned = Habit(-habit.polarity, -habit.minus, habit.by_heading)
        return _weigh(postings, balances, turned, {posting: -way for posting, way in signs.ways.items()})
    if wording < 0 or (is_card and wording == 0 and spending <= 0):
        signs.doubts.append("Nothing settles which amounts are debits and which are credits.")
    is_bare = not any(_sign(p) or p.entry.balance or p.entry.column != "amount" for p in postings)
    ways = {(magnitude(posting.entry.amount), signs.ways[posting]) for posting in postings}
    if is_bare and any((value, -way) in ways for value, way in ways):
        signs.doubts.append("The amounts have no signs, and equal ones could go either way.")
    return signs


def _holds_what_is_owed(signs: Signs, postings: Sequence[Posting], balances: Balances) -> bool:
    """Whether the last balance came out as the holder's money, though a label says that it is to be paid."""
    ends = [posting.entry.balance for posting in (*postings[:1], *postings[-1:])]
    lasts = {balance_value(cell, signs.habit.polarity) for cell in ends if cell}
    lasts |= {signs.balance(signs.closing)} if signs.closing else set()
    owed = (magnitude(figure.cell) for figure in balances.weak_closing if OWING.find(figure.label.text))
    return any(value and value in lasts for value in owed)
