"""A document's rows, with the numbers in each."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from decimal import Decimal

from verifield.layout.rows import PageLayout
from verifield.layout.text import Run
from verifield.layout.tokens import CURRENCY
from verifield.model.page import Status
from verifield.structure.invoice.words import COLUMNS
from verifield.structure.scans import with_whole_cents
from verifield.values import Conventions, Number, find_numbers, parse_sign

_LETTERS = re.compile(r"[^\W\d_]{2}")
_FEWEST_WITH_CENTS = 2


@dataclass(frozen=True, slots=True, eq=False)
class Printed:
    """A number in its place."""

    number: Number
    run: Run
    line: int
    """The index of its line in the document."""
    ends_run: bool
    """Whether nothing longer than a tax code follows, as words would in a sentence."""

    @property
    def value(self) -> Decimal:
        """On a bill, it is a credit that counts against the total."""
        is_negative = self.number.sign in ("minus", "brackets", "credit") and not self.is_percent
        return -self.number.magnitude if is_negative else self.number.magnitude

    @property
    def is_money(self) -> bool:
        return self.number.kind == "money"

    @property
    def is_percent(self) -> bool:
        return self.number.kind == "percent"

    @property
    def is_sure(self) -> bool:
        return not self.number.doubt and is_sure(self.run)


@dataclass(slots=True, eq=False)
class Line:
    index: int
    page: PageLayout
    runs: list[Run]
    numbers: list[Printed]
    amounts: list[Printed]

    @property
    def text(self) -> str:
        return "  ".join(run.text for run in self.runs)

    def between(self, left: Printed | None, right: Printed | None) -> list[Run]:
        """The runs, or parts of runs, between two of its numbers."""
        start = left.run.right if left else float("-inf")
        end = right.run.x if right else float("inf")
        parts = ([word for word in run.words if start < word.center[0] < end] for run in self.runs)
        runs = [Run(words) for words in parts if words]
        if right and (glued := self._glued_before(right)):
            parts = ([word for word in run.words if word.x < glued.x] for run in runs)
            runs = [Run(words) for words in parts if words]
            runs.append(glued)
        return runs

    def _glued_before(self, number: Printed) -> Run | None:
        """The start of a word such as `Total:12.00`."""
        first = number.run.words[0]
        for run in self.runs:
            for word in run.words:
                if word.page_box is first.page_box and word.x < first.x and not first.askew:
                    return Run([word.part(0, round((first.x - word.x) / word.width * len(word.text)))])
        return None


def is_sure(run: Run) -> bool:
    return all(word.block.status is not Status.NEEDS_REVIEW for word in run.words)


def has_words(text: str) -> bool:
    return bool(_LETTERS.search(text))


def bill_conventions(conventions: Conventions) -> Conventions:
    """A lone letter after an amount is a tax code here, and no sign."""
    return replace(conventions, sign_letters="")


def read_lines(pages: Iterable[PageLayout], conventions: Conventions) -> list[Line]:
    lines: list[Line] = []
    for page in pages:
        for row in page.rows:
            if row.words[0].askew:
                continue
            runs, index = list(_with_marks(map(with_whole_cents, row.runs))), len(lines)
            numbers = [
                Printed(number, run.span(number.start, number.end), index, len(run.text) - number.end <= 5)
                for run in runs
                for number in find_numbers(run.text, conventions)
            ]
            lines.append(Line(index, page, runs, numbers, [each for each in numbers if each.is_money]))
    if sum(bool(each.number.decimal) for line in lines for each in line.amounts) < _FEWEST_WITH_CENTS:
        # In a currency without cents, a whole number at the end of a line is an amount.
        for line in lines:
            last = line.numbers[-1] if line.numbers else None
            if last and last.number.kind == "plain" and last.run.text == line.runs[-1].text and len(line.runs) > 1:
                line.amounts.append(last)
    return lines


def _with_marks(runs: Iterable[Run]) -> Iterator[Run]:
    """Joins a number to a currency, sign or percent sign that stands apart from it."""
    held: Run | None = None
    for run in runs:
        if held is None:
            held = run
        elif _leads(held, run) or (held.text[-1:].isdigit() and run.text in ("%", "CR")):
            held = Run.joining([held, run])
        else:
            yield held
            held = run
    if held:
        yield held


def _leads(mark: Run, number: Run) -> bool:
    if not any(map(str.isdigit, number.text[:5])):
        return False
    is_near = number.x - mark.right < 3 * number.height
    return bool(CURRENCY.fullmatch(mark.text)) or (is_near and parse_sign(mark.text) == "minus")


def column_headings(line: Line) -> dict[str, list[Run]]:
    """If the line heads a table of items, its headings by kind."""
    if line.amounts:
        return {}
    headings: dict[str, list[Run]] = {}
    for run in line.runs:
        if len(run.words) <= 8:
            labels = COLUMNS.find(run.text)
            # `Item subtotal` heads amounts.
            is_one = len(line.runs) > 2 and [each.kind for each in labels] == ["description", "amount"]
            for found in labels[1:] if is_one and len(run.words) == 2 else labels:
                headings.setdefault(found.kind, []).append(run.span(found.start, found.end))
    names_items = "description" in headings or "quantity" in headings
    covered = sum(len(run.text) for runs in headings.values() for run in runs)
    return headings if names_items and len(headings) >= 2 and 5 * covered >= len(line.text) else {}
