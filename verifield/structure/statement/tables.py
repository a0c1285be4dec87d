"""Reads every table of dated amounts in a document."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from verifield.model.geometry import BoundingBox
from verifield.structure.statement.columns import Grid, find_grid
from verifield.structure.statement.entries import Entry, gather
from verifield.structure.statement.figures import BALANCES, TOTALS, Figure
from verifield.structure.statement.headers import DATE_ROLES, MONEY_ROLES, VALUE_ROLES, Title
from verifield.structure.statement.lines import Cell, Line
from verifield.structure.statement.parts import Parts, part_line
from verifield.structure.statement.segments import Segment, cut
from verifield.structure.statement.words import COLUMNS
from verifield.values import Conventions, parse_sign


@dataclass(slots=True)
class DailyBalance:
    line: Line
    date: Cell
    amount: Cell


@dataclass(slots=True)
class Tables:
    entries: list[Entry] = field(default_factory=list)
    """Among them are dates that head the rows below, and balances with no amount."""
    daily: list[DailyBalance] = field(default_factory=list)
    strays: list[Line] = field(default_factory=list)
    """Lines in a table that have a date, words and an amount, and are part of no entry."""
    areas: list[BoundingBox] = field(default_factory=list)
    has_fees: bool = False
    """Whether a column of fees stands beside the amounts."""


def read_tables(
    lines: Sequence[Line], figures: dict[int, list[Figure]], conventions: Conventions, books_fees: bool
) -> Tables:
    """Takes the lines that prove to be transactions out of `figures`, and gives the others their columns."""
    tables = Tables()
    titles: list[Title] = []
    grid: Grid | None = None
    segments = cut(lines)
    for segment, following in zip(segments, [*segments[1:], None], strict=True):
        if _is_letterhead(segment, following):
            continue
        if segment.header:
            titles, grid = segment.header.titles, None
            if {"fee"} < {title.role for title in titles if title.role in VALUE_ROLES}:
                tables.has_fees = True
                titles = [replace(t, role="other") if t.role == "fee" and not books_fees else t for t in titles]
            if "description" in segment.header.roles:
                _forget_titles(segment.lines[:3], figures)
        if _is_daily(segment, titles):
            tables.daily += _daily_balances(segment, figures)
            continue
        panels = _panels(segment.lines, titles)
        found: list[Entry] = []
        for own_lines, own_titles in panels:
            body = [line for line in own_lines if not _is_figure(line, figures)]
            own = find_grid(body, own_titles, grid if len(panels) == 1 else None)
            if own is None and (grid or segment.section.kind == "charges"):
                own = grid
            if own is None or not any(column.role in VALUE_ROLES for column in own.money):
                continue
            last = tables.entries[-1] if tables.entries else None
            before = last if last and last.section is segment.section and len(panels) == 1 else None
            parts = [_parts(line, own, figures, segment, conventions) for line in own_lines]
            entries = gather(parts if segment.header else _from_first_row(parts), segment.section, before)
            if titles or grid or _is_table(entries, segment):
                found += entries
                grid = own if any(entry.amount and entry.date for entry in entries) else grid
                tables.strays += [p.line for p in parts if p and not p.values and _is_stray(p, own)]
        rows = [line for entry in found if entry.amount for line in entry.lines]
        if rows:
            boxes = [word.page_box for line in rows for word in (line.row.words[0], line.row.words[-1])]
            tables.areas.append(BoundingBox.on_page(rows[0].page_number, boxes))
        tables.entries += sorted(found, key=lambda entry: entry.index) if len(panels) > 1 else found
    return tables


def _is_letterhead(segment: Segment, following: Segment | None) -> bool:
    """What stands on a page above its header, if it has no row, is no part of the table on the page before."""
    if segment.header or not segment.lines or segment.lines[0] is segment.section.heading:
        return False
    is_above_header = following is not None and following.header is not None and bool(following.lines)
    if not (following and is_above_header and following.lines[0].page_number == segment.lines[0].page_number):
        return False
    return not any(line.is_row_like and line.cells[0].date for line in segment.lines)


def _from_first_row(parts: list[Parts | None]) -> list[Parts | None]:
    """With no header, a number above the first row is an account's or a page's, wherever it stands."""
    is_row = (part and (part.date or any(cell.is_amount for _, cell in part.values)) for part in parts)
    first = next((index for index, found in enumerate(is_row) if found), len(parts))
    return [
        None if part and index < first and (part.values or part.balance) else part for index, part in enumerate(parts)
    ]


def _forget_titles(lines: list[Line], figures: dict[int, list[Figure]]) -> None:
    """A column's title, such as `Closing balance`, is no label of the amount under it."""
    for line in lines:
        if line.index in figures:
            figures[line.index] = [each for each in figures[line.index] if each.label.row >= lines[0].row.row]


def _is_table(entries: list[Entry], segment: Segment) -> bool:
    """Without a header, it takes two rows to make a table, or a heading. Rows may be numbered."""
    starts = [(e, next((run for run in e.words if not run.text.isdigit()), None)) for e in entries]
    rows = sum(bool(e.amount and e.date and first and e.date.run.x < first.x) for e, first in starts)
    return rows >= (1 if segment.section.kind else 2)


def _is_stray(part: Parts, grid: Grid) -> bool:
    start = min(column.x for column in grid.money)
    amounts = [cell for cell in part.line.amounts if cell.is_apart and cell is not part.balance]
    return bool(part.date and part.words) and any(cell.run.right > start for cell in amounts)


def _is_figure(line: Line, figures: dict[int, list[Figure]]) -> bool:
    named = [figure for figure in figures.get(line.index, ()) if figure.kind != "item"]
    if line.cells[0].date:
        return any(figure.is_whole and figure.kind in BALANCES and figure.kind != "overleaf" for figure in named)
    return any(figure.is_whole or not line.dates for figure in named)


def _parts(
    line: Line, grid: Grid, figures: dict[int, list[Figure]], segment: Segment, conventions: Conventions
) -> Parts | None:
    is_title = len(line.cells) == 1 and grid.role_at(line.row) and COLUMNS.whole(line.row.text) in MONEY_ROLES
    if line is segment.section.heading or (is_title and line.cells[0].kind == "text"):
        return None
    parts = part_line(line, grid, conventions)
    named = [figure for figure in figures.get(line.index, ()) if figure.kind != "item"]
    if sum(figure.label.row != line.row.row for figure in named) > 1:
        return None  # A summary that runs across the page has columns of its own.
    if named and (_is_figure(line, figures) or not parts.values):
        figure = named[0]
        # In a table of merged dates, `TOTAL FUEL` with an amount and a balance is a purchase.
        if figure.is_whole or figure.topic or not (parts.values and parts.balance):
            figures[line.index] = [each for figure in figures[line.index] for each in _placed(figure, grid, parts)]
            return None
    if parts.values and parts.date:
        figures.pop(line.index, None)
    return parts


def _placed(figure: Figure, grid: Grid, parts: Parts) -> Iterator[Figure]:
    """A row such as `Carried forward  1,138.85  1,024.43  15,336.33` is two totals and a balance."""
    cells = [(grid.role_at(cell.run), cell) for cell in (figure.cell, *figure.further)]
    placed = [(role, cell) for role, cell in cells if role]
    if figure.kind == "item" or not placed:
        yield figure
        return
    balance = None
    if figure.kind in BALANCES:
        balance = next((cell for role, cell in placed if role == "balance"), placed[0][1] if len(placed) == 1 else None)
    for role, cell in placed:
        if cell is balance or role != "balance":
            kind = figure.kind if cell is balance or figure.kind in TOTALS else "total"
            side = figure.side if cell is figure.cell or cell is balance else None
            if cell is balance and role in ("debit", "credit") and not side:
                side = "debit" if role == "debit" else "credit"
            after = figure.line.cells[figure.line.cells.index(cell) + 1 :] if cell in figure.line.cells else []
            if after and after[0].kind == "sign" and (after[0].run.text[0].isalpha() or role == "amount"):
                side = parse_sign(after[0].run.text)
            date = figure.date or (parts.date and parts.date.date and (parts.date.date, parts.date.run)) or None
            yield Figure(kind, figure.line, cell, figure.label, figure.is_whole, date, side, column=role)


def _is_daily(segment: Segment, titles: list[Title]) -> bool:
    roles = {title.role for title in titles}
    rows = [line for line in segment.lines if line.is_row_like]
    if not rows or 2 * sum(any(cell.kind == "text" for cell in line.cells) for line in rows) > len(rows):
        return False
    only_balances = "balance" in roles and roles.isdisjoint(VALUE_ROLES) and sum(len(row.dates) for row in rows) > 1
    return segment.section.kind == "daily" or only_balances


def _daily_balances(segment: Segment, figures: dict[int, list[Figure]]) -> Iterator[DailyBalance]:
    for line in segment.lines:
        cells = [cell for cell in line.cells if cell.kind != "mark"]
        if line.dates and not any(cell.kind == "text" and len(cell.run.words) > 1 for cell in cells):
            figures.pop(line.index, None)
            for date, amount in pairwise(cells):
                if date.date and amount.money:
                    yield DailyBalance(line, date, amount)


def _panels(lines: list[Line], titles: list[Title]) -> list[tuple[list[Line], list[Title]]]:
    """Checks are often listed several to a line, under the same titles over again."""
    roles = [title.role for title in titles]
    count = roles.count(roles[0]) if roles and roles[0] else 0
    if count < 2 or min(sum(role in kind for role in roles) for kind in (DATE_ROLES, MONEY_ROLES)) < count:
        return [(lines, titles)]
    edges = [title.x for title in titles if title.role == roles[0]][1:]
    panels: list[tuple[list[Line], list[Title]]] = [([], []) for _ in range(count)]
    for title in titles:
        panels[bisect_left(edges, title.right)][1].append(title)
    for line in lines:
        places = [
            bisect_left(edges, cell.run.right - 0.2 * line.unit) if line.dates else count - 1 for cell in line.cells
        ]
        for place in dict.fromkeys(places):
            cells = [cell for cell, own in zip(line.cells, places, strict=True) if own == place]
            panels[place][0].append(line.with_cells(cells))
    return panels
