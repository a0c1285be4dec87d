import pytest

from tests.layout.sheets import Sheet, fields_of, prose
from verifield.layout.analyse import analyse


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        ("Account: 12345678", [("Account", "12345678")]),
        ("TEL:03-555 0100", [("TEL", "03-555 0100")]),
        ("Kunden-Nr. : 0094", [("Kunden-Nr.", "0094")]),
        ("Time: 10:30", [("Time", "10:30")]),
        ("Web: https://example.com:8080/a", [("Web", "https://example.com:8080/a")]),
        ("Date: 01/02/2026 Due date: 03/04/2026", [("Date", "01/02/2026"), ("Due date", "03/04/2026")]),
        ("Name: Ann Lee Account No: 77", [("Name", "Ann Lee"), ("Account No", "77")]),
        ("Balance as of 01.10.2025: 15,00 €", [("Balance as of 01.10.2025", "15,00 €")]),
        ("Account holder  Ann Lee", [("Account holder", "Ann Lee")]),
        ("Account holder     Ann Lee", [("Account holder", "Ann Lee")]),
        ("Average Balance ........ $643.24", [("Average Balance", "$643.24")]),
        ("Account Number 1612-7771", [("Account Number", "1612-7771")]),
        ("Open from 10:30 to 18:00", []),
        ("See https://example.com/a for more", []),
        ("Write to mailto:ann@example.com", []),
        ("urn:cen.eu:en16931:2017", []),
        ("Remember this: we will never ask you for your password by phone or by mail", []),
    ],
)
def test_within_one_block(text, fields):
    assert fields_of(Sheet().lines([50], text)) == fields


@pytest.mark.parametrize("degrees", [0, 4, 90, 180])
def test_the_box_and_blocks_are_the_values(degrees):
    page = Sheet().lines([50, 200], "Total: 12.50", "Due date|01/02/2026").page(degrees)
    total, due = analyse([page]).fields
    word = page.text_blocks[0].words[1]
    assert (total.bounding_box.x, total.bounding_box.y, total.block_ids) == (word.x, word.y, ["p1b1"])
    assert (due.label_block_ids, due.block_ids) == (["p1b2"], ["p1b3"])


@pytest.mark.parametrize(("shown", "value"), [("$643.24", "$643.24"), ("5043.24", "5043.24"), ("?", "")])
def test_a_summary_box_of_two_halves(shown, value):
    sheet = Sheet().lines(
        [50, -260, 320, -520],
        f"||Average Balance|{shown}",
        "Beginning balance|$69.96|Interest Paid YTD|$3.13",
        "+ Deposits|$1,876.02|Interest-bearing Days|30",
    )
    assert fields_of(sheet) == [
        ("Average Balance", value),
        ("Beginning balance", "$69.96"),
        ("Interest Paid YTD", "$3.13"),
        ("Deposits", "$1,876.02"),
        ("Interest-bearing Days", "30"),
    ]


@pytest.mark.parametrize("colon", ["", ":"])
def test_a_row_of_labels_over_a_row_of_values(colon):
    labels = ["Invoice date", "Customer", "Amount due"]
    sheet = Sheet().lines([50, 200, 350], "|".join(label + colon for label in labels), "01/02/2026|Ann Lee|$9.00")
    assert fields_of(sheet) == list(zip(labels, ["01/02/2026", "Ann Lee", "$9.00"], strict=True))


def test_a_form_with_words_for_values():
    sheet = Sheet().lines([50, 200], "Holder|Ann Lee", "Account number|12345678", "Branch|Leeds", "Currency|GBP")
    assert dict(fields_of(sheet)) == {
        "Holder": "Ann Lee",
        "Account number": "12345678",
        "Branch": "Leeds",
        "Currency": "GBP",
    }


def test_addresses_under_their_labels():
    sheet = Sheet().lines([50, 300], "Bill to:|Ship to:", "Ann Lee|Bo Ray", "1 High Street|2 Low Road")
    assert fields_of(sheet) == [("Bill to", "Ann Lee 1 High Street"), ("Ship to", "Bo Ray 2 Low Road")]


def test_colons_and_currencies_in_columns_of_their_own():
    sheet = Sheet().lines([50, 150, 200, -300], "Cashier|:|Ann", "TOTAL||RM|12.50")
    assert fields_of(sheet) == [("Cashier", "Ann"), ("TOTAL", "RM 12.50")]


def test_transactions_are_no_fields_but_their_total_is():
    sheet = Sheet().lines(
        [50, 120, -400],
        "Date|Description|Amount",
        "03/01|Card payment|4.20",
        "|Ref: 99812|",
        "|Bank fee|1.00",
        "03/02|Salary|900.00",
        "|Total|905.20",
    )
    assert fields_of(sheet) == [("Total", "905.20")]
    assert fields_of(Sheet().lines([50, 120, -400], "03/01|Card payment|4.20")) == []


def test_prose_and_addresses_are_no_fields():
    sheet = Sheet().lines([50], *prose(2), "and so we say: the rest of it goes on and on", *prose(2))
    assert fields_of(sheet.skip(30).lines([50, 300], "Ann Lee|Example Bank", "1 High Street|PO Box 12")) == []
