"""The labelled amounts of a document: totals, tax, payments."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import accumulate, takewhile

from verifield.layout.text import Run
from verifield.layout.tokens import DATE
from verifield.structure.invoice.lines import Line, Printed, column_headings, has_words
from verifield.structure.invoice.roles import LEVELS, TOTALS, Meaning, Role, meaning_of
from verifield.structure.invoice.words import AGE, AMOUNTS, FOR_THE_TAX_OFFICE, TIPS
from verifield.values import Conventions, currency_code

_ONE_LABEL = 1.6
"""Runs that are closer than this many of their heights belong to one label."""
_LONGEST_LABEL = 12
_TALLEST_STACK = 6
LARGEST_TAX_SHARE = Decimal("0.22")
"""Of a total that includes it: VAT is 27% at most."""


@dataclass(frozen=True, slots=True, eq=False)
class Figure:
    printed: Printed
    role: Role | None
    """None if the label is of no known kind, as an item's is."""
    label: Run | None
    strange_words: int = 0
    words: frozenset[str] = frozenset()
    rate: Printed | None = None
    """A percentage in its label."""

    @property
    def value(self) -> Decimal:
        return self.printed.value

    @property
    def line(self) -> int:
        return self.printed.line

    @property
    def is_plain(self) -> bool:
        """Whether its label says nothing but its role."""
        return self.role is not None and not self.strange_words

    def currency(self, conventions: Conventions) -> str | None:
        """By its own mark, or its label's, as in `Total in USD`."""
        marks = [self.printed.number.currency, *(self.label.text.split() if self.label else ())]
        return next(filter(None, (currency_code(mark and mark.strip("():"), conventions) for mark in marks)), None)


def find_figures(lines: list[Line], in_tax_tables: set[Printed]) -> list[Figure]:
    figures = [
        figure
        for line in lines
        if line.amounts and not _is_by_age(lines, line)
        for figure in _figures(lines, line, in_tax_tables)
        if figure.printed.ends_run
    ]
    remarks = {*_suggested_tips(lines), *_converted(lines)}
    figures = [each for each in figures if each.line not in remarks]
    largest = max((abs(figure.value) for figure in figures if figure.role in LEVELS), default=Decimal(0))
    figures = [_by_size(figure, largest) for figure in figures]
    for index, figure in enumerate(figures[:-1]):
        if figure.label is None and figures[index + 1].role is Role.TAX and _sums_items(figures, index, lines):
            figures[index] = replace(figure, role=Role.SUBTOTAL)
    return figures


def _is_by_age(lines: list[Line], line: Line) -> bool:
    return len(line.amounts) > 2 and any(
        len(AGE.findall(each.text)) > 1 for each in lines[max(line.index - 2, 0) : line.index]
    )


def _suggested_tips(lines: list[Line]) -> Iterator[int]:
    """The lines that work out tips, and the totals that they would give."""
    named = [(line, found[0].kind) for line in lines if (found := TIPS.find(line.text))]
    rated = {line.index for line, _ in named if _has_rate(line)}
    yield from (index for index in rated if rated & {index - 1, index + 1})
    for heading in (line for line, kind in named if kind == "suggested"):
        yield heading.index
        below = (line for line in lines[heading.index + 1 : heading.index + 1 + _TALLEST_STACK] if line.numbers)
        yield from (line.index for line in takewhile(_has_rate, below))


def _converted(lines: list[Line]) -> Iterator[int]:
    """The lines that repeat the totals in another currency than the amount above them."""
    mark, end = None, -1
    for line in lines:
        if FOR_THE_TAX_OFFICE.search(line.text):
            end = line.index + _TALLEST_STACK
        own = line.amounts[-1].number.currency if line.amounts else None
        if line.index > end:
            mark = own or mark
        elif own and mark and own != mark:
            yield line.index


def _has_rate(line: Line) -> bool:
    return any(number.is_percent for number in line.numbers)


def with_payment_as_total(figures: list[Figure], lines: list[Line]) -> list[Figure]:
    """A receipt for a payment has no total but what was received. One whose total is unreadable has its label."""
    known = [each for each in figures if each.role]
    if len(known) != 1 or not known[0].is_plain or known[0].words != {"amount", "paid"}:
        return figures
    labels = (found for line in lines if len(line.runs) <= 3 for found in AMOUNTS.find(line.text))
    if any(found.kind in ("total", "grand", "change") for found in labels):
        return figures
    return [replace(each, role=Role.GRAND) if each.role else each for each in figures]


def _sums_items(figures: list[Figure], index: int, lines: list[Line]) -> bool:
    """Whether an amount with no label is the sum of the described ones above it."""
    items = takewhile(lambda each: each.role is None and each.label, (figures[i] for i in range(index - 1, -1, -1)))
    return len(lines[figures[index].line].runs) == 1 and figures[index].value in accumulate(i.value for i in items)


def _by_size(figure: Figure, largest: Decimal) -> Figure:
    """`Total includes 6% GST` stands before the total on one till, and before the tax on the next."""
    is_small = abs(figure.value) < LARGEST_TAX_SHARE * largest
    if figure.role is Role.GRAND and figure.is_plain and "tax" in figure.words and is_small:
        return replace(figure, role=Role.TAX)
    is_misnamed = figure.role in (Role.TAX, Role.ROUNDING) and abs(figure.value) >= max(largest * 9 / 10, Decimal(1))
    if is_misnamed and (figure.role is Role.ROUNDING or figure.words & {"total", "with"}):
        return replace(figure, role=Role.TOTAL)
    return figure


def _figures(lines: list[Line], line: Line, in_tax_tables: set[Printed]) -> Iterator[Figure]:
    groups: list[tuple[list[Run], list[Printed]]] = []
    previous = None
    for amount in line.amounts:
        before = [run for run in line.between(previous, amount) if run.text]
        if groups and not any(len(run.text) > 5 or meaning_of(run.text) for run in before if has_words(run.text)):
            groups[-1][1].append(amount)
        else:
            groups.append((before, [amount]))
        previous = amount
    for before, amounts in groups:
        label, meaning = _label(before)
        if meaning is None and not any(len(run.text) > 3 and has_words(run.text) for run in before):
            stacked = [figure for amount in amounts if (figure := _stacked(lines, amount))]
            if stacked:
                yield from (each for each in stacked if each.role is not Role.TAX or each.printed not in in_tax_tables)
                continue
        if amounts[-1] in in_tax_tables:
            continue
        # A dated tax or fee is one of the items, as on a hotel's bill.
        is_dated = meaning and meaning.role in (Role.TAX, Role.CHARGE) and DATE.fullmatch(line.runs[0].text)
        if meaning is None or label is None or is_dated:
            yield Figure(amounts[-1], None, label)
        elif meaning.role in TOTALS and len(amounts) > 1:
            yield from _row_of_totals(label, meaning, amounts)
        else:
            rates = [each for each in line.numbers if each.is_percent and label.x <= each.run.x < amounts[-1].run.x]
            yield Figure(amounts[-1], meaning.role, label, *meaning[1:], rates[0] if rates else None)


def _label(before: list[Run]) -> tuple[Run | None, Meaning | None]:
    """The nearest words that mean something. What stands further left is another column's text."""
    worded = [index for index, run in enumerate(before) if has_words(run.text)]
    if not worded:
        return None, None
    end = start = worded[-1]
    while True:
        while start and before[start].x - before[start - 1].right < _ONE_LABEL * before[start].height:
            start -= 1
        label = Run.joining(before[start : end + 1])
        meaning = meaning_of(label.text) if len(label.words) <= _LONGEST_LABEL else None
        if meaning or not start or sum(map(str.isalpha, label.text)) > 8:
            return label, meaning
        start -= 1


def _row_of_totals(label: Run, meaning: Meaning, amounts: list[Printed]) -> Iterator[Figure]:
    """The foot of a table, with a sum under each column."""
    *others, last = amounts
    if any(abs(other.value) > abs(last.value) for other in others):
        yield Figure(last, Role.ASIDE, label)
        return
    if len(others) >= 2 and others[-2].value + others[-1].value == last.value:
        net, tax = sorted(others[-2:], key=lambda each: abs(each.value), reverse=True)
        yield from (Figure(net, Role.NET, label), Figure(tax, Role.TAX, label))
    yield Figure(last, meaning.role, label, *meaning[1:])


def _stacked(lines: list[Line], amount: Printed) -> Figure | None:
    """An amount under its label: alone, or as the sum of those between the two."""
    over: list[Printed] = []
    page = lines[amount.line].page
    for line in reversed(lines[max(amount.line - _TALLEST_STACK, 0) : amount.line]):
        above = max(line.runs, key=amount.run.overlap_x)
        if line.page is not page or (over[-1] if over else amount).run.y - above.bottom > 3 * amount.run.height:
            return None
        if amount.run.overlap_x(above) <= 0:
            continue
        if number := next((each for each in line.amounts if each.run.overlap_x(amount.run) > 0), None):
            over.append(number)
            continue
        meaning = meaning_of(above.text)
        is_step = meaning and meaning.role in (Role.DISCOUNT, Role.CHARGE) and over
        if (
            not meaning
            or (meaning.strange_words and not is_step)
            or meaning.words == {"amount"}
            or column_headings(line)
        ):
            return None
        if sum(each.value for each in over) != amount.value if over else _has_more_below(lines, amount):
            return None
        return Figure(amount, meaning.role, above, *meaning[1:])
    return None


def _has_more_below(lines: list[Line], amount: Printed) -> bool:
    following = lines[amount.line + 1 : amount.line + 2]
    return any(
        other.run.overlap_x(amount.run) > 0 and 0 < other.run.y - amount.run.y < 2.5 * amount.run.height
        for line in following
        for other in line.amounts
    )
