"""What a statement says of its account: number, holder, period, date and currency."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from verifield.layout.rows import PageLayout
from verifield.layout.text import Run
from verifield.structure.context import Context
from verifield.structure.labels import Found
from verifield.structure.statement.lines import Line
from verifield.structure.statement.words import COLUMNS, DETAILS, FIGURES, SIGNS_OF_TYPE
from verifield.values import Period, currency_code, find_dates, find_ibans, find_periods, parse_date
from verifield.values.dates import has_digit

NUMBERS = ("number", "iban", "card", "account", "masked", "bare_iban")
"""The kinds of account number, from the best."""

_MASK = r"Xx*•●·#"
_NUMBER = re.compile(
    rf"(?:(?:no|nr|n°|n\.?º)\b)?[\s:.#°º(\-–]*(?:\d\d-\d\d-\d\d[ /]+(?=\d{{8}}))?"
    rf"(?P<number>(?:[A-Z]{{1,4}}[ -]?|\d{{4}}-\d, )?[\d{_MASK}](?:[\d{_MASK}]|[A-Z](?=\d)"
    rf"|(?:[-./]| - | )(?=[\d{_MASK}]{{1,}}(?![a-zA-WYZ])))*"
    r"\d[A-Z]?)(?!\w|[-,./]\d)"
)
_MASKED = re.compile(
    rf"(?<!\S)(?:\d{{4,6}}[ -]?)?(?:[{_MASK}\d]{{2,8}}[ -]?)?(?:[{_MASK}]{{4}}[ -]?){{1,3}}\d{{4,5}}(?!\S)"
)
_LOOSE_IBAN = re.compile(r"[\s:.]*(?P<number>[A-Z]{2} ?\d\d(?: ?[A-Z\d]){8,30})(?![a-z])")
_NAME = re.compile(r"[^\W\d_][^\d:@/|]{3,60}")
_STREET = re.compile(r"(?:\d+[\w-]*,? [^\W\d_]{2}.*|[^\W\d_][^\d:]{3,} \d{1,4} ?[a-zA-Z]?)")
_BANK = re.compile(r"ban[ckq]|sparkasse|credit|union|trust|society|services|financial|savings|p\.? ?o\.? box", re.I)
_CODE = re.compile(r"\b(?:[A-Z]{3}|Euro|EURO|euros|Rs)\b|[€£₹]")
_NUMBERED = re.compile(r" (?i:n[ro°º]?\.? ?)?[\d/]+ (?:vom|du|del?|van|dated) (?=\d)")
_LONGEST_PHRASE = 14


@dataclass(slots=True, eq=False)
class Detail:
    kind: str
    """One of NUMBERS, or holder, addressee, period, range, month, issued, currency, card_sign or title_sign."""
    line: Line
    run: Run
    period: Period | None = None
    """In the text of `run`. For `issued`, both its ends are that day."""

    @property
    def digits(self) -> str:
        return "".join(filter(str.isdigit, self.run.text))

    def is_same_number(self, other: "Detail") -> bool:
        """One may be the other's last digits, or the account number within an IBAN."""
        short, long = sorted((self.digits.lstrip("0"), other.digits.lstrip("0")), key=len)
        is_masked = any(mark in self.run.text + other.run.text for mark in _MASK)
        return short[-4:] == long[-4:] if is_masked else short in long


def find_details(context: Context, lines: Sequence[Line], in_rows: Collection[int]) -> list[Detail]:
    """`in_rows` are the lines of transactions, which name other people's accounts."""
    layouts = {page.page.page_number: page for page in context.layout.pages}
    details: list[Detail] = []
    for line in lines:
        if line.index in in_rows:
            continue
        page = layouts[line.page_number]
        is_labelled = False
        for run in line.row.runs:
            if len(run.words) > _LONGEST_PHRASE:
                continue
            details += [Detail(f"{f.kind}_sign", line, run.span(f.start, f.end)) for f in SIGNS_OF_TYPE.find(run.text)]
            details += _dated_title(line, run, context)
            labels = DETAILS.find(run.text)
            found = [detail for label in labels for detail in _labelled(line, run, label, page, context)]
            is_labelled |= any(label.kind == "period" for label in labels)
            details += found or ([] if labels and labels[0].kind == "unrelated" else _unlabelled(line, run, page))
        details += _periods(line, line.row, "period" if is_labelled else "range", context)
    return details


def _dated_title(line: Line, run: Run, context: Context) -> list[Detail]:
    """`Kontoauszug 4/2026 vom 30.04.2026`."""
    title = SIGNS_OF_TYPE.first(run.text)
    if not title or not (numbered := _NUMBERED.match(run.text, title.end)):
        return []
    place = run.span(numbered.end(), len(run.text))
    date = parse_date(place.text, context.conventions)
    return [Detail("issued", line, place, Period(date, date))] if date else []


def _labelled(line: Line, run: Run, label: Found, page: PageLayout, context: Context) -> Iterator[Detail]:
    rest = run.text[label.end :]
    if any(map(str.isalnum, rest)):
        places = [run.span(label.end, len(run.text))]
        if label.kind != "account" and not has_digit(rest) and label.kind != "holder" and len(rest) < 16:
            places += page.right_of(run)[:1]
    else:
        beside = [each for each in page.right_of(run) if any(map(str.isalnum, each.text))][:1]
        below = page.below(run, 1.5)
        places = [*beside, *([below] if below else [])]
    for place in places:
        if label.kind in NUMBERS and (number := _number(_with_its_groups(place, page), label.kind, context)):
            yield Detail(label.kind, line, number)
        elif (
            label.kind == "holder" and label.start == 0 and (":" in rest or not rest.strip()) and (name := _name(place))
        ):
            yield Detail("holder", line, name)
        elif label.kind == "currency" and (code := currency_in(place, context)):
            yield Detail("currency", line, code)
        elif label.kind == "issued" and (dates := find_dates(place.text, context.conventions)) and dates[0].start < 4:
            if not FIGURES.find(run.text) and len(dates) == 1:
                yield Detail("issued", line, place, Period(dates[0], dates[0]))
        elif label.kind == "period" and place.row != run.row and (found := _periods(line, place, "period", context)):
            yield found[0]
        else:
            continue
        return


def _with_its_groups(place: Run, page: PageLayout) -> Run:
    """The groups of a number's digits may stand far enough apart to be runs of their own."""
    for run in page.right_of(place):
        if run.x - place.right > 1.2 * place.height:
            break
        place = Run.joining([place, run])
    return place


def _number(place: Run, kind: str, context: Context) -> Run | None:
    ibans = find_ibans(place.text)
    if ibans and ibans[0].start < 8:
        return place.span(ibans[0].start, ibans[0].end)
    match = _LOOSE_IBAN.match(place.text) or (None if kind == "iban" else _NUMBER.match(place.text))
    if not match:
        return None
    start, end = match.span("number")
    dates = [date for date in find_dates(place.text, context.conventions) if date.year and start <= date.start < end]
    if dates and (dates[0].start == start or place.text[dates[0].start - 1] == " "):
        end = dates[0].start
    text = place.text[start:end].rstrip(f" -./{_MASK}")
    end = start + len(text)
    is_amount = re.fullmatch(r"\d+\.\d\d", text)
    is_long = sum(map(str.isdigit, text)) >= (6 if kind == "account" and text[:1] not in _MASK else 4)
    return place.span(start, end) if is_long and not is_amount else None


def _name(place: Run) -> Run | None:
    text = place.text.lstrip(": ")
    if not _NAME.fullmatch(text) or len(text.split()) > 8 or text[0].islower() or _BANK.search(text):
        return None
    is_label = any(labels.find(text) for labels in (DETAILS, FIGURES, SIGNS_OF_TYPE)) or COLUMNS.whole(text)
    return None if is_label else place.span(len(place.text) - len(text), len(place.text))


def currency_in(place: Run, context: Context, wanted: str | None = None) -> Run | None:
    for match in _CODE.finditer(place.text):
        code = currency_code(match[0], context.conventions)
        if code and wanted in (None, code):
            return place.span(*match.span())
    return None


def _unlabelled(line: Line, run: Run, page: PageLayout) -> list[Detail]:
    if not has_digit(run.text):
        street = page.below(run, 0.8) if 2 <= len(run.words) <= 6 and run.y < page.page.height / 2 else None
        is_address = street and abs(street.x - run.x) < line.unit and _STREET.fullmatch(street.text)
        name = _name(run) if is_address and street and len(street.words) <= 5 and page.below(street, 0.8) else None
        return [Detail("addressee", line, name)] if name else []
    if match := _MASKED.search(run.text):
        return [Detail("masked", line, run.span(*match.span()))]
    return [Detail("bare_iban", line, run.span(iban.start, iban.end)) for iban in find_ibans(run.text)]


def _periods(line: Line, place: Run, kind: str, context: Context) -> list[Detail]:
    if len(place.words) > 2 * _LONGEST_PHRASE or not has_digit(place.text):
        return []
    periods = find_periods(place.text, context.conventions)
    return [Detail("month" if period.is_month else kind, line, place, period) for period in periods]
