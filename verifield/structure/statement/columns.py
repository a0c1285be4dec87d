"""Finds a segment's columns from where its dates and amounts stand, and what each holds from titles and arithmetic."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from itertools import combinations, pairwise
from statistics import median

from verifield.layout.text import Run
from verifield.structure.statement.headers import DATE_ROLES, MONEY_ROLES, VALUE_ROLES, Title
from verifield.structure.statement.lines import Cell, Line

_MOST_COLUMNS = 8
_LONGEST_AMOUNT = 10**10
"""A greater one is a reference run into an amount, and would join two columns."""


@dataclass(slots=True, eq=False)
class Column:
    x: float
    right: float
    cells: dict[int, Cell] = field(default_factory=dict)
    """By the index of their line."""
    role: str | None = None

    def overlap(self, run: Run) -> float:
        return min(self.right, run.right) - max(self.x, run.x)

    def filled(self) -> dict[int, Decimal]:
        return {index: c.money.magnitude for index, c in self.cells.items() if c.money and c.money.magnitude}


@dataclass(slots=True)
class Grid:
    dates: list[Column]
    """The one that gives the rows their date comes first."""
    money: list[Column]
    titles: list[Title]

    def role_at(self, run: Run) -> str | None:
        """The money column in which the run stands, or failing that the title over it."""
        column = max(self.money, key=lambda each: each.overlap(run), default=None)
        if column and column.overlap(run) > 0:
            return column.role
        title = max(self.titles, key=lambda each: each.overlap(run.x, run.right), default=None)
        return title.role if title and title.role in MONEY_ROLES and title.overlap(run.x, run.right) > 0 else None

    def guide(self) -> list[Title]:
        """Titles for a segment that goes on without a header."""
        seen = [Title(column.role, column.x, column.right) for column in (*self.dates, *self.money)]
        roles = {title.role for title in seen}
        rest = [t for t in self.titles if t.role not in roles and all(t.overlap(s.x, s.right) <= 0 for s in seen)]
        return sorted(seen + rest, key=lambda title: title.x)


def find_grid(lines: Sequence[Line], titles: list[Title], before: Grid | None = None) -> Grid | None:
    """`lines` are those that may be transactions. `before` is the grid that a segment with no header goes on from."""
    dates = _date_columns(lines)
    if not dates:
        return None
    if before:
        shift = median(cell.run.x for cell in dates[0].cells.values()) - min(column.x for column in before.dates)
        titles = [replace(title, x=title.x + shift, right=title.right + shift) for title in before.guide()]
    money = _money_columns(lines, dates[0], titles)
    _name_by_titles(money, titles)
    money = [column for column in money if column.role not in ("other", "description", "reference", *DATE_ROLES)]
    money = sorted(sorted(money, key=lambda column: -len(column.cells))[:_MOST_COLUMNS], key=lambda column: column.x)
    _find_balance(money)
    _settle_values(money)
    kept = [column for column in money if column.role in MONEY_ROLES]
    titles = [replace(t, role="other") if _heads_only_others(t, money) else t for t in titles]
    return Grid(_name_dates(dates, titles), kept, titles)


def _heads_only_others(title: Title, columns: list[Column]) -> bool:
    """Such a title mustn't make values of the amounts under it, which arithmetic has shown to be none."""
    under = {column.role for column in columns if title.overlap(column.x, column.right) > 0}
    return title.role in MONEY_ROLES and under == {"other"}


def _clusters(cells: Iterable[tuple[int, Cell]]) -> list[Column]:
    columns: list[Column] = []
    for index, cell in sorted(cells, key=lambda pair: pair[1].run.x):
        run = cell.run
        if not columns or run.x > columns[-1].right - min(0.4 * run.height, run.width / 2):
            columns.append(Column(run.x, run.right))
        columns[-1].right = max(columns[-1].right, run.right)
        columns[-1].cells[index] = cell
    return columns


def _date_columns(lines: Sequence[Line]) -> list[Column]:
    """From the left. A date with no amount on its line counts where most have theirs on another."""
    dated = [line for line in lines if line.dates]
    rows = [line for line in dated if line.is_row_like]
    if 2 * len(rows) < len(dated):
        rows += [line for line in dated if line.cells[0].date and not line.is_row_like]
    columns = _clusters((line.index, cell) for line in rows for cell in line.dates)
    most = max((len(column.cells) for column in columns), default=0)
    # Where a day's date is printed once, the value dates beside it are many more.
    opening = [sum(line.cells[0] is column.cells.get(line.index) for line in rows) for column in columns[:1]]
    is_merged = bool(opening) and opening[0] >= max(2, 0.02 * most)
    return [c for c in columns if len(c.cells) >= 0.25 * most or (is_merged and c is columns[0])][:3]


def _money_columns(lines: Sequence[Line], dates: Column, titles: list[Title]) -> list[Column]:
    """The amounts of dated lines make the columns, so that nothing under the table can run two of them together."""
    money_titles = [title for title in titles if title.role in (*MONEY_ROLES, "side")]
    seeds: list[tuple[int, Cell]] = []
    others: list[tuple[int, Cell]] = []
    awaits_amount, above = False, None
    for line, below in zip(lines, [*lines[1:], None], strict=True):
        is_dated = any(dates.overlap(cell.run) > 0 for cell in line.dates)
        is_dated_below = below is not None and below.index in dates.cells and not below.amounts
        if not is_dated and not (is_dated_below and money_titles) and (above is None or line.gap_below(above) > 4):
            continue
        cells = [cell for cell in line.cells if _is_candidate(cell, money_titles) and cell.run.x > dates.x]
        if not cells and is_dated and line.amounts and line.amounts[-1] is line.cells[-1]:
            cells = line.amounts[-1:]
        (seeds if is_dated or awaits_amount else others).extend((line.index, cell) for cell in cells)
        awaits_amount, above = (is_dated or awaits_amount) and not cells, line
    columns = _clusters(seeds)
    apart = []
    for index, cell in others:
        column = max(columns, key=lambda each: each.overlap(cell.run), default=None)
        if column and column.overlap(cell.run) > 0:
            column.cells[index] = cell
        else:
            apart.append((index, cell))
    return sorted(columns + _clusters(apart), key=lambda column: column.x)


def _is_candidate(cell: Cell, money_titles: list[Title]) -> bool:
    if cell.money is None or (cell.money.magnitude or 0) >= _LONGEST_AMOUNT:
        return False
    if cell.is_apart and cell.money.is_clear:
        return True
    reach = 1.5 * cell.run.height if cell.is_apart else 0
    return any(title.overlap(cell.run.x - reach, cell.run.right) > 0 for title in money_titles)


def _name_by_titles(columns: list[Column], titles: list[Title]) -> None:
    taken: dict[Column, Title] = {}
    for column in columns:
        title = max(titles, key=lambda each: each.overlap(column.x, column.right), default=None)
        if title and title.overlap(column.x, column.right) > 0:
            taken[column] = title
    for column in columns:
        if column not in taken and titles:
            # Amounts are set flush right, and their titles often aren't.
            left = [title for title in titles if title.x < column.x][-1:]
            right = [title for title in titles if title.x >= column.x][:1]
            free = [t for t in left + right if t.role in MONEY_ROLES and t not in taken.values()]
            near = [t for t in free if t in left or t.x - column.right < column.right - column.x]
            if choice := near or [title for title in left if title.role == "description" and right]:
                taken[column] = choice[0]
    for column, title in taken.items():
        column.role = "amount" if title.role == "side" else title.role
    money_titles = [title for title in titles if title.role in MONEY_ROLES]
    named = [column for column in columns if column.role in MONEY_ROLES]
    if len(named) == len(money_titles):
        for column, title in zip(named, money_titles, strict=True):
            column.role = title.role
    elif columns and not named and money_titles and any(cell.is_amount for cell in columns[-1].cells.values()):
        columns[-1].role = None


def _find_balance(columns: list[Column]) -> None:
    """Whatever its title, a column that moves by the other columns' amounts holds the balance."""
    if len(columns) < 2:
        return
    filled = [column.filled() for column in columns]
    scores = {}
    for column, own in zip(columns, filled, strict=True):
        steps = [
            any(other.get(index) in (abs(a - b), a + b) for other in filled if other is not own for index in (i, j))
            for (i, a), (j, b) in pairwise(sorted(own.items()))
        ]
        if sum(steps) >= max(2, 0.5 * len(steps)):
            scores[column] = sum(steps)
    titled = [column for column in columns if column.role == "balance"]
    if scores and not any(column in scores for column in titled):
        titled = [max(reversed(scores), key=scores.__getitem__)]
    elif not titled and columns[-1].role is None:
        shared = sum(any(index in other for other in filled[:-1]) for index in filled[-1])
        titled = (
            columns[-1:]
            if shared >= 0.8 * len(filled[-1]) > 0 and sum(map(len, filled[:-1])) >= len(filled[-1])
            else []
        )
    titled += [column for column in columns if any(_is_twin(column, other, columns) for other in titled)]
    best = max(titled, key=lambda column: (scores.get(column, 0), len(column.cells)), default=None)
    for column in columns:
        is_balance_too = column in titled or column.role == "balance"
        column.role = "balance" if column is best else "other" if is_balance_too else column.role
    if best in scores:
        _drop_what_moves_nothing(columns, columns.index(best))


def _is_twin(column: Column, balance: Column, columns: list[Column]) -> bool:
    """A second balance, such as the one by value date, is the same on most lines, and never a line's only amount."""
    own = column.filled()
    valued = {index for other in columns if other not in (column, balance) for index in other.filled()}
    is_alike = 2 * len(own.items() & balance.filled().items()) > len(own) > 1
    return column.role != "balance" and is_alike and own.keys() <= valued


def _drop_what_moves_nothing(columns: list[Column], balance: int) -> None:
    """Past the balance, a column that is filled only on other amounts' lines is a remark, such as fees to come."""
    valued = {index for column in columns[:balance] if column.role != "other" for index in column.filled()}
    for column in columns[balance + 1 :]:
        if column.filled().keys() <= valued:
            column.role = "other"


def _settle_values(columns: list[Column]) -> None:
    """Of two columns that are filled on the same lines, one is a foreign amount or a fee, and isn't the row's value."""
    values = [column for column in columns if column.role in (None, *VALUE_ROLES) and column.role != "fee"]
    for left, right in combinations(values, 2):
        if {left.role, right.role} == {"debit", "credit"} or "other" in (left.role, right.role):
            continue
        a, b = left.filled(), right.filled()
        if 2 * len(a.keys() & b.keys()) > min(len(a), len(b)):
            keeps_left = left.role is not None and (right.role is None or len(a) > len(b))
            (right if keeps_left else left).role = "other"
    values = [column for column in values if column.role != "other"]
    roles = {column.role for column in values}
    unnamed = [column for column in values if column.role is None]
    if len(values) >= 2 and roles <= {None}:
        values[-2].role, values[-1].role = "first", "second"
    elif unnamed and roles == {None}:
        unnamed[-1].role = "amount"
    elif unnamed and len(roles) == 2 and "amount" not in roles:
        opposite = {"debit": "credit", "credit": "debit", "first": "second", "second": "first"}
        unnamed[-1].role = opposite[next(role for role in roles if role)]
    elif len(values) == 2 and roles == {"amount"}:
        values[0].role, values[1].role = "first", "second"


def _name_dates(columns: list[Column], titles: list[Title]) -> list[Column]:
    date_titles = [title for title in titles if title.role in DATE_ROLES]
    for column in columns:
        over = max(titles, key=lambda title: title.overlap(column.x, column.right), default=None)
        if over and over.overlap(column.x, column.right) > 0:
            column.role = over.role
    if len(date_titles) == len(columns):
        for column, title in zip(columns, date_titles, strict=True):
            column.role = title.role
    first, *rest = columns
    # A description may open with a date of its own.
    rest = [c for c in rest if c.role in DATE_ROLES or (c.role is None and 2 * len(c.cells) > len(first.cells))]
    if first.role not in DATE_ROLES:
        first.role = "date"
    for column in rest:
        if column.role in (None, first.role):
            column.role = "posting_date" if first.role == "transaction_date" else "value_date"
    order = ("transaction_date", "date", "posting_date", "value_date")
    full = [c for c in (first, *rest) if c is first or 2 * len(c.cells) > len(first.cells)]
    main = min(full, key=lambda column: order.index(column.role or "date"))
    return [main, *(column for column in (first, *rest) if column is not main)]
