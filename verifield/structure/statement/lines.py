"""Each row of a page as dates, amounts and the text between them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from verifield.layout.text import Row, Run
from verifield.structure.context import Context
from verifield.structure.scans import with_whole_cents
from verifield.structure.statement.money import Money, plain_money, read_money
from verifield.values import Conventions, Date, currency_code, find_amounts, find_dates, parse_date, parse_sign
from verifield.values.dates import DAY_AND_MONTH, has_digit, month_number

_HAS_CENTS = re.compile(r"[.,]\d\d(?!\d)").search
_MAY_HOLD_DATE = re.compile(r"\d[./\-–] ?\d|\d\d \d\d \d{4}|(?<!\d)\d\d?(?!\d)").search
_OPENS_AMOUNT = re.compile(r"[-+−–(]?[$€£₹]?[-−–(]?")
_THOUSANDS = re.compile(r"[-+]?\d{1,3}(?: \d{3})*")
_LONGEST_CELL, _LONGEST_RUN = 32, 240
_parse_date = lru_cache(maxsize=1024)(parse_date)  # the rows of one day share their date


@dataclass(slots=True, eq=False)
class Cell:
    run: Run
    kind: Literal["text", "date", "money", "sign", "mark"]
    """A sign is a lone `-`, `CR` or `Af`; a mark is a currency, a speck or unread ink."""
    date: Date | None = None
    money: Money | None = None
    is_apart: bool = True
    """False for a date or an amount in the midst of words."""

    @property
    def is_amount(self) -> bool:
        return self.money is not None and self.money.is_clear


@dataclass(slots=True, eq=False)
class Line:
    index: int
    """Its place in the whole document."""
    row: Row
    page_number: int
    unit: float
    """The height of a line of text on its page."""
    cells: list[Cell]

    @property
    def amounts(self) -> list[Cell]:
        return [cell for cell in self.cells if cell.is_amount]

    @property
    def dates(self) -> list[Cell]:
        """Those that could stand in a column of dates."""
        return [cell for cell in self.cells if cell.date and cell.is_apart]

    @property
    def is_row_like(self) -> bool:
        """Whether it has a date, and further right a number."""
        dates = self.dates
        return bool(dates) and any(cell.money and cell.run.x > dates[0].run.x for cell in self.cells)

    def with_cells(self, cells: list[Cell]) -> "Line":
        row = self.row if len(cells) == len(self.cells) else Row([cell.run for cell in cells])
        return Line(self.index, row, self.page_number, self.unit, cells)

    def gap_below(self, above: "Line") -> float:
        """The distance between the two lines' middles, in heights of a line."""
        return (self.row.center[1] - above.row.center[1]) / self.unit


def read_lines(context: Context) -> list[Line]:
    lines: list[Line] = []
    conventions = context.conventions
    for page in context.layout.pages:
        for row in page.rows:
            if not row.words[0].askew:
                runs = _rejoined(_with_whole_date(list(map(with_whole_cents, row.runs)), conventions), conventions)
                cells = [cell for run in runs for cell in _cells(run, conventions)]
                _find_dotted_dates(cells, conventions)
                lines.append(Line(len(lines), row, page.page.page_number, page.line_height or 1.0, cells))
    return lines


def _with_whole_date(runs: list[Run], conventions: Conventions) -> list[Run]:
    """The month and the day that open a row may each have a narrow column, as in `Apr   2`."""
    if len(runs) < 3 or runs[1].x - runs[0].right > 2.5 * runs[0].height:
        return runs
    day, month = sorted(run.text for run in runs[:2])
    if len(day) <= 2 and day.isdigit() and month.isalpha() and month_number(month, conventions):
        return [Run.joining(runs[:2]), *runs[2:]]
    return runs


def _rejoined(runs: list[Run], conventions: Conventions) -> list[Run]:
    """Puts a sign, or thousands set off by a space, back with the amount that OCR parted them from."""
    joined = runs[:1]
    for run in runs[1:]:
        last = joined[-1]
        gap = (run.x - last.right) / max(run.height, 0.01)
        if gap < 1 and run.text and last.text:
            is_mark = _OPENS_AMOUNT.fullmatch(last.text) or (len(run.text) < 3 and not has_digit(run.text))
            is_group = gap < 0.5 and conventions.group == " " and _THOUSANDS.fullmatch(last.text)
            if (is_mark or is_group) and read_money(f"{last.text} {run.text}", conventions):
                joined[-1] = Run.joining([last, run])
                continue
        joined.append(run)
    return joined


def _cells(run: Run, conventions: Conventions) -> Iterator[Cell]:
    text = run.text
    if not has_digit(text):
        if len(text) < 8 and parse_sign(text):
            yield Cell(run, "sign")
        elif len(text) < 5 and (not any(map(str.isalpha, text)) or currency_code(text, conventions)):
            yield Cell(run, "mark")
        else:
            yield Cell(run, "text")
    elif money := plain_money(text, conventions):
        yield Cell(run, "money", money=money)
    elif len(text) <= _LONGEST_CELL and (date := _parse_date(text.strip("*'·:|"), conventions)):
        yield Cell(run, "date", date=date)
    elif money := read_money(text, conventions):
        yield Cell(run, "money", money=money)
    else:
        yield from _parts(run, conventions) if len(text) <= _LONGEST_RUN else [Cell(run, "text")]


def _parts(run: Run, conventions: Conventions) -> list[Cell]:
    text = run.text
    found = [(d.start, d.end, d, None) for d in find_dates(text, conventions)] if _MAY_HOLD_DATE(text) else []
    amounts = find_amounts(text, conventions) if _HAS_CENTS(text) else []
    values = [*found, *((number.start, number.end, None, Money.of(number)) for number in amounts)]
    cells: list[Cell] = []
    position, after_words = 0, False
    for start, end, date, money in sorted(values, key=lambda value: value[0]):
        if between := text[position:start].strip():
            cells.append(Cell(run.span(position, start), "text"))
            # A weekday may stand before a date.
            after_words |= sum(map(str.isalpha, between)) > (3 if date else 0)
        cells.append(Cell(run.span(start, end), "date" if date else "money", date, money, not after_words))
        position = end
    if rest := text[position:].strip():
        # As in `48.06 D`, where no `C` shows the letter to be a sign.
        is_sign = len(cells) == 1 and cells[0].money and len(rest) == 1 and rest.isalpha() and parse_sign(rest)
        cells.append(Cell(run.span(position, len(text)) if position else run, "sign" if is_sign else "text"))
    return cells


def _find_dotted_dates(cells: list[Cell], conventions: Conventions) -> None:
    """`12.10` is a date where it opens a line that goes on with words and ends in an amount."""
    if len(cells) < 3 or not DAY_AND_MONTH.fullmatch(cells[0].run.text):
        return
    for cell in cells[:2]:
        if cell.money and DAY_AND_MONTH.fullmatch(cell.run.text) and any(other.kind == "text" for other in cells[1:3]):
            cell.date = parse_date(cell.run.text, conventions)
            if cell.date:
                cell.kind, cell.money = "date", None
