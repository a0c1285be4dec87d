"""Pairing labels with their values: after a colon, to the right, or below."""

import re
from collections.abc import Iterator
from itertools import pairwise

from verifield.layout.rows import PageLayout
from verifield.layout.tables.columns import aligned
from verifield.layout.text import PlacedWord, Row, Run
from verifield.layout.tokens import AMOUNT, CURRENCY, DATE, Kind, kind_of
from verifield.layout.vocabulary import CAPTION, LABEL
from verifield.model.layout import LabelledValue

_COLON = re.compile(r"[:：](?= |$)|(?<=[^\d\s])[:：](?![/\\:])|(?<= )[:：]")
"""Not the colon of `10:30`, `https://` or `C:\\`."""
_LINK = re.compile(r"(?:\w://|\b(?:mailto|urn|doi):)\S+")
_LONGEST_LABEL, _LONGEST_VALUE = 8, 12
"""In words. Anything longer is a sentence."""

Pair = tuple[Run, Run]


def find_fields(page: PageLayout, in_records: set[PlacedWord]) -> list[LabelledValue]:
    """`in_records` are the words of table rows, such as transactions, which are no fields."""
    pairs = _Pairing(page, in_records).pairs()
    return [
        LabelledValue(_name(label), value.text, value.block_ids, value.bounding_box, label.block_ids)
        for label, value in sorted(pairs, key=lambda pair: (pair[0].row, pair[0].x))
    ]


def _name(label: Run) -> str:
    return label.text.rstrip(":： ").lstrip("-+=•*·■–— ")


def _is_label(text: str) -> bool:
    words = text.split()
    if not 0 < len(words) <= _LONGEST_LABEL or sum(map(str.isalpha, text)) < 2 or kind_of(text) is not Kind.TEXT:
        return False
    is_sentence = len(words) > 3 and (text[0].islower() or text[-1] in ".,;!?") and not LABEL.search(words[-1])
    return not is_sentence and text[-1] != "," and not DATE.match(text) and not CURRENCY.fullmatch(text)


def _is_value(run: Run) -> bool:
    """A number, date or reference, or ink that could not be read."""
    if kind_of(run.text) is not Kind.TEXT:
        return not run.text or any(map(str.isdigit, run.text))
    digits = sum(map(str.isdigit, run.text))
    return bool(DATE.match(run.text)) or (digits >= 3 and (len(run.words) == 1 or 2 * digits > len(run.text)))


def _colons(text: str) -> list[int]:
    if ":" not in text and "：" not in text:
        return []
    without_links = _LINK.sub(lambda link: link.group().replace(":", "_"), text)
    return [match.start() for match in _COLON.finditer(without_links)]


def _part(run: Run, start: int, end: int) -> Run | None:
    return run.span(start, end) if run.text[start:end].strip() else None


def _next_label_start(text: str, start: int, colon: int) -> int:
    """In `Name: Ann Lee Account No: 12`, where the second label begins."""
    words = list(re.compile(r"\S+").finditer(text, start, colon))
    if len(words) < 2:
        return start
    with_digits = [index for index, word in enumerate(words[:-1]) if any(map(str.isdigit, word.group()))]
    if with_digits and len(words) - with_digits[-1] <= 4:
        return words[with_digits[-1] + 1].start()
    return words[-2 if len(words) > 2 and LABEL.fullmatch(words[-1].group().rstrip(".")) else -1].start()


class _Pairing:
    def __init__(self, page: PageLayout, in_records: set[PlacedWord]) -> None:
        self.page = page
        self.used = {run for run in page.runs if run.words[0] in in_records or run.words[0].askew}
        self.rows = [row for row in page.rows if not self.used.issuperset(row.runs)]
        self.beside: dict[int, list[Pair]] = {}
        """The side-by-side pairs found so far, by row."""

    def pairs(self) -> Iterator[Pair]:
        for row in self.rows:
            yield from self._with_colons(row)
        self.rows = [row for row in self.rows if not self._is_transaction(row)]
        for row in self.rows:
            yield from self._side_by_side(row, in_form=False)
        for row in self.rows:
            yield from self._stacked(row)
        for row in self.rows + self.rows[::-1]:
            yield from self._side_by_side(row, in_form=True)
        for row in self.rows:
            yield from self._run_together(row)

    def _take(self, label: Run, value: Run) -> Pair:
        self.used.update((label, value))
        if label.row == value.row:
            self.beside.setdefault(label.row, []).append((label, value))
        return label, value

    def _is_free(self, run: Run) -> bool:
        return run not in self.used and not _colons(run.text)

    @staticmethod
    def _is_transaction(row: Row) -> bool:
        date = DATE.match(row.text)
        return bool(date and AMOUNT.search(row.runs[-1].text) and row.text[date.end() : date.end() + 1] == " ")

    def _with_colons(self, row: Row) -> Iterator[Pair]:
        for index, run in enumerate(row.runs):
            colons = _colons(run.text)
            if not colons or run in self.used or CAPTION.match(run.text):
                continue
            starts = [0] + [_next_label_start(run.text, a + 1, b) for a, b in pairwise(colons)]
            for start, colon, end in zip(starts, colons, [*starts[1:], len(run.text)], strict=True):
                label = _part(run, start, colon) or (row.runs[index - 1] if index and not colon else None)
                if not label or label in self.used or not _is_label(label.text):
                    continue
                value = _part(run, colon + 1, end)
                if not value and end == len(run.text):
                    value = self._value_after(label, run, row.runs[index + 1 : index + 3])
                if value and not self._is_prose(run, value):
                    self._take(label, value)
                    self.used.add(run)
                    yield label, self._with_further_lines(label, value)

    def _is_prose(self, run: Run, value: Run) -> bool:
        """Whether the colon is one within a paragraph."""
        if len(value.words) > _LONGEST_VALUE or sum(word.text.islower() for word in value.words) > 6:
            return True
        below = self.page.below(value, 0.6) if max(len(run.words), len(value.words)) > 7 else None
        return bool(below and below.text[:1].islower() and len(below.words) > 3)

    def _value_after(self, label: Run, colon: Run, following: list[Run]) -> Run | None:
        right = self._amount(following) if following and self._is_free(following[0]) else None
        if right and (len(right.words) > _LONGEST_VALUE or (following[1:] and following[1].text[:1] == ":")):
            right = None
        if right and (_is_value(right) or right.x - colon.right < 8 * label.height):
            return right
        below = self.page.below(label, 1.2)
        if below and self._is_free(below) and len(below.words) <= _LONGEST_VALUE // 2 + 2:
            heads_a_pair = any(
                run.text[:1] == ":" or (_is_value(run) and not (following and aligned(run, following[0]) and not right))
                for run in self.page.right_of(below)[:1]
            )
            is_indented = 0 <= below.x - label.x < 2 * label.height
            if (aligned(below, label) or is_indented) and (_is_value(below) or not heads_a_pair):
                return below
        return right

    def _amount(self, runs: list[Run]) -> Run:
        """The first run, with the second if they are a currency and its number."""
        if len(runs) > 1 and CURRENCY.fullmatch(runs[0].text) and kind_of(runs[1].text) is Kind.NUMBER:
            self.used.update(runs[:2])
            return Run.joining(runs[:2])
        return runs[0]

    def _with_further_lines(self, label: Run, value: Run) -> Run:
        """An address goes on below its first line."""
        lines = [value]
        while (
            len(lines) < 5
            and not _is_value(value)
            and (below := self.page.below(lines[-1], 1.0 if label.row == value.row else 0.7))
        ):
            if not self._is_free(below) or abs(below.x - value.x) > 0.5 * value.height:
                break
            if any(run.right > label.x for run in self.page.left_of(below)[:1]):
                break
            if any(map(_is_value, self.page.right_of(below)[:1])) and LABEL.search(below.text):
                break
            self.used.add(below)
            lines.append(below)
        return Run.joining(lines)

    def _side_by_side(self, row: Row, in_form: bool) -> Iterator[Pair]:
        """With no colon, a pair needs a sign: an amount, a word of labels, one block, or a form's other rows."""
        for index, (label, first) in enumerate(pairwise(row.runs)):
            if label in self.used or not self._is_free(first) or not _is_label(label.text):
                continue
            rest = row.runs[index + 1 : index + 4]
            if CURRENCY.fullmatch(first.text) and rest[1:] and kind_of(rest[1].text) is Kind.NUMBER:
                rest = rest[1:]
            if len(first.words) > _LONGEST_VALUE or (rest[1:] and rest[1] not in self.used and _is_value(rest[1])):
                continue
            if in_form:
                fits = self._continues_form(label, first) or (len(row.runs) == 2 and self._share_block(label, first))
            else:
                is_amount = kind_of(rest[0].text) is Kind.NUMBER and bool(AMOUNT.search(rest[0].text))
                is_named = LABEL.search(label.text) or self._share_block(label, first)
                fits = is_amount or (_is_value(rest[0]) and bool(is_named))
            if fits:
                yield self._take(label, self._amount(row.runs[index + 1 : index + 3]))

    @staticmethod
    def _share_block(label: Run, value: Run) -> bool:
        return label.words[-1].block is value.words[0].block and len(label.words) <= 4 and len(value.words) <= 6

    def _continues_form(self, label: Run, value: Run) -> bool:
        return any(
            aligned(label, other_label) and aligned(value, other_value) and -label.overlap_y(other_label) < reach
            for reach in [1.5 * label.height]
            for row in range(label.row - 2, label.row + 3)
            for other_label, other_value in self.beside.get(row, ())
        )

    def _stacked(self, row: Row) -> Iterator[Pair]:
        """A label over its value. In a row of labels over a row of values, the values may be words."""
        labels = [run for run in row.runs if self._is_free(run) and _is_label(run.text) and not _is_value(run)]
        pairs = []
        for label in labels:
            value = self.page.below(label, 1.5) if len(label.words) <= 5 else None
            if value and self._is_free(value) and aligned(value, label) and len(value.words) <= _LONGEST_VALUE:
                further = self.page.below(value, 1.0)
                if not (further and further not in self.used and _is_value(further) and _is_value(value)):
                    pairs.append((label, value))
        sure = [
            (label, value)
            for label, value in pairs
            if _is_value(value) and (LABEL.search(label.text) or AMOUNT.search(value.text) or DATE.match(value.text))
        ]
        is_row_of_labels = len(pairs) == len(row.runs) and 2 * len(sure) >= len(pairs)
        for label, value in pairs if is_row_of_labels else sure:
            if value not in self.used:
                yield self._take(label, value)

    def _run_together(self, row: Row) -> Iterator[Pair]:
        """`Account Number 1234`: a label that ends in a word of labels, one space from its value."""
        for run in row.runs:
            first = next((i for i, word in enumerate(run.words[:5]) if any(map(str.isdigit, word.text))), 0)
            if first and run not in self.used:
                first -= first > 1 and bool(CURRENCY.fullmatch(run.words[first - 1].text))
                label, value = Run(run.words[:first]), Run(run.words[first:])
                is_figure = kind_of(value.text) is not Kind.TEXT or (len(value.words) == 1 and _is_value(value))
                if is_figure and _is_label(label.text) and LABEL.search(label.words[-1].text):
                    yield label, value
