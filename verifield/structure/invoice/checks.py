"""Checks an invoice's or a receipt's data, whoever arranged it."""

from collections.abc import Iterator
from decimal import Decimal
from itertools import groupby

from rapidfuzz.distance import Levenshtein

from verifield.layout.text import Run
from verifield.structure.checks import check_sums
from verifield.structure.context import Context
from verifield.structure.invoice.figures import Figure
from verifield.structure.invoice.heading import QUALIFIED, leading
from verifield.structure.invoice.model import Invoice
from verifield.structure.invoice.roles import LEVELS, TOTALS, Role
from verifield.structure.invoice.sheet import Sheet
from verifield.structure.invoice.sums import Arithmetic
from verifield.structure.invoice.totals import Ascent, rank
from verifield.structure.kind import Kind
from verifield.structure.labels import skeleton
from verifield.structure.outcome import Structured, Sum
from verifield.structure.terms import cited_term, term

_CLAIMS = {
    "quantity_times_price": "Each line's quantity times its price, less its discount, equals its amount",
    "lines_add_up": "The lines add up to their printed sum",
    "tax_by_rate": "The tax at each rate fits its base, and adds up to the whole tax",
    "net_plus_tax": "Net plus adjustments, tax and rounding equals the total",
    "payment": "The total less what was paid equals the change or the amount due",
    "repeated_total": "The total is the same wherever it is printed",
}
_MOST_REPEATS = 4


def check(context: Context, structured: Structured) -> None:
    check_against(Sheet.of(context.layout.pages, context.conventions), context, structured)


KIND = Kind(Invoice, check)


def check_against(sheet: Sheet, context: Context, structured: Structured) -> None:
    data = structured.data
    sums = [each.sum for each in Arithmetic(context, structured).relations()]
    if data.get("total") is not None and "/total" in structured.citations:
        holding = {each.check for each in sums if each.holds}
        for figure, repeat in _repeats(sheet, context, structured):
            # Sums hold for a part of the bill too. Only its payment shows that a figure is the whole.
            is_near = Levenshtein.distance(*(str(abs(each.value)) for each in repeat.terms)) == 1
            is_outweighed = "payment" in holding or (is_near and bool(holding & {"lines_add_up", "net_plus_tax"}))
            is_misread = not repeat.holds and is_outweighed and not figure.printed.is_sure
            (structured.sums if is_misread else sums).append(repeat)
        structured.doubts += _doubts_of_total(sheet, Decimal(data["total"]), sums, data.get("kind") == "receipt")
    structured.sums += sums
    structured.checks += [check_sums(name, sums, claim) for name, claim in _CLAIMS.items()]
    structured.doubts += _doubts(sheet, structured)


def _repeats(sheet: Sheet, context: Context, structured: Structured) -> Iterator[tuple[Figure, Sum]]:
    """Each other figure that claims to be the total, and is not accounted for as something else."""
    data, total = structured.data, Decimal(structured.data["total"])
    if (own := cited_term(context, structured.citations["/total"], data["total"])) is None:
        return
    explained = {
        Decimal(data[key]) for key in ("subtotal", "net", "tax", "totalBeforeRounding", "amountDue") if data.get(key)
    }
    explained |= {Decimal(0), -total, total + Decimal(data.get("rounding") or 0)}
    explained.add(-Decimal(data.get("amountPaid") or 0))
    explained |= {each.value for each in sheet.tax_tables.used}
    for candidate in sheet.candidates:
        if candidate.value == total:
            explained |= {ascent.base.value for ascent in candidate.ascents}
    # The total may be converted further down.
    printings = [each for each in sheet.figures if each.role in LEVELS and each.value == total]
    currency = next(filter(None, (each.currency(sheet.conventions) for each in printings)), None)
    later = (each for each in sheet.figures if currency and each.line > printings[0].line)
    explained |= {each.value for each in later if each.currency(sheet.conventions) not in (None, currency)}
    agreeing = 0
    for figure in sheet.figures:
        if figure.role not in (*TOTALS, Role.DUE) or own.block_id in figure.printed.run.block_ids:
            continue
        agreeing += figure.value == total
        is_total = figure.role in TOTALS or ("total" in figure.words and abs(figure.value) > abs(total))
        is_rival = is_total and rank(figure) >= 2.5 and figure.value not in explained
        if agreeing <= _MOST_REPEATS if figure.value == total else is_rival:
            yield figure, Sum("repeated_total", (own, term(figure.printed.run, -figure.value)))


def _doubts_of_total(sheet: Sheet, total: Decimal, sums: list[Sum], is_receipt: bool) -> Iterator[str]:
    candidate = next((each for each in sheet.candidates if each.value == total), None)
    is_paid = any(each.holds and each.check == "payment" for each in sums)
    if candidate and max(map(rank, candidate.figures)) < 1 and not is_paid:
        yield "No figure is clearly labelled as the total."
    elif candidate and all(each.role is Role.DUE for each in candidate.figures):
        last = max(each.line for each in candidate.figures)
        steps = [each for each in candidate.nearby if each.role in (Role.PAID, Role.PREVIOUS) and each.line < last]
        if any(each.value and each.is_plain for each in steps):
            yield "Only the amount due is printed, which isn't the total before payments."
    if candidate and not is_receipt and any(map(_may_pass_the_total, candidate.ascents)):
        yield "A figure of no known kind leads from one total to another, so either may be the bill's."
    best = sheet.candidates[0] if sheet.candidates else None
    if best and best.value != total and any(a.base.value == total and not a.is_repeat for a in best.ascents):
        yield "The figure given as the total only leads up to another total."


def _may_pass_the_total(ascent: Ascent) -> bool:
    """What is added to a total may be a charge, or as well an older debt or an earlier stage of the work."""
    is_taxed = any(row.amount.value for row in ascent.taxes)
    is_from_a_total = ascent.base.role in TOTALS and rank(ascent.base) >= 3
    return is_from_a_total and not is_taxed and any(each.role is None for each in ascent.adjustments)


def _doubts(sheet: Sheet, structured: Structured) -> Iterator[str]:
    data = structured.data
    required = {"date": "date", "total": "total"} | (
        {} if data.get("kind") == "receipt" else {"invoiceNumber": "number"}
    )
    yield from (f"The document's {name} wasn't found." for key, name in required.items() if not data.get(key))
    numbers, dates = leading(sheet.heading.numbers), leading(sheet.heading.dates)
    if (count := max(len(numbers), _count_bills(sheet))) > 1:
        yield f"{count} different document numbers are printed: the file may hold several documents."
    elif numbers and numbers[0].rank >= 3 and skeleton(data.get("invoiceNumber") or numbers[0].value) != numbers[0].key:
        yield "Another number is labelled as the document's own."
    elif (
        numbers
        and numbers[0].rank < 1
        and data.get("invoiceNumber") == numbers[0].value
        and "invoiceNumber" in required
    ):
        yield "The number is mentioned only in passing, and may be another document's."
    if len(dates) > 1:
        yield f"{len(dates)} different dates could be the document's own."
    elif dates and dates[0].rank >= 3 and data.get("date") not in (None, dates[0].key, _swapped(dates[0].key)):
        yield "Another date is labelled as the document's own."
    elif dates and dates[0].rank < 1 and data.get("date") == dates[0].key and data.get("kind") != "receipt":
        yield "The date is mentioned only in passing, and may not be the document's own."
    elif dates and dates[0].rank == QUALIFIED and data.get("date") == dates[0].key and data.get("kind") != "receipt":
        yield "The date's label may mean another date than the document's own."
    titles = sheet.heading.titles
    of_bills = {each.run.page_number for each in titles if each.value != "not_a_bill"}
    if sheet.heading.title and sheet.heading.title.value == "not_a_bill":
        yield "The document's title isn't that of an invoice or a receipt."
    elif others := {each.run.page_number for each in titles if _stands_alone(each.run)} - of_bills:
        yield f"Page {min(others)} seems to belong to another kind of document."


def _swapped(date: str) -> str:
    """The same print read with day and month the other way round, as a reviewer may settle it."""
    return f"{date[:-5]}{date[-2:]}-{date[-5:-3]}"


def _count_bills(sheet: Sheet) -> int:
    """Pages that each have a title, a total and a number of their own, however differently these are labelled."""
    pages = {each.run.page_number for each in sheet.heading.titles if _stands_alone(each.run)}
    pages &= {each.printed.run.page_number for each in sheet.figures if each.role in (*TOTALS, Role.DUE)}
    own = (list(each) for page, each in groupby(sheet.heading.numbers, lambda n: n.run.page_number) if page in pages)
    return len({best.key for numbers in own if (best := leading(numbers)[0]).rank > 1})


def _stands_alone(title: Run) -> bool:
    return len(title.words[0].block.words) <= len(title.words) + 2 and title.words[0].text[:1].isupper()
