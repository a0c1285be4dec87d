"""Recognises and reads invoices and receipts."""

from verifield.layout.text import Run
from verifield.structure.builder import Builder, cite
from verifield.structure.context import Context
from verifield.structure.invoice.amounts import add_amounts
from verifield.structure.invoice.checks import check_against
from verifield.structure.invoice.claims import withhold
from verifield.structure.invoice.heading import leading
from verifield.structure.invoice.lines import is_sure
from verifield.structure.invoice.model import Invoice
from verifield.structure.invoice.parties import add_parties
from verifield.structure.invoice.sheet import Sheet
from verifield.structure.invoice.totals import rank
from verifield.structure.invoice.words import BANKING, TILL
from verifield.structure.outcome import Structured
from verifield.values import currency_code

_PAGES_AT_EACH_END = 3
_WIDEST_ROLL = 36
"""In heights of a line. An A4 sheet has more."""


def recognize(context: Context) -> dict[str, float]:
    pages = context.layout.pages
    ends = pages[:_PAGES_AT_EACH_END] + pages[_PAGES_AT_EACH_END:][-_PAGES_AT_EACH_END:]
    sheet = Sheet.of(ends, context.conventions)
    if not sheet.candidates:
        return {"invoice": 0.0, "receipt": 0.0}
    total, titles = sheet.candidates[0], sheet.heading.titles
    title = sheet.heading.title
    is_till = _is_from_a_till(sheet)
    is_named = any(each.value != "not_a_bill" for each in titles) or bool(sheet.heading.numbers)
    adds_up = bool(total.settlement.holds and total.settlement.payments) or any(a.taxes for a in total.ascents)
    score = 0.15 + 0.15 * (rank(total.best) > 1) + 0.35 * is_named + 0.25 * adds_up + 0.25 * is_till
    if title and title.value == "not_a_bill":
        score = min(score, 0.2)
    score = min(score, 1.0)
    is_receipt = is_till or bool(title and title.value == "receipt")
    return {"invoice": score / 2 if is_receipt else score, "receipt": score if is_receipt else score / 2}


def _is_from_a_till(sheet: Sheet) -> bool:
    lines = [line for line in sheet.lines if line.page is sheet.lines[0].page]
    runs = [run for line in lines for run in line.runs]
    width = max(run.right for run in runs) - min(run.x for run in runs)
    is_roll = width < _WIDEST_ROLL * lines[0].page.line_height
    words = {found.phrase for run in runs if len(run.words) <= 8 for found in TILL.find(run.text)}
    settlement = sheet.candidates[0].settlement
    if not is_roll:
        return len(words) > 1 and bool(settlement.change)
    return (
        bool(words or (settlement.payments and not settlement.due))
        or lines[0].page.page.height > 1.6 * lines[0].page.page.width
    )


def read(context: Context, document_type: str) -> Structured:
    sheet = Sheet.of(context.layout.pages, context.conventions)
    kind = "receipt" if document_type == "receipt" else "invoice"
    builder = Builder(Invoice.model_validate({"kind": kind, "date": None, "total": None}).model_dump())
    structured = Structured(document_type, builder.data, builder.citations)
    _add_heading(builder, sheet, kind)
    items = add_amounts(builder, sheet, sheet.candidates[0]) if sheet.candidates else None
    _add_currency(builder, sheet)
    add_parties(builder, sheet.lines)
    withhold(sheet, context, structured, items)
    check_against(sheet, context, structured)
    if items and builder.data["lineItems"]:
        pages: dict[int, list[Run]] = {}
        for item in items.all:
            pages.setdefault(item.amount.run.page_number, []).append(item.amount.run)
        structured.table_areas = [box for runs in pages.values() if (box := cite(runs).bounding_box)]
    return structured


def _add_heading(builder: Builder, sheet: Sheet, kind: str) -> None:
    heading = sheet.heading
    title = heading.title
    if title and title.value == "credit_note":
        builder.set(("kind",), "credit_note", title.run, origin="inferred")
    else:
        # Any clear text will do as the place of a kind that the whole page shows.
        runs = [each.run for each in heading.titles] + [run for line in sheet.lines[:20] for run in line.runs]
        builder.set(("kind",), kind, [run for run in runs if is_sure(run)][:1], origin="inferred")
    if numbers := leading(heading.numbers):
        builder.set(("invoiceNumber",), numbers[0].value, numbers[0].run)
    if dates := leading(heading.dates):
        builder.set(("date",), dates[0].value, dates[0].run)
    if len(due_dates := leading(heading.due_dates)) == 1:
        builder.set(("dueDate",), due_dates[0].value, due_dates[0].run)


def _add_currency(builder: Builder, sheet: Sheet) -> None:
    """The total's own mark goes before the document's, which may be that of a converted tax."""
    totals = sheet.candidates[0].figures if sheet.candidates else []
    code = next(filter(None, (each.currency(sheet.conventions) for each in totals)), None)
    if not any(each.printed.number.currency for each in totals):
        code = code or sheet.conventions.currency
    if code is None:
        return
    amounts = [each for line in sheet.lines for each in line.amounts]
    priced = [each for each in amounts if currency_code(each.number.currency, sheet.conventions) == code]
    mentions = [
        (run, Run([word]))
        for line in sheet.lines
        for run in line.runs
        for word in run.words
        if any(currency_code(part.strip(":.)"), sheet.conventions) == code for part in word.text.split("("))
    ]
    # A seller may list accounts in other currencies than the bill's, and a bare `$` then settles nothing.
    own = [word for run, word in mentions if not BANKING.find(run.text)]
    if mentions and not own and all(each.number.currency == "$" for each in priced):
        return
    if places := [each.run for each in priced] or own:
        builder.set(("currency",), code, max(places, key=is_sure))
