"""Amounts that a label names: balances, totals and the lines of a summary."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from verifield.layout.text import Run
from verifield.structure.labels import Found
from verifield.structure.statement.headers import section_kind
from verifield.structure.statement.lines import Cell, Line
from verifield.structure.statement.money import read_worn_money
from verifield.structure.statement.words import BALANCE_SIDES, FIGURES, FILLERS
from verifield.values import Conventions, Date, Sign, find_dates, parse_sign

BALANCES = ("opening", "closing", "brought", "carried", "overleaf", "owed", "balance")
TOTALS = ("credits", "debits", "total")

_LONGEST_LABEL = 14
_LINES_ABOVE = 3
_REWARDS = ("points", "rewards", "reward", "cashback", "cash back", "miles", "year to date", "punkte", "puntos")
_REWARDS_REACH = 7
_CAPTIONS = ("opening", "closing", "credits", "debits")
_LONGEST_COLUMN = 16


@dataclass(slots=True, eq=False)
class Figure:
    kind: str
    """A kind of `FIGURES`, or `item` for any other labelled amount."""
    line: Line
    cell: Cell
    label: Run
    is_whole: bool = False
    """Whether the label has no words but those of its kind, so that it is no payee's name."""
    date: tuple[Date, Run] | None = None
    side: Sign | None = None
    """What its label, a word after it or its column says of its sign."""
    further: list[Cell] = field(default_factory=list)
    """More amounts after the same label."""
    column: str | None = None
    """Its column's role, if it stands in a table."""

    @property
    def topic(self) -> str | None:
        """Which rows it adds up, as a kind of `SECTIONS`."""
        return {"credits": "credit", "debits": "debit"}.get(self.kind) or section_kind(self.label.text)


def find_figures(lines: Sequence[Line], conventions: Conventions) -> dict[int, list[Figure]]:
    """By the index of the amount's line."""
    found = {}
    for line in lines:
        # Most lines are transactions, and need no closer look.
        if line.dates and line.cells[0].date and len(line.amounts) < len(line.cells) - len(line.dates):
            texts = [cell.run.text for cell in line.cells if cell.kind == "text"]
            if texts and not any(label.kind in BALANCES for label in FIGURES.find(texts[0])):
                continue
        figures = list(_beside(line, conventions)) if len(line.cells) > 1 else []
        figures += _beneath(lines, line, figures, conventions)
        figures = [figure for figure in figures if not _is_of_rewards(lines, figure)]
        if figures:
            found[line.index] = figures
    return found


def _beside(line: Line, conventions: Conventions) -> Iterator[Figure]:
    before: list[Cell] = []
    figure = None
    for cell in line.cells:
        words = [each for each in before if each.kind == "text"]
        if words and not cell.is_amount and cell.is_apart and cell is line.cells[-1]:
            cell = _worn(cell, words[-1], conventions)
        if not cell.is_amount and not (cell.money and cell.money.doubt == "misshapen"):
            if cell.kind == "sign" and figure and not before and len(figure.further) == 0:
                figure.side = parse_sign(cell.run.text) if cell.run.text[0].isalpha() else figure.side
            before.append(cell)
            continue
        if words:
            figure = _labelled(line, cell, _label_cells(before), conventions)
            if figure:
                yield figure
        elif figure:
            figure.further.append(cell)
        before = []


def _worn(cell: Cell, label: Cell, conventions: Conventions) -> Cell:
    """What follows a balance's label is its amount, even without cents."""
    if cell.date or sum(map(str.isdigit, cell.run.text)) < 1 or len(cell.run.words) > 2:
        return cell
    if FIGURES.whole(label.run.text) not in ("opening", "closing", "brought", "carried", "credits", "debits"):
        return cell
    money = read_worn_money(cell.run.text, conventions)
    if money.magnitude is None:
        return cell
    return Cell(cell.run, "money", money=replace(money, is_clear=True))


def _label_cells(before: list[Cell]) -> list[Cell]:
    """The nearest phrase with its date. An earlier one counts if the nearest says nothing, as in `Balance | as at`."""
    texts = [index for index, cell in enumerate(before) if cell.kind == "text"]
    start = texts[-1]
    for index in texts[:-4:-1]:
        text = before[index].run.text
        if FIGURES.find(text):
            start = index
            break
        if _own_words(text, []):
            break
    return before[start - 1 if start and before[start - 1].date else start :]


def _beneath(lines: Sequence[Line], line: Line, beside: list[Figure], conventions: Conventions) -> Iterator[Figure]:
    """Amounts under their labels, as in a summary that runs across the page."""
    named = {cell for figure in beside if figure.kind != "item" for cell in (figure.cell, *figure.further)}
    if line.is_row_like and any(cell.kind == "text" for cell in line.cells[1:2]) and line.cells[0].date:
        return
    for cell in line.amounts:
        if cell in named or not cell.is_apart:
            continue
        caption = _caption(lines, line, cell)
        stack = caption or _label_above(lines, line, cell)
        figure = _labelled(line, cell, stack, conventions) if stack else None
        rival = next((other for other in beside if other.cell is cell), None)
        if figure and (rival is None or caption or (figure.kind in ("opening", "closing") and figure.is_whole)):
            if rival:
                beside.remove(rival)
            yield figure


def _label_above(lines: Sequence[Line], line: Line, amount: Cell) -> list[Cell]:
    stack: list[Cell] = []
    low = amount.run
    for above in lines[max(line.index - _LINES_ABOVE - 2, 0) : line.index][::-1]:
        reach = (0.9 if stack else 2.0) * max(line.unit, low.height)
        if above.page_number != line.page_number or low.y - above.row.bottom > reach:
            break
        over = [other for other in above.cells if other.run.overlap_x(low) > 0 and other.kind != "mark"]
        is_taken = bool(over) and any(other.is_amount for other in above.cells[above.cells.index(over[-1]) :][:2])
        if is_taken or any(other.money for other in over) or len(stack) > _LINES_ABOVE:
            break
        if over:
            # A label's date is a cell of its own, but of the same phrase.
            runs = [run for run in above.row.runs if run.overlap_x(low) > 0]
            low = max(runs, key=low.overlap_x)
            stack.insert(0, Cell(low, "text"))
            if FIGURES.whole(" ".join(each.run.text for each in stack)) in ("opening", "closing"):
                break
    return stack


def _caption(lines: Sequence[Line], line: Line, amount: Cell) -> list[Cell]:
    """The label under an amount, where amounts and labels take turns down the page and a label comes last."""
    column: list[Cell] = []
    low = amount.run
    for below in lines[line.index + 1 : line.index + _LONGEST_COLUMN]:
        if below.page_number != line.page_number or below.row.y - low.bottom > 2 * below.unit:
            break
        if cell := next((each for each in below.cells if each.run.overlap_x(low) > 0), None):
            is_caption = cell is below.cells[-1] and cell.kind == "text" and FIGURES.whole(cell.run.text) in _CAPTIONS
            if not (cell.is_amount if len(column) % 2 else is_caption):
                break
            column.append(cell)
            low = cell.run
    return column[:1] if len(column) % 2 else []


def _labelled(line: Line, cell: Cell, label_cells: list[Cell], conventions: Conventions) -> Figure | None:
    label = Run.joining(each.run for each in label_cells)
    if len(label.words) > _LONGEST_LABEL:
        return None
    found = FIGURES.find(label.text)
    kinds = [each.kind for each in found]
    if "unrelated" in kinds:
        return None
    # `Previous balance carried forward` opens, and `Total closing balance` closes.
    kind = next((kind for kind in (*BALANCES[:-1], *TOTALS[:-1]) if kind in kinds), kinds[0] if kinds else "item")
    figure = Figure(kind, line, cell, label)
    dates = find_dates(label.text, conventions)
    if dates:
        figure.date = dates[-1], label.span(dates[-1].start, dates[-1].end)
    sides = BALANCE_SIDES.find(label.text) if kind in BALANCES else []
    if sides:
        figure.side = "debit" if sides[0].kind == "debit" else "credit"
    signs = [parse_sign(each.run.text) for each in label_cells if each.kind == "sign" and each.run.text[0].isalpha()]
    figure.side = figure.side or (signs[-1] if signs else None)
    others = _own_words(label.text, [*found, *sides, *(Found("", d.start, d.end, "") for d in dates)])
    figure.is_whole = not others
    if (kind in ("balance", "overleaf") and others) or (kind in BALANCES and others > 4):
        figure.kind = "item"
    return figure


def _own_words(text: str, known: list[Found]) -> int:
    """How many words are neither known, nor fillers, nor codes."""
    letters = list(text)
    for each in (*known, *FILLERS.find(text)):
        letters[each.start : each.end] = " " * (each.end - each.start)
    words = ["".join(filter(str.isalpha, word)) for word in "".join(letters).split()]
    return sum(len(word) > 3 or (len(word) == 3 and not word.isupper()) for word in words)


def _is_of_rewards(lines: Sequence[Line], figure: Figure) -> bool:
    """A box of reward points or of the year's totals has balances and totals of its own."""
    if figure.kind == "item":
        return False
    for above in lines[max(figure.line.index - _REWARDS_REACH, 0) : figure.line.index][::-1]:
        if above.page_number != figure.line.page_number or above.is_row_like:
            break
        for run in above.row.runs:
            if run.overlap_x(figure.label) > 0 and len(run.words) <= 6 and not above.amounts:
                phrases = [found.phrase for found in FIGURES.find(run.text)]
                is_box = "summary" in run.text.lower() or "year to date" in phrases or len(run.words) == 1
                if is_box and any(phrase in _REWARDS for phrase in phrases):
                    return True
                if is_box and len(run.words) > 1:
                    return False
    return False
