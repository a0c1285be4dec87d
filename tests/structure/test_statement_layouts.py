"""Every generated layout, clean and worn."""

from dataclasses import replace
from decimal import Decimal

import pytest

from benchmarks.generate import HELD_OUT, LAYOUTS, dense, statement
from tests.structure.reading import read
from verifield.structure.statement.model import Statement

EVERY = LAYOUTS | HELD_OUT


def with_text(document, old, new):
    """The document's pages, with the first run that says `old` misread."""
    sheets = [replace(sheet, runs=list(sheet.runs)) for sheet in document.sheets]
    runs = sheets[0].runs
    index = next(index for index, run in enumerate(runs) if run.text == old)
    runs[index] = replace(
        runs[index], text=new, x=runs[index].x + runs[index].pen.width(old) - runs[index].pen.width(new)
    )
    return sheets


@pytest.mark.parametrize("name", EVERY)
@pytest.mark.parametrize(("seed", "rows"), [(5, 60)])
def test_layout_is_right_and_accepted(name, seed, rows):
    document = statement(EVERY[name], seed, rows=rows)
    result, sums = read(document.sheets)
    assert (result.document_type, result.reasons) == ("bank-statement", [])
    [account] = Statement.model_validate(result.data).model_dump()["accounts"]
    wanted = dict(document.data)
    transactions = wanted.pop("transactions")
    assert {key: account[key] for key in wanted} == wanted
    got = [{key: row[key] for key in ("date", "amount", "balance") if row[key]} for row in result.data["transactions"]]
    assert got == transactions
    blocks = result.blocks()
    assert all(term.printed in blocks[term.block_id].text for each in sums for term in each.terms)


def test_every_value_is_cited_and_identical_rows_apart():
    result, _ = read(statement(LAYOUTS["us-checking"], rows=12).sheets)
    for name, items in result.data.items():
        for index, item in enumerate(items):
            assert all(f"/{name}/{index}/{key}" in result.citations for key in item if item[key] and key != "account")
    boxes = [result.citations[f"/transactions/{index}/amount"].bounding_box for index in range(2, 7)]
    assert len({row["amount"] for row in result.data["transactions"][2:7]}) == 1
    assert len({box.y for box in boxes}) == 5


@pytest.mark.parametrize(
    ("wear", "holds", "is_accepted"),
    [
        (lambda text: text.replace(".", ""), False, False),
        (lambda text: text.replace(".", ","), True, True),
        (lambda text: text.replace(".", ":"), True, False),
        (lambda text: "S" + text, True, False),
        (lambda text: "·" + text, True, True),
        (lambda text: text + ".", True, True),
        (lambda text: f"{text[0]} {text[1:]}", True, True),
        (lambda text: f"{text[:-1]} {text[-1]}", True, True),
        (lambda text: text + "'", True, True),
        (lambda text: "-" + text, False, False),
        (lambda text: "#&x9?", False, False),
    ],
)
def test_a_worn_cell_stays_a_term_of_its_row(wear, holds, is_accepted):
    document = statement(dense(0), 1, rows=12)
    amounts = [row["amount"] for row in document.data["transactions"]]
    text = next(amount[1:] for amount in amounts[3:] if -999 < Decimal(amount) < -10)
    result, sums = read(with_text(document, text, wear(text)))
    assert len(result.data["transactions"]) == 12
    own = [each for each in sums if any(term.printed == wear(text) for term in each.terms)]
    assert {each.check for each in own} >= {"running_balance", "opening_to_closing"}
    assert all(each.holds for each in own) == holds
    assert (result.status == "accepted") == is_accepted


@pytest.mark.parametrize("misread", ["{month}/28/{year}", "{month}/O?/{year}", "12/{day}/{year}", ""])
def test_a_misread_date_keeps_its_row_and_is_not_accepted(misread):
    document = statement(dense(0), 1, rows=30)
    year, month, day = document.data["transactions"][8]["date"].split("-")
    result, _ = read(
        with_text(document, f"{month}/{day}/{year}", misread.format(year=year, month=month, day=day) or "·")
    )
    assert len(result.data["transactions"]) == 30
    assert result.status == "needs_review"


def test_a_missing_page_fails_its_check():
    first, _, *rest = statement(dense(0), rows=110).sheets
    result, _ = read([first, *rest])
    assert {"pages_complete", "opening_to_closing"} <= {c.name for c in result.checks if c.outcome == "failed"}


@pytest.mark.parametrize(
    "names", [("us-checking", "us-checking"), ("gb-current", "gb-current"), ("us-card", "us-card")]
)
def test_several_statements_are_several_accounts(names):
    documents = [statement(LAYOUTS[name], seed, rows=20) for seed, name in enumerate(names)]
    result, _ = read([sheet for document in documents for sheet in document.sheets])
    assert result.reasons == []
    assert [account["accountNumber"] for account in result.data["accounts"]] == [
        d.data["accountNumber"] for d in documents
    ]
    wanted = [(number, row["date"]) for number, d in enumerate(documents) for row in d.data["transactions"]]
    assert [(row["account"], row["date"]) for row in result.data["transactions"]] == wanted
