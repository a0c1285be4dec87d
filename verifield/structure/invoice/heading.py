"""A document's title, number and dates."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise, takewhile

from verifield.layout.text import Run
from verifield.structure.invoice.lines import Line, has_words, is_sure
from verifield.structure.invoice.roles import Role, meaning_of
from verifield.structure.invoice.words import (
    AMOUNTS,
    ANOTHER_BILL,
    COLUMNS,
    COMPOUND_INVOICE,
    DATED,
    HEADINGS,
    OTHER_NUMBER,
)
from verifield.structure.labels import Found, skeleton
from verifield.values import Conventions, Date, find_dates, find_periods, parse_amount, parse_date

_TITLES = ("invoice", "credit_note", "receipt")
_NUMBER_RANKS = {
    "credit_number": 4,
    "credit_note": 4,
    "invoice_number": 3,
    "invoice": 3,
    "document_number": 2,
    "receipt": 2,
    "number": 1.5,
}
_TITLE_OF_NUMBER = {"invoice_number": "invoice", "credit_number": "credit_note"}
_DATE_RANKS = {"issued": 4, "invoiced": 4, "date": 3, "paid": 2.5}
_LISTED, _APART = 2.5, 1.5
"""The ranks of a number in a table, and of a date that stands by itself."""
QUALIFIED = 2
"""The rank of a date whose label has an unknown word, as in `Contract date`."""
_CODE = re.compile(
    r"(?:\(\d+\) )?[\W_]*(?:(?i:no|nr|n\.?[°º]|n(?=\W)|number|nummer|num[eé]ro|n[uú]m(?:ero)?)(?![^\W\d_])[\W_]*)?"
    r"(?P<code>(?:[A-Z]{1,4}[-/]? )?[^\s:,;()\[\]]*\d[^\s:,;()\[\]]*(?:(?:(?<=[-/]) | [-/] ?)[A-Z]*\d[\w/-]*)*"
    r"(?:(?<=\d)(?: \d{2,5})+$)?)"
)
_LONGEST_LABELLED, _HEAD_LINES, _HEADLINE_WORDS = 14, 4, 5


@dataclass(frozen=True, slots=True)
class Mention[T]:
    value: T
    run: Run
    rank: float
    key: str
    """The same for mentions that agree."""
    names: str | None = None
    """The kind of document that its label names."""


@dataclass(slots=True)
class Heading:
    titles: list[Mention[str]] = field(default_factory=list)
    numbers: list[Mention[str]] = field(default_factory=list)
    dates: list[Mention[Date]] = field(default_factory=list)
    due_dates: list[Mention[Date]] = field(default_factory=list)

    @property
    def title(self) -> Mention[str] | None:
        """The first of the largest."""
        tallest = max((each.rank for each in self.titles), default=0)
        return next((each for each in self.titles if each.rank >= 0.8 * tallest), None)


def leading[T](mentions: list[Mention[T]]) -> list[Mention[T]]:
    """One mention of each value that has the best rank. More than one are rivals."""
    best = max((each.rank for each in mentions), default=0)
    keys = dict.fromkeys(each.key for each in mentions if each.rank == best)
    chosen: dict[str, Mention[T]] = {}
    for each in sorted(mentions, key=lambda each: (not is_sure(each.run), -each.rank)):
        chosen.setdefault(each.key, each)
    return [chosen[key] for key in keys]


def read_heading(lines: list[Line], conventions: Conventions) -> Heading:
    heading = Heading()
    for line in lines:
        count = len(heading.numbers)
        for place, run in enumerate(line.runs):
            for label in _labels(run.text) if len(run.words) <= _LONGEST_LABELLED else []:
                is_first = sum(map(has_words, run.text[: label.start].split())) <= 1
                is_short = sum(has_words(word.text) for word in run.words) <= 8
                ends_title = label.kind in (*_TITLES, "utility") and _ends_a_headline(line, run, label)
                if label.kind == "utility" and ends_title:
                    label = label._replace(kind="invoice")  # Anywhere else, it is one that a statement paid.
                if label.kind == "not_a_bill" and _is_of_a_gift_card(lines, line):
                    continue
                if label.kind in (*_TITLES, "not_a_bill") and (is_first or ends_title) and is_short:
                    title = run.span(label.start, label.end)
                    # An invoice names its order and delivery note too, in print of the same size.
                    size = title.height * (0.7 if label.kind == "not_a_bill" else 1)
                    heading.titles.append(Mention(label.kind, title, size, label.kind))
                elif label.kind in _TITLE_OF_NUMBER:
                    kind, title = _TITLE_OF_NUMBER[label.kind], run.span(label.start, label.end)
                    heading.titles.append(Mention(kind, title, 0.9 * title.height, kind))
                code = _number(line, place, label, conventions) if label.kind in _NUMBER_RANKS else None
                qualifier = _qualifier(run.text, label)
                code = None if _is_of_another(run.text, label.start) else code
                if code and (label.kind != "number" or _is_only_a_number(line, place, label, code)):
                    is_in_passing = label.kind in _TITLES and (not is_first or _is_priced(line, code))
                    rank = 0.5 if is_in_passing else _NUMBER_RANKS[label.kind]
                    # A table under the label may list other invoices that are still open.
                    is_listed = code.row != run.row and len(lines[min(line.index + 1, len(lines) - 1)].amounts) > 1
                    rank = min(rank, _LISTED) if is_listed else rank
                    rank = min(rank, 2) if qualifier and label.kind in _TITLE_OF_NUMBER else rank
                    names = _TITLE_OF_NUMBER.get(label.kind, label.kind)
                    names = "reference" if label.phrase == "invoice ref" else names
                    heading.numbers.append(Mention(code.text, code, rank, skeleton(code.text), names))
        number = next((each for each in heading.numbers[max(count - 2, 0) :] if _is_on(line, each.run)), None)
        for kind, mention in _dates(line, conventions, number):
            (heading.due_dates if kind == "due" else heading.dates).append(mention)
    _keep_its_own(heading)
    return heading


def _ends_a_headline(line: Line, run: Run, label: Found) -> bool:
    """Such as `Your itinerary and receipt`."""
    if line.index >= _HEAD_LINES or line.amounts or label.end < len(run.text) or len(run.words) > _HEADLINE_WORDS:
        return False
    return "not" not in run.text.lower().split() and not _is_of_another(run.text, label.start, _HEADLINE_WORDS)


def _is_of_a_gift_card(lines: list[Line], line: Line) -> bool:
    """A till prints the card's opening and closing balance, as a statement would."""
    above = (each for each in lines[max(line.index - 3, 0) : line.index] if line.amounts)
    return any(found.kind == "gift" for each in above for found in AMOUNTS.find(each.text))


def _is_of_another(text: str, start: int, reach: int = 2) -> bool:
    """By the words that lead into a label, as in `Original purchase date`."""
    words = takewhile(lambda word: word.rstrip("-").isalpha(), text[:start].split()[: -reach - 1 : -1])
    return any(map(ANOTHER_BILL.whole, words))


def _qualifier(text: str, label: Found) -> str:
    """The word that leads into a label. It may make it mean something else, so a plainer label is a rival."""
    word = "".join(text[: label.start].split()[-1:]).rstrip("-")
    return word if len(word) > 2 and word.isalpha() else ""


def _keep_its_own(heading: Heading) -> None:
    """A credit note names the invoice that it corrects, an invoice may name a credit note, and both a payment."""
    kind = heading.title.value if heading.title else None
    if kind != "receipt":
        heading.dates = [each for each in heading.dates if each.names != "receipt"]
    else:
        # A receipt lists the invoices that it settles.
        heading.numbers = [replace(n, rank=1.25) if n.rank == _LISTED else n for n in heading.numbers]
        heading.dates = [replace(each, rank=2.75) if each.names == "invoice" else each for each in heading.dates]
    if any(each.rank == _APART for each in heading.dates):
        heading.dates = [replace(each, rank=_APART) if each.rank == QUALIFIED else each for each in heading.dates]
    # A bare `No.` is the document's only beside its title or its date.
    anchors = [heading.title, *leading(heading.dates)[:1]] if kind in ("invoice", "credit_note") else []
    rows = {(each.run.page_number, each.run.row + step) for each in anchors if each for step in range(-2, 3)}
    heading.numbers = [n for n in heading.numbers if n.names != "number" or (n.run.page_number, n.run.row) in rows]
    if kind == "credit_note":
        heading.numbers = [each for each in heading.numbers if each.names != "reference"]
        # Some call their own number an invoice's, so it is a rival to one whose label says nothing.
        vague = ("invoice", "number", "document_number")
        heading.numbers = [replace(n, rank=2) if n.names in vague and n.rank > 1 else n for n in heading.numbers]
        heading.dates = [replace(each, rank=2.5) if each.names == "invoice" else each for each in heading.dates]
    elif kind:
        heading.numbers = [each for each in heading.numbers if each.names != "credit_note"]
        heading.dates = [each for each in heading.dates if each.names != "credit_note"]


def _is_on(line: Line, run: Run) -> bool:
    return (run.page_number, run.row) == (line.runs[0].page_number, line.runs[0].row)


def _is_only_a_number(line: Line, place: int, label: Found, code: Run) -> bool:
    """`No. 027`, as against `No. 5, High Street`, `Tel | No. 555`, or the heading of the items' numbers."""
    before = line.runs[place - 1 : place] if place else []
    is_qualified = any(line.runs[place].x - run.right < 3 * run.height for run in before)
    ends_run = any(run.words[-1].page_box is code.words[-1].page_box for run in line.page.rows[code.row].runs)
    return not (label.start or is_qualified or line.amounts or _heads_items(line.runs)) and ends_run


def _heads_items(runs: list[Run]) -> bool:
    return len(runs) > 2 and any(COLUMNS.whole(run.text) in ("description", "quantity") for run in runs)


def _is_priced(line: Line, code: Run) -> bool:
    """As an earlier invoice is, where a later one deducts it."""
    if not line.amounts:
        return False
    between = line.between(None, line.amounts[-1])
    return not any(has_words(run.text) for run in between if run.x > code.right + code.height)


def _labels(text: str) -> list[Found]:
    if compound := COMPOUND_INVOICE.search(text):
        found = HEADINGS.find(text)
        if not any(each.start < compound.end() <= each.end for each in found):
            return sorted([Found("invoice", *compound.span(), "rechnung"), *found], key=lambda each: each.start)
    return HEADINGS.find(text)


def _number(line: Line, place: int, label: Found, conventions: Conventions) -> Run | None:
    run = line.runs[place]
    following = Run.joining(line.runs[place : place + 4])
    rest = following.text[label.end :]
    is_title = label.kind in _TITLES
    if rest.startswith("_") or (is_title and rest[:1] in ("/", "-") and rest[1:2].isalnum()):
        return None  # The word is part of the number itself.
    marker = next((each for each in HEADINGS.find(rest) if each.kind == "number"), None)
    # `Gutschrift (selbst ausgestellt) Nr. 12`: only a remark may stand between the title and its number.
    if is_title and marker and not has_words(re.sub(r"\([^)]*\)", "", rest[: marker.start])):
        return _code(following, label.end + marker.start, conventions)
    is_adjacent = bool(run.text[label.end :].strip()) or not is_title or _is_among_labels(line, run)
    if is_adjacent and (code := _code(following, label.end, conventions)):
        return code
    if has_words(run.text[label.end :]):
        return None
    below = line.page.below(run.span(label.start, label.end), 2.0)
    marker = HEADINGS.first(below.text) if below else None
    if below is None or (is_title and not (below.text.startswith("#") or (marker and marker.kind == "number"))):
        return None
    return _code(Run.joining([below, *line.page.right_of(below)[: int(is_title)]]), 0, conventions)


def _is_among_labels(line: Line, title: Run) -> bool:
    """Whether the title heads a column of labels, so that what stands beside it is a value like theirs."""
    label = line.page.below(title, 1.5)
    if label is None or HEADINGS.whole(label.text) not in (*_DATE_RANKS, "due"):
        return False
    values = zip(line.page.right_of(title)[:1], line.page.right_of(label)[:1], strict=False)
    return any(own.overlap_x(other) > 0 for own, other in values)


def _code(text: Run, start: int, conventions: Conventions) -> Run | None:
    match = _CODE.match(text.text, start)
    if not match or OTHER_NUMBER.match(match["code"]):
        return None
    code = text.span(match.start("code"), match.start("code") + len(match["code"].rstrip(".-/")))
    # It ends with its run, and takes nothing from the next column.
    count = next((i for i, (a, b) in enumerate(pairwise(code.words), 1) if b.x - a.right > 1.5 * a.height), 0)
    code = Run(code.words[:count]) if count else code
    amount = parse_amount(code.text, conventions)
    date = parse_date(code.text, conventions)
    is_other = (amount and (amount.decimal or amount.currency)) or (date and date.year and not code.text.isdigit())
    return None if is_other or not any(map(str.isdigit, code.text)) else code


def _dates(line: Line, conventions: Conventions, number: Mention[str] | None) -> Iterator[tuple[str, Mention[Date]]]:
    for place, run in enumerate(line.runs):
        floor = 0
        dates = _single_dates(run.text, conventions)
        if not dates and len(run.text) == 8 and (compact := parse_date(run.text, conventions)) and compact.year:
            dates = [compact] if place and "date" in line.runs[place - 1].text.lower() else []
        for date in dates:
            printed = run.span(date.start, date.end)
            before = run.text[floor : date.start]
            words_before = sum(map(has_words, before.split()))
            if not floor and not any(map(str.isalnum, before)):
                left = [each for each in line.runs[:place] if any(map(str.isalnum, each.text))]
                before = left[-1].text if left else ""
            is_apart = not words_before or before.rstrip().endswith((",", ", den", ", am", ", le", ", lì"))
            unlabelled = ("other", 0.0) if words_before > 3 or line.amounts else ("date", _APART if is_apart else 1.0)
            if unlabelled[1] == 1 and words_before > 1 and before.split()[-1] not in ("le", "den", "a"):
                unlabelled = "date", 0.5
            kind, rank = _labelled_date(before, printed, line) or unlabelled
            names = {"invoiced": "invoice", "paid": "receipt"}.get(kind)
            if number and number.rank >= 2 and printed.x > number.run.x:
                if DATED.fullmatch(before.split(number.value)[-1]):
                    kind, rank, names = "issued", 4 if number.rank >= 3 else 3, number.names
                elif (kind, rank) == ("date", 3) and number.rank >= 3:
                    rank, names = 3.5, number.names
            if kind != "other" and not (len(dates) > 1 and rank < 2):
                yield kind, Mention(date, printed, rank, date.iso, names)
            floor = date.end


def _single_dates(text: str, conventions: Conventions) -> list[Date]:
    """Without the ends of a period. In `REG 02 - 24/07/2016`, 02 starts none."""
    dates = find_dates(text, conventions)
    periods = [each for each in find_periods(text, conventions) if not each.is_month] if dates else []
    ranges = [each for each in periods if len(dates) > 1 or each.last.order is None]
    return [date for date in dates if date.year and not any(p.first.start <= date.start < p.last.end for p in ranges)]


def _labelled_date(before: str, printed: Run, line: Line) -> tuple[str, float] | None:
    """By the label that ends just before the date, or else stands over it."""
    above = line.page.above(printed, 1.5)
    if above and (meaning := meaning_of(above.text)) and meaning.role is Role.CHANGE:
        above = None  # `Change due` heads no due date.
    if above and _heads_items(line.page.rows[above.row].runs) and HEADINGS.whole(above.text) != "due":
        above = None
        if not has_words(before):
            return "other", 0
    for text in (before, above.text if above and not any(map(str.isdigit, above.text)) else ""):
        labels = [each for each in HEADINGS.find(text) if each.kind in ("other", "due", *_DATE_RANKS)]
        rest = text[labels[-1].end :] if labels else ""
        if labels and sum(map(str.isalpha, rest)) <= 4 and sum(map(str.isdigit, rest)) <= 2:
            label = labels[-1]
            if label.kind == "date" and labels[:-1] and labels[-2].kind != "date":
                label = labels[-2]
            elif label.kind == "other" and labels[:-1] and text[labels[-2].end : label.start].strip() in ("/", "="):
                label = labels[-2]  # `Invoice date / Delivery date`
            if _is_of_another(text, label.start):
                return "other", 0
            is_qualified = bool(_qualifier(text, label)) and label.kind in ("date", "issued", "invoiced")
            return label.kind, _DATE_RANKS.get(label.kind, 3) - is_qualified
    return None
