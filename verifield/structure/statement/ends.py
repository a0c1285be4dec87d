"""Which of the printed balances open an account, which close it, and which stand between its rows."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from verifield.structure.statement.accounts import magnitude
from verifield.structure.statement.figures import BALANCES, Figure
from verifield.structure.statement.lines import Cell
from verifield.structure.statement.postings import Posting
from verifield.values import Sign


@dataclass(slots=True)
class Balances:
    """Of each end, every figure that claims to be it, the likeliest first."""

    opening: list[Figure] = field(default_factory=list)
    closing: list[Figure] = field(default_factory=list)
    between: list[Figure] = field(default_factory=list)
    weak_closing: list[Figure] = field(default_factory=list)
    """Such as `Total due`: the closing balance only if nothing else is, and the rows lead to it."""
    goes_on: bool = False
    """Whether the last balance is carried to a page that isn't there."""


def balance_value(cell: Cell, polarity: int, side: Sign | None = None) -> Decimal | None:
    """`polarity` is -1 where what the holder owes is printed as a positive number."""
    if cell.money is None or cell.money.magnitude is None:
        return None
    sign = cell.money.sign or side
    if sign in ("debit", "credit"):
        return cell.money.magnitude * (1 if sign == "credit" else -1)
    return cell.money.magnitude * (-polarity if sign in ("minus", "brackets") else polarity)


def sort_balances(figures: Sequence[Figure], postings: Sequence[Posting], newest_first: bool) -> Balances:
    first = postings[0].entry.index if postings else 0
    last = postings[-1].entry.index if postings else 0
    found = Balances()
    above: list[Figure] = []
    below: list[Figure] = []
    for figure in sorted(figures, key=lambda each: each.line.index):
        is_inside = first < figure.line.index < last
        if figure.kind not in (*BALANCES, "bare"):
            continue
        if is_inside and figure.column and figure.kind != "owed":
            found.between.append(figure)
        elif figure.kind in ("opening", "closing"):
            (found.opening if figure.kind == "opening" else found.closing).append(figure)
        elif figure.kind == "owed" or (figure.kind == "balance" and not figure.date and not figure.column):
            found.weak_closing.append(figure)
        elif not is_inside:
            (above if figure.line.index <= first else below).append(figure)
    _keep_page_summaries(found)
    _share_ends(found, above, below, newest_first)
    days = [posting.day[-5:] for posting in postings if posting.day][:: -1 if newest_first else 1]
    for figure in [] if found.opening or not days else found.weak_closing:
        # A balance as at the first day is no closing one.
        if figure.date and figure.date[0].iso[-5:] <= days[0] < days[-1] and figure in above:
            found.opening.append(figure)
            found.weak_closing.remove(figure)
            break
    return found


def _keep_page_summaries(found: Balances) -> None:
    """The summary may be printed again between the rows, in line with their columns."""
    kinds = Counter(figure.kind for figure in found.between)
    for figure in [each for each in found.between if each.kind in ("opening", "closing")]:
        end = found.opening if figure.kind == "opening" else found.closing
        if magnitude(end[0].cell) == magnitude(figure.cell) if end else kinds[figure.kind] == 1:
            end.append(figure)
            found.between.remove(figure)


def _share_ends(found: Balances, above: list[Figure], below: list[Figure], newest_first: bool) -> None:
    """Balances that are named by their place or their date."""
    dated = [figure for figure in above + below if figure.kind == "balance" and figure.date and not figure.column]
    days = sorted({figure.date[0].iso for figure in dated if figure.date})
    if any(day.startswith("-") for day in days):
        days = list(dict.fromkeys(figure.date[0].iso for figure in dated if figure.date))
    has_opening = bool(found.opening)
    for figure in above + below:
        is_early = (figure in above) != newest_first
        if figure in dated and figure.date:
            day = figure.date[0].iso
            if len(days) > 1 and day == days[0] and not has_opening:
                found.opening.append(figure)
            elif day == days[-1] or len(days) > 1:
                found.weak_closing.insert(0 if day == days[-1] else len(found.weak_closing), figure)
        elif figure.kind == "carried":
            found.closing.append(figure)
        elif not (figure in below and found.opening) if figure.kind == "brought" else figure.column and is_early:
            found.opening.append(figure)
        elif figure.column:
            found.between.append(figure)
            found.goes_on = figure.kind == "overleaf"
            if figure.kind == "balance":
                found.weak_closing.insert(0, figure)
    if not found.opening and len(days) == 1 and dated[0] in above and len(found.weak_closing) + len(found.closing) > 1:
        found.opening.append(dated[0])
        found.weak_closing.remove(dated[0])
