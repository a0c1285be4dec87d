"""Holds the totals that a statement prints against its rows."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import combinations

from verifield.structure.outcome import Sum, Term, sum_of
from verifield.structure.statement.accounts import magnitude
from verifield.structure.statement.entries import Entry
from verifield.structure.statement.figures import BALANCES, TOTALS, Figure
from verifield.structure.statement.ledger import Ledger
from verifield.structure.statement.signs import WAYS, way_of_section
from verifield.structure.terms import term

NAME = "printed_totals"
_LONGEST_SUMMARY, _MOST_FIGURES = 16, 9


def side_sums(ledger: Ledger, amounts: Sequence[Term]) -> list[Sum]:
    """All credits, and all debits, against the summary. A side may be printed as several lines."""
    summary = _summary(ledger)
    stated = [
        f for f in ledger.account.figures if f.kind in ("credits", "debits") and not f.column and f not in summary
    ]
    sums = []
    for way in (1, -1):
        rows = [amount for amount in amounts if amount.value * way > 0]
        own = [figure for figure in summary + stated if _way(figure, ledger) == way]
        if not own:
            continue
        pool = [figure for figure in summary if _way(figure, ledger) != -way and magnitude(figure.cell)]
        wanted = abs(sum_of(rows))
        alone = [[figure] for figure in own if magnitude(figure.cell) == wanted]
        lines = next(iter(alone), None) or _adding_up_to(wanted, pool)
        if lines is None:
            named = [figure for figure in own if figure in summary]
            lines = [figure for figure in named if figure.kind in TOTALS][:1] if len(named) == 1 else named
            lines = lines or named or own[:1]
        sums.append(Sum(NAME, (*rows, *(_term(figure, -way) for figure in lines))))
        # The same total may be printed again, and misread there.
        again = (
            [figure for figure in own if figure.kind == lines[0].kind != "item" and figure is not lines[0]]
            if len(lines) == 1
            else []
        )
        sums += [Sum(NAME, (_term(lines[0], 1), _term(f, -1))) for f in again if magnitude(f.cell) == wanted]
    is_netted = len(sums) == 2 and sums[0].gap == -sums[1].gap > 0
    if is_netted:
        # The summary takes reversals off their own side, so both of its sides are short by the same amount.
        return [Sum(NAME, sums[0].terms + sums[1].terms)]
    return sums + _summary_sum(ledger, summary)


def table_sums(ledger: Ledger) -> Iterator[Sum]:
    """The totals under a table's rows: of a section, of a page, or of all so far."""
    ways = {posting.entry: ledger.signs.ways[posting] for posting in ledger.postings}
    ways |= {again.entry: ledger.signs.ways[row] for row, again in ledger.repeats.pairs}
    ways |= {posting.entry: WAYS.get(posting.entry.section.kind or "", -1) for posting in ledger.repeats.unmatched}
    entries = sorted((entry for entry in ways if entry.amount), key=lambda entry: entry.index)
    places = [entry.index for entry in entries]
    listed = {posting.entry for posting in ledger.postings}
    totals = [figure for figure in ledger.account.figures if figure.kind in TOTALS and figure.column]
    last: dict[object, Figure] = {}
    wide_tries = 8
    for figure in totals:
        end = bisect_left(places, figure.line.index)
        if not end or entries[end - 1].section.kind == "aside":
            continue
        key = figure.column if figure.column in WAYS else figure.kind
        earlier, last[key] = last.get(key), figure
        way = WAYS.get(figure.column or "") or {"credits": 1, "debits": -1}.get(figure.kind)
        recent = entries[bisect_left(places, earlier.line.index) if earlier else 0 : end]
        section = [entry for entry in recent if entry.section is entries[end - 1].section]
        page = [entry for entry in recent if entry.lines[0].page_number == figure.line.page_number]
        without_fees = [entry for entry in section if entry.column != "fee"]
        groups = (section, page) if len(without_fees) == len(section) else (without_fees, section, page)
        choices = [(_terms(rows, ways, way), start) for rows in groups for start in (None, earlier)]
        found = _fitting(figure, choices, way)
        if found is None and wide_tries:
            wide_tries -= 1
            whole = [entry for entry in entries[:end] if entry.section is entries[end - 1].section]
            so_far = [entry for entry in entries[:end] if entry in listed]
            wide = [
                (_terms(rows, ways, way), start) for rows in (whole, so_far) for start in (None, ledger.signs.opening)
            ]
            found = _fitting(figure, [*wide, (_terms(whole, ways, None), None)], way)
        if found is None and way and choices[0][0] and not _is_in_summary(figure, ledger):
            found = Sum(NAME, (*choices[0][0], _term(figure, -way)))
        if found:
            yield found


def _is_in_summary(figure: Figure, ledger: Ledger) -> bool:
    """A closing line of totals may include the closing balance, to make both columns come out equal."""
    twins = [other for other in ledger.account.figures[-12:] if other.line is figure.line and other is not figure]
    return any(magnitude(other.cell) == magnitude(figure.cell) for other in twins)


def _terms(entries: Sequence[Entry], ways: dict[Entry, int], way: int | None) -> list[Term]:
    """A reversal counts in the column in which it is printed."""
    own = [e for e in entries if way is None or WAYS.get(e.column, ways[e]) == way]
    return [term(e.amount.run, (magnitude(e.amount) or Decimal(0)) * ways[e]) for e in own if e.amount]


def _fitting(figure: Figure, choices: list[tuple[list[Term], Figure | None]], way: int | None) -> Sum | None:
    for rows, start in choices:
        own_way = way or (1 if sum_of(rows) >= 0 else -1)
        found = Sum(NAME, (*rows, *([_term(start, own_way)] if start else []), _term(figure, -own_way)))
        if rows and found.holds:
            return found
    return None


def _term(figure: Figure, way: int) -> Term:
    return term(figure.cell.run, (magnitude(figure.cell) or Decimal(0)) * way)


def _way(figure: Figure, ledger: Ledger) -> int | None:
    return way_of_section(figure.topic, ledger.is_card)


def _summary(ledger: Ledger) -> list[Figure]:
    """The figures that stand between an opening and a closing balance, in one column or on one line."""
    rows = [posting.entry.index for posting in ledger.postings]
    for opening in ledger.balances.opening[:3]:
        for closing in (ledger.balances.closing or ledger.balances.weak_closing)[:4]:
            top, bottom = opening.line.index, closing.line.index
            if not 0 <= bottom - top <= _LONGEST_SUMMARY or bisect_left(rows, top) != bisect_left(rows, bottom):
                continue
            others = [f for f in ledger.account.figures if top <= f.line.index <= bottom and f.kind not in BALANCES]
            if top == bottom:
                between = [f for f in others if opening.cell.run.x < f.cell.run.x < closing.cell.run.x]
            else:
                between = [f for f in others if f.cell.run.overlap_x(opening.cell.run) > -f.line.unit]
            if between:
                return between
    return []


def _adding_up_to(wanted: Decimal, figures: list[Figure]) -> list[Figure] | None:
    figures = figures[:_MOST_FIGURES]
    for count in range(len(figures), -1, -1):
        for chosen in combinations(figures, count):
            if sum((magnitude(figure.cell) or 0 for figure in chosen), Decimal(0)) == wanted:
                return list(chosen)
    return None


def _summary_sum(ledger: Ledger, summary: list[Figure]) -> list[Sum]:
    """The summary's own arithmetic. Lines that it may not count, such as a limit, make its failure meaningless."""
    signs = ledger.signs
    ways = [_way(figure, ledger) for figure in summary]
    if not (summary and signs.opening and signs.closing):
        return []
    ends = (
        term(signs.opening.cell.run, signs.balance(signs.opening)),
        -term(signs.closing.cell.run, signs.balance(signs.closing)),
    )
    found = Sum(NAME, (ends[0], *(_term(f, way) for f, way in zip(summary, ways, strict=True) if way), ends[1]))
    is_plain = sorted(figure.kind for figure in summary) == ["credits", "debits"]
    return [found] if found.holds or is_plain else []
