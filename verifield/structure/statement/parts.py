"""Shares one line's cells out among a table's columns."""

import re
from dataclasses import dataclass, replace

from verifield.layout.text import PlacedWord, Run
from verifield.structure.scans import is_scanned
from verifield.structure.statement.columns import Column, Grid
from verifield.structure.statement.headers import VALUE_ROLES
from verifield.structure.statement.lines import Cell, Line
from verifield.structure.statement.money import read_money, read_worn_money
from verifield.values import Conventions, parse_date, parse_sign

_DATE_LOOKALIKES = str.maketrans("OoIl|SB,:", "0011158..")
_FIGURES_ONLY = re.compile(r"[\dOoIl|SB./,:\- ]+")
_FIRST_FIGURES = re.compile(r"[-+]?\d\d?")


@dataclass(slots=True)
class Parts:
    """What one line has in each column."""

    line: Line
    date: Cell | None
    other_dates: dict[str, Cell]
    values: list[tuple[str, Cell]]
    balance: Cell | None
    words: list[Run]
    reference: Run | None
    is_foreign: bool
    """Whether its words stand in the column of dates, as a footer's do."""


def part_line(line: Line, grid: Grid, conventions: Conventions) -> Parts:
    main = grid.dates[0]
    dates = {c.role or "": cell for c in grid.dates for cell in line.dates if c.overlap(cell.run) > 0}
    money: dict[str, Cell] = {}
    for cell in line.cells:
        role = grid.role_at(cell.run) if cell.money and cell.run.x > main.x else None
        if role and (cell.is_apart or _is_flush(cell.run, grid, role)):
            money[role] = _with_its_start(cell, line, conventions)
    used = {word for cell in (*dates.values(), *money.values()) for word in cell.run.words}
    date = dates.pop(main.role or "", None)
    if date is None and money:
        date = _worn_date(line, main, used, conventions)
    if date or money:
        has_value = any(role in money for role in VALUE_ROLES)
        for column in grid.money:
            is_missing = column.role not in money and (column.role == "balance" or not has_value)
            if is_missing and column.role and (worn := _worn_money(line, column, used, conventions)):
                money[column.role], has_value = worn, has_value or column.role != "balance"
    _attach_signs(line, money, used)
    words = [_without(cell.run, used) for cell in line.cells if cell.kind != "mark" and cell.run.text not in "-–—"]
    runs = [run for run in words if run]
    reference = next((run for run in runs if _is_reference(run, grid)), None)
    balance = money.pop("balance", None)
    values = [(role, cell) for role, cell in money.items() if cell.money and cell.money.magnitude != 0]
    is_foreign = date is None and any(run.x < main.right - line.unit and run.right > main.x for run in runs)
    runs = [run for run in runs if run is not reference]
    return Parts(line, date, dates, values or [*money.items()][:1], balance, runs, reference, is_foreign)


def _with_its_start(cell: Cell, line: Line, conventions: Conventions) -> Cell:
    """OCR may put a space after a narrow first figure, as in `-1 14,25`."""
    index = line.cells.index(cell)
    start = line.cells[index - 1].run
    if not index or not _FIRST_FIGURES.fullmatch(start.text) or start.words[0].block is not cell.run.words[0].block:
        return cell
    money = read_money(start.text + cell.run.text, conventions)
    if money is None or cell.run.x - start.right > line.unit or not is_scanned(start):
        return cell
    return Cell(Run.joining([start, cell.run]), "money", money=replace(money, doubt=money.doubt or "stray_mark"))


def _is_flush(run: Run, grid: Grid, role: str) -> bool:
    return any(column.role == role and abs(column.right - run.right) < run.height for column in grid.money)


def _is_reference(run: Run, grid: Grid) -> bool:
    under = any(title.role == "reference" and title.overlap(run.x, run.right) > 0 for title in grid.titles)
    return under and sum(any(map(str.isalnum, w.text)) for w in run.words) <= 2 and any(map(str.isdigit, run.text))


def _without(run: Run, used: set[PlacedWord]) -> Run | None:
    words = [word for word in run.words if word not in used and word.text]
    return run if len(words) == len(run.words) else Run(words) if words else None


def _inside(line: Line, column: Column, used: set[PlacedWord]) -> list[PlacedWord]:
    slack = 0.6 * line.unit
    words = [word for cell in line.cells for word in cell.run.words if word not in used]
    return [word for word in words if column.x - slack < word.x + word.width / 2 < column.right + slack]


def _worn_date(line: Line, column: Column, used: set[PlacedWord], conventions: Conventions) -> Cell | None:
    words = [word for word in _inside(line, column, used) if word.x + word.width / 2 < column.right]
    run = Run(words) if words else None
    if (
        run is None
        or not (any(map(str.isdigit, run.text)) or not run.text)
        or run.width > 2 * (column.right - column.x)
    ):
        return None
    text = run.text.strip(".,'·-:| ")
    date = parse_date(text, conventions)
    if date is None and _FIGURES_ONLY.fullmatch(text):
        date = parse_date(text.translate(_DATE_LOOKALIKES).replace(" ", ""), conventions)
        date = date and replace(date, doubt="glued")
    used.update(words)
    return Cell(run, "date", date)


def _worn_money(line: Line, column: Column, used: set[PlacedWord], conventions: Conventions) -> Cell | None:
    """Whatever stands by itself in a money column is its cell, unless it is a placeholder or a sign."""
    words = _inside(line, column, used)
    if not words or len(words) > 3:
        return None
    run = Run(words)
    has_figures = any(map(str.isdigit, run.text))
    if run.text and not has_figures and (sum(map(str.isalpha, run.text)) < 3 or parse_sign(run.text)):
        return None
    is_cell = any(cell.run.words[0] is words[0] and cell.run.words[-1] is words[-1] for cell in line.cells)
    if not is_cell and not (has_figures and abs(run.right - column.right) < 0.5 * line.unit):
        return None
    if run.text and not has_figures and not is_scanned(run):
        return None
    used.update(words)
    return Cell(run, "money", money=read_worn_money(run.text, conventions))


def _attach_signs(line: Line, money: dict[str, Cell], used: set[PlacedWord]) -> None:
    """A sign word belongs to the amount before it. A single column of amounts takes its sign from anywhere."""
    signs = [cell for cell in line.cells if cell.kind == "sign" and cell.run.words[0] not in used]
    for sign in signs:
        before = [(role, cell) for role, cell in money.items() if cell.run.x < sign.run.x]
        role, cell = max(before, key=lambda pair: pair[1].run.x, default=("amount", money.get("amount")))
        is_word = sign.run.text[0].isalpha()
        if cell is None or cell.money is None or cell.money.sign or not (is_word or role == "amount"):
            continue
        if not is_word and -sign.run.overlap_x(cell.run) > 5 * line.unit:
            continue
        signed = replace(cell.money, sign=parse_sign(sign.run.text))
        money[role] = Cell(Run.joining([cell.run, sign.run]), "money", money=signed)
        used.update(sign.run.words)
