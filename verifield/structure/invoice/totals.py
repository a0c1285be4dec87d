"""Which figure is the total, and how the others lead up to it and settle it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import combinations

from verifield.structure.invoice.figures import Figure
from verifield.structure.invoice.roles import LEVELS, TOTALS, Role
from verifield.structure.invoice.taxes import TaxRow, TaxTables

_REACH = 24
"""How many figures before or after a total may have to do with it."""
_MOST_CANDIDATES = 40
_MOST_TO_CHOOSE_FROM = 4
_RANK = {Role.GRAND: 4.0, Role.TOTAL: 3.0, Role.DUE: 2.5, Role.SUBTOTAL: 0.0, Role.NET: 0.0}
_STEPS = (Role.DISCOUNT, Role.CHARGE, Role.SURPLUS, None)
_LARGEST_ROUNDING = Decimal(1)


@dataclass(frozen=True, slots=True)
class Ascent:
    """A base that, with these steps, gives the total."""

    base: Figure
    adjustments: tuple[Figure, ...]
    taxes: tuple[TaxRow, ...]
    is_rounded: bool

    @property
    def is_repeat(self) -> bool:
        return not self.adjustments and not any(tax.amount.value for tax in self.taxes)


@dataclass(slots=True)
class Settlement:
    payments: list[Figure] = field(default_factory=list)
    change: Figure | None = None
    """What was paid too much, whether it was handed back or stays as a credit."""
    due: Figure | None = None
    previous: Figure | None = None
    holds: bool = False


@dataclass(slots=True)
class Candidate:
    """One amount that could be the total."""

    figures: list[Figure]
    """Wherever it is printed under a total's label."""
    before: list[Figure]
    after: list[Figure]
    rounding: Figure | None = None
    ascents: list[Ascent] = field(default_factory=list)
    settlement: Settlement = field(default_factory=Settlement)

    @property
    def value(self) -> Decimal:
        return self.figures[0].value

    @property
    def best(self) -> Figure:
        """The printing to cite."""
        return max(reversed(self.figures), key=lambda each: (rank(each) > 1, each.printed.is_sure, rank(each)))

    @property
    def nearby(self) -> list[Figure]:
        return self.before + self.after


def rank(figure: Figure) -> float:
    is_vague = not figure.words & {"total", "grand", "due", "rounded", "rounding", "with"}
    return _RANK.get(figure.role or Role.NET, 0.0) - min(figure.strange_words, 3) * 0.7 - 1.5 * is_vague


def step(figure: Figure, total: Decimal) -> Decimal:
    """What an adjustment adds. A discount lessens the bill, however it is signed."""
    is_taken_off = figure.role in (Role.DISCOUNT, Role.SURPLUS) or "saved" in figure.words
    return abs(figure.value).copy_sign(-total or Decimal(-1)) if is_taken_off else figure.value


def find_candidates(figures: list[Figure], tables: TaxTables) -> list[Candidate]:
    """The likeliest first."""
    places: dict[Decimal, list[int]] = {}
    for index, figure in enumerate(figures):
        if figure.role in LEVELS:
            places.setdefault(figure.value, []).append(index)
    likeliest = sorted(places.values(), key=lambda own: max(rank(figures[i]) for i in own), reverse=True)
    candidates = [_candidate(figures, own, tables) for own in likeliest[:_MOST_CANDIDATES]]
    passed = {value for each in candidates for value in _passed_by(each)}
    return sorted(candidates, key=lambda each: (_score(each, tables) - 8 * (each.value in passed), each.value))[::-1]


def _passed_by(candidate: Candidate) -> Iterator[Decimal]:
    """The amounts that only lead up to this one, or are what is left of it."""
    is_only_due = all(figure.role is Role.DUE and "total" not in figure.words for figure in candidate.figures)
    for ascent in candidate.ascents:
        if ascent.base.value != candidate.value and not (ascent.is_repeat and is_only_due):
            yield ascent.base.value
    due = candidate.settlement.due
    if candidate.settlement.holds and due and due.value != candidate.value and rank(candidate.best) > 1:
        yield due.value


def _score(candidate: Candidate, tables: TaxTables) -> float:
    rounding = candidate.rounding.value if candidate.rounding else 0
    gross = sum(
        (row.gross.value if row.gross else row.amount.value + (row.base.value if row.base else 0))
        for row in tables.rows
    )
    return (
        max(map(rank, candidate.figures))
        + 0.5 * min(len(candidate.figures) - 1, 2)
        + 2 * any(not ascent.is_repeat or ascent.is_rounded for ascent in candidate.ascents)
        + 3 * (candidate.settlement.holds and bool(candidate.settlement.payments))
        + 1.5 * (bool(tables.rows) and gross in (candidate.value, candidate.value - rounding))
        - 4 * (not candidate.value)
    )


def _candidate(figures: list[Figure], places: list[int], tables: TaxTables) -> Candidate:
    own = [figures[index] for index in places]
    as_total = [index for index in places if figures[index].role in TOTALS and figures[index].is_plain]
    options = []
    # A total may be printed at the top too, and again on a payment slip.
    for place in sorted(places, key=lambda index: (index in as_total, index), reverse=True)[:_MOST_TO_CHOOSE_FROM]:
        option = Candidate(own, figures[max(place - _REACH, 0) : place], figures[place + 1 : place + _REACH])
        roundings = [each for each in option.nearby if each.role is Role.ROUNDING]
        option.rounding = next((each for each in roundings if abs(each.value) <= _LARGEST_ROUNDING), None)
        option.ascents = list(_ascents(option, tables))
        option.settlement = _settlement(option)
        options.append(option)
    return max(options, key=lambda each: (any(not a.is_repeat for a in each.ascents), each.settlement.holds))


def tax_choices(candidate: Candidate, tables: TaxTables, start: int = 0) -> list[tuple[TaxRow, ...]]:
    """What the whole tax may be: one figure, the table's rows, or several figures together, from `start` on."""
    earlier, later = (
        [TaxRow(each.printed, each.rate) for each in figures if each.role is Role.TAX]
        for figures in (candidate.before[start:], candidate.after)
    )
    singles = earlier + later
    choices: list[Sequence[TaxRow]] = [[each] for each in singles]
    choices += [tables.rows, earlier, [each for each in earlier if each.rate], singles, [*tables.rows, *earlier]]
    return [tuple(choice) for choice in [*choices, [tables.foot] if tables.foot else []] if choice]


def _ascents(candidate: Candidate, tables: TaxTables) -> Iterator[Ascent]:
    total = candidate.value
    # An unsigned rounding may have lost its minus, or never have had one.
    rounding = candidate.rounding.value if candidate.rounding else Decimal(0)
    roundings = dict.fromkeys([Decimal(0), rounding, -abs(rounding)])
    for place, base in enumerate(candidate.nearby):
        is_after = place >= len(candidate.before)
        if base.role not in LEVELS or not base.value or (is_after and base.role not in (Role.NET, Role.SUBTOTAL)):
            continue
        taxes: dict[Decimal, tuple[TaxRow, ...]] = {Decimal(0): ()}
        for choice in tax_choices(candidate, tables, max(place - 2, 0) if base.role is Role.NET else place):
            taxes.setdefault(sum((row.amount.value for row in choice), Decimal(0)), choice)
        between = candidate.before[place + 1 :]
        labelled = [each for each in between if each.role]
        # Before another subtotal, figures with unknown labels are the items of the next section.
        has_sections = any(each.role in LEVELS and each.value not in (total, base.value) for each in between)
        fits = (
            Ascent(base, chosen, taxes[rest], bool(rounded))
            for steps in ([labelled] if has_sections else [labelled, between])
            for chosen in adjustment_choices(steps)
            for rounded in roundings
            if (rest := total - rounded - base.value - sum(step(each, total) for each in chosen)) in taxes
        )
        if ascent := next(fits, None):
            yield ascent


def adjustment_choices(between: list[Figure]) -> Iterator[tuple[Figure, ...]]:
    """All of them first. Some may be only for information, or be summed in another."""
    steps = [each for each in between if each.value and _may_be_a_step(each)]
    if len(steps) > _MOST_TO_CHOOSE_FROM:
        yield from (tuple(steps), tuple(each for each in steps if each.role), ())
        return
    for count in range(len(steps), -1, -1):
        yield from combinations(steps, count)


def _may_be_a_step(figure: Figure) -> bool:
    """So may the total of some of the items, such as those that bear no tax, and savings, which are mostly a remark."""
    is_part = figure.role is Role.TOTAL and bool(figure.strange_words)
    return figure.role in _STEPS or is_part or "saved" in figure.words


def _settlement(candidate: Candidate) -> Settlement:
    total = candidate.value
    first = min(figure.line for figure in candidate.figures if figure.line >= (candidate.before or [figure])[0].line)
    later = [each for each in candidate.nearby if each.line >= first and each.strange_words <= 3]
    paid = [each for each in later if each.role is Role.PAID and each.value]
    change = next((each for each in later if each.role is Role.CHANGE), None)
    if not change and len(paid) == 2 and paid[0].value < 0 < paid[1].value:
        change = paid.pop()  # The drawer's view: cash in, then cash out.
    dues = [each for each in candidate.figures + later if each.role is Role.DUE and each.strange_words <= 1]
    dues.sort(key=lambda each: (each.value != total, each.line), reverse=True)
    previous = next((each for each in candidate.nearby if each.role is Role.PREVIOUS and each.value), None)
    for surplus in (each for each in later if each.role is Role.SURPLUS and each.value):
        taken = _deducted(candidate, paid, surplus.line, abs(total) + abs(surplus.value))
        if taken and not previous:
            return Settlement(taken, surplus, holds=True)
    if dues and not change:
        gap = total - dues[0].value if total > 0 else abs(total) - abs(dues[0].value)
        paid = _deducted(candidate, paid, dues[0].line, gap) or paid
    if not paid and dues:
        # An account's summary lists what was paid before it comes to the new charges.
        earlier = [each for each in candidate.before if each.role is Role.PAID and each.value]
        left_over = total + (previous.value if previous else 0) - sum(abs(each.value) for each in earlier)
        paid = earlier if left_over == dues[0].value else []
    rounding = candidate.rounding.value if candidate.rounding else Decimal(0)
    owed = {total + extra + (previous.value if previous else 0) for extra in (0, rounding, -abs(rounding))}
    choices = [[each] for each in sorted(paid, key=lambda each: not each.printed.is_sure)]
    # What is due after a gift card is mostly paid further down.
    is_split = any("gift" in each.words for each in paid[:-1])
    for payments in [paid, *choices] if is_split else [*choices, paid]:
        given = sum(abs(each.value) for each in payments) - (abs(change.value) if change else 0)
        left = {amount - (-given if total < 0 else given) for amount in owed}
        for due in dues:
            if due.value in left:
                return Settlement(payments, change, due, previous, holds=bool(payments or previous))
            if (payments or previous) and not change and -due.value in left:
                return Settlement(payments, due, None, previous, holds=True)
        if payments and 0 in left:
            return Settlement(payments, change, None, previous, holds=True)
    # A credit above the subtotal is one of the items.
    start = max((each.line for each in candidate.before if each.role is Role.SUBTOTAL), default=0)
    distinct = list({each.value: each for each in paid if each.line >= start}.values())
    if dues and not change and dues[0].value in owed and not any(each.is_plain for each in paid):
        distinct = []
    return Settlement(distinct, change if distinct else None, dues[0] if dues else None, previous)


def _deducted(candidate: Candidate, paid: list[Figure], end: int, gap: Decimal) -> list[Figure]:
    """Whatever leads from a total down to the amount due counts as paid, such as earlier instalments.

    A discount doesn't: it makes a new total, unless the tax was already worked out without it.
    """
    is_taxed = any(row.amount.value for ascent in candidate.ascents for row in ascent.taxes)
    others = [
        each
        for each in candidate.after
        if each.value and each.line < end and each.role in (None, Role.DISCOUNT, Role.SURPLUS)
        if is_taxed or not (each.is_plain and each.words.isdisjoint({"deduction", "paid", "surplus"}))
    ]
    for chosen in ([], *([each] for each in others), others):
        if sum(abs(each.value) for each in paid + chosen) == gap:
            return sorted(paid + chosen, key=lambda each: each.line)
    return []
