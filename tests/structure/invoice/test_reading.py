from decimal import Decimal

import pytest

from tests.structure.invoice import bills
from tests.structure.invoice.paper import context_of, objections, read
from verifield.structure.invoice import reader
from verifield.structure.invoice.model import Invoice

KEYS = ("kind", "invoiceNumber", "date", "currency", "total", "tax")


def pointers(value, prefix=""):
    if isinstance(value, dict | list):
        for key, part in value.items() if isinstance(value, dict) else enumerate(value):
            yield from pointers(part, f"{prefix}/{key}")
    elif value is not None:
        yield prefix


@pytest.mark.parametrize(("text", "expected", "count"), bills.EXPECTED.values(), ids=bills.EXPECTED)
def test_a_bill_gives_its_values_each_with_a_citation(text, expected, count):
    result = read(text)
    assert " ".join(str(result.data[key]) for key in KEYS) == expected
    assert objections(result) == []
    assert count in (None, len(result.data["lineItems"]))
    assert set(pointers(result.data)) == set(result.citations)
    Invoice.model_validate(result.data)
    blocks = context_of(text).blocks
    assert all(term.printed in blocks[term.block_id].text for each in result.sums for term in each.terms)


def test_lines_adjustments_payments_and_parties():
    data = read(bills.ENGLISH).data
    first = {"description": "Oak board", "quantity": "4", "unitPrice": "25.00", "discountPercent": "10"}
    assert data["lineItems"][0] == first | {"amount": "90.00"}
    assert [each["amount"] for each in data["adjustments"]] == ["-10.00", "3.50"]
    assert (data["amountPaid"], data["amountDue"], data["dueDate"]) == ("50.00", "166.00", "2026-05-03")
    assert data["seller"] == {"name": "Harbour Tools Ltd"}
    assert data["buyer"] == {"name": "Miller Joinery", "address": "8 Mill Lane, Leeds LS1 4AP"}


@pytest.mark.parametrize(
    ("letterhead", "name"),
    [
        ("Lantern Books\n Co. (M) Sdn Bhd", "Lantern Books Co. (M) Sdn Bhd"),
        ("Lantern Books\n Ltd", "Lantern Books Ltd"),
        ("Welcome\n Lantern Books Ltd", "Lantern Books Ltd"),
        ("Lantern Trading Sdn Bhd (1234-X)", "Lantern Trading Sdn Bhd"),
        ("Lantern Trading Co. Ltd", "Lantern Trading Co. Ltd"),
        ("Lantern Enterprise   Sdn Bhd", "Lantern Enterprise Sdn Bhd"),
        ("The Anchor owned by Lantern Ltd", "Lantern Ltd"),
        ("Lantern Books\n Limited offer today", None),
        ("Lantern and Quill\n Stationery Ltd", None),
        ("Receipt\n Lantern Ltd", "Lantern Ltd"),
        ("12 Mill Lane\n Co. Ltd", None),
    ],
)
def test_a_letterheads_name_is_whole_or_left_out(letterhead, name):
    data = read(bills.TILL.replace("Kedai Maju Sdn Bhd", letterhead)).data
    assert (data["seller"] or {}).get("name") == name


def test_cash_rounding_and_change():
    data = read(bills.TILL).data
    keys = ("totalBeforeRounding", "rounding", "total", "amountPaid", "change")
    assert [data[key] for key in keys] == ["18.32", "-0.02", "18.30", "50.00", "31.70"]


def test_identical_lines_over_a_page_break_each_cite_their_own_box():
    head = "Description                     Qty     Unit Price          Amount\n"
    line = "Hinge                             2           5.00           10.00\n"
    carried = "Carried forward                                              30.00\n"
    total = "Total                                                        50.00\n"
    result = read("Invoice 7781\nDate: 2026-01-05\n" + head + 3 * line + carried, head + carried + 2 * line + total)
    boxes = {repr(result.citations[f"/lineItems/{index}/amount"].bounding_box) for index in range(5)}
    assert len(boxes) == len(result.data["lineItems"]) == 5
    assert objections(result) == []


def test_a_doubtful_optional_value_is_left_out_with_a_warning():
    result = read(bills.TILL.replace("Green tea ", "Gneen tea~"), is_scan=True)
    assert result.data["lineItems"][0] == {"quantity": "2", "unitPrice": "3.20", "amount": "6.40"}
    assert "lineItems.description" in result.warnings[0].detail


def test_a_misread_item_is_neither_claimed_nor_repaired_and_its_sum_is_reported():
    result = read(bills.TILL.replace("6.40", "8.40~"), is_scan=True)
    assert (result.data["lineItems"], result.data["total"], objections(result)) == ([], "18.30", [])
    assert any(each.check == "lines_add_up" and each.gap == Decimal("2.00") for each in result.sums)


def test_a_rounding_printed_without_its_sign_is_left_out():
    result = read(bills.TILL.replace("-0.02", " 0.02"))
    assert (result.data["rounding"], result.data["total"], objections(result)) == (None, "18.30", [])


@pytest.mark.parametrize(
    "text",
    [
        bills.ENGLISH.replace("INVOICE", "QUOTATION").replace("Invoice", "Quote  "),
        "Dear Ms Lee,\nthank you for your letter about invoice 4411.\nWe have paid 120.00 in full.",
        "Statement\nOpening balance      10.00\n01/02/2026  Shop     -4.00\nClosing balance       6.00\nTotal    -4.00",
        "",
    ],
)
def test_other_documents_score_low(text):
    assert max(reader.recognize(context_of(text)).values()) < 0.4


def test_a_rate_in_brackets_is_no_negative_rate():
    assert read(bills.ENGLISH.replace("VAT 20%  ", "VAT (20%)")).data["taxes"] == [{"rate": "20", "amount": "36.00"}]


@pytest.mark.parametrize("label", ["Credit note CN-77", "Invoice AB-1999  "])
def test_a_document_that_is_deducted_does_not_lend_its_number(label):
    result = read(bills.ENGLISH.replace("Deposit paid     ", label))
    assert (result.data["kind"], result.data["invoiceNumber"], objections(result)) == ("invoice", "HT-2041", [])


def test_the_total_of_the_taxed_items_is_not_the_total():
    text = """ Kedai Maju Sdn Bhd
Date: 05/03/2026  Cashier: Lim
Total taxed goods excl. GST   25.00
GST                            1.50
Total taxed goods incl. GST   26.50
Total exempt goods            14.00
Total payable                 40.50~
"""
    assert read(text, is_scan=True).data["total"] == "40.50"


def test_a_space_inside_the_cents_does_not_lose_the_amount():
    result = read(bills.GERMAN.replace("  49,00", " 49,0 0"), is_scan=True)
    assert (result.data["lineItems"][1]["amount"], objections(result)) == ("49.00", [])


def test_a_taxable_amount_under_a_tax_label_is_not_the_tax():
    text = bills.TILL.partition("GST Summary")[0] + "GST amt                  17.28\nGST 6%                    1.04"
    assert read(text).data["tax"] == "1.04"
