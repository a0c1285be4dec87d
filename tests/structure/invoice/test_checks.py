import pytest

from tests.structure.invoice import bills
from tests.structure.invoice.paper import context_of, objections, read
from verifield.structure.invoice.checks import KIND
from verifield.structure.outcome import Structured


@pytest.mark.parametrize(
    ("text", "right", "wrong", "check", "gap"),
    [
        (bills.GERMAN, "24,50", "25,50", "quantity_times_price", "2.00"),
        (bills.GERMAN, "  49,00", "  94,00", "lines_add_up", "45.00"),
        (bills.GERMAN, "1.266,23", "1.276,23", "net_plus_tax", "10.00"),
        (bills.ENGLISH, "186.50", "168.50", "lines_add_up", "18.00"),
        (bills.ENGLISH, " 36.00", " 38.00", "net_plus_tax", "2.00"),
        (bills.ENGLISH, "166.00", "160.00", "payment", "6.00"),
        (bills.SPANISH_STACKED, "154,00", "145,00", "net_plus_tax", "9.00"),
        (bills.TILL, "31.70", "37.70", "payment", "6.00"),
        (bills.TILL, "11.92   11.92", "12.92   12.92", "lines_add_up", "1.00"),
        (bills.GERMAN_TILL, "0,46", "0,64", "tax_by_rate", "0.18"),
    ],
    ids=lambda value: value if len(value) < 30 else "",
)
def test_a_bill_whose_own_sums_are_wrong_fails_with_the_gap(text, right, wrong, check, gap):
    result = read(text.replace(right, wrong))
    failed = next(each for each in result.checks if each.name == check)
    assert (failed.outcome, failed.gap) == ("failed", gap)
    assert failed.block_ids


@pytest.mark.parametrize(
    "pages",
    [
        [bills.ENGLISH.replace("HT-2041", "")],
        [bills.GERMAN.replace(" vom 02.03.2026", "")],
        [bills.GERMAN.replace("Rechnungsbetrag         1.266,23 €", "")],
        [bills.ENGLISH.replace("Total                £216.00", "")],
        [bills.ENGLISH, bills.ENGLISH.replace("HT-2041", "HT-2042")],
        [bills.GERMAN_TILL, bills.GERMAN_TILL.replace("6,70", "7,70").replace("3,80", "4,80").replace("3,30", "2,30")],
        [bills.GERMAN_TILL, bills.GERMAN_TILL.replace("04.05", "05.05")],
        [
            bills.ENGLISH,
            "Statement\nOpening balance      10.00\n01/02/2026  Shop     -4.00\nClosing balance       6.00",
        ],
        ["Invoice 12\nDate: 03/04/2026\nTotal    $5.00"],
    ],
    ids=["number", "date", "net only", "due only", "invoices", "totals", "dates", "statement", "day and month"],
)
def test_missing_values_rivals_and_bundles_are_objected_to(pages):
    assert objections(read(*pages))


def rechecked(text, change):
    original = read(text)
    structured = Structured("invoice", original.data, original.citations)
    change(structured)
    KIND.check(context_of(text), structured)
    return original, structured


def test_the_checks_need_only_data_and_citations():
    original, structured = rechecked(bills.ENGLISH, lambda structured: None)
    assert structured.checks == original.checks


def test_data_that_takes_the_net_for_the_total_is_objected_to():
    def mistake(structured):
        structured.data = {key: structured.data[key] for key in ("kind", "invoiceNumber", "date")}
        structured.data["total"], structured.citations["/total"] = "1069.00", structured.citations["/net"]

    assert objections(rechecked(bills.GERMAN, mistake)[1])


def test_sums_do_not_settle_whether_a_comma_parts_thousands():
    text = "Invoice 12\nDate: 2026-01-05\nSubtotal      1,200\nTax           1,200\nTotal         2,400"
    assert "/total" in objections(read(text))


@pytest.mark.parametrize(("date", "is_doubted"), [("2026-03-04", False), ("2026-04-03", False), ("2026-05-03", True)])
def test_a_reviewer_may_settle_day_and_month_either_way(date, is_doubted):
    text = "Invoice no: 12\nInvoice date: 03/04/2026\nTotal    $5.00"
    _, structured = rechecked(text, lambda structured: structured.data.update(date=date))
    assert any("Another date" in doubt for doubt in structured.doubts) is is_doubted
