"""Decisions on a statement, whose checks then run again."""

import pytest

from tests.review.filing import SMUDGED, Filed, Spelled
from tests.structure.schema.asking import COLUMNS
from verifield.model.errors import BadInput

ROWS = {
    "cafe": "03/14/2026|Corner Cafe|4.50||995.50",
    "salary": "03/15/2026|Salary Example Works||1,200.00|2,195.50",
    "fuel": "03/16/2026|Filling station|60.00||2,135.50",
    "railway": "03/17/2026|Railway ticket|35.50||2,100.00",
}


def statement(closing="2,100.00", **rows):
    sheet = Spelled().lines((50,), "Example Bank", "Account Statement", "Account number: 00123456").skip(20)
    sheet.lines((50, -250), "Opening balance:|1,000.00", f"Closing balance:|{closing}").skip(40)
    return sheet.lines(COLUMNS, "Date|Description|Withdrawals|Deposits|Balance", *(ROWS | rows).values())


def failed(result):
    return {check.name for check in result.checks if check.outcome == "failed"}


def amounts(result):
    return [row["amount"] for row in result.data["transactions"]]


def test_correcting_the_misread_amount_mends_the_sums(settings):
    filed = Filed(settings, statement(fuel=f"03/16/2026|Filling station|{SMUDGED}||2,135.50"))
    assert "opening_to_closing" in failed(filed.result) and filed.items[0] == ("block", "35.50")
    result = filed.correct("35.50", "60.00")
    assert (result.status, amounts(result)) == ("accepted", ["-4.50", "1200.00", "-60.00", "-35.50"])


def test_no_sum_changes_what_a_person_typed(settings):
    filed = Filed(settings, statement(railway=f"03/17/2026|Railway ticket|{SMUDGED}||2,100.00"))
    result = filed.correct("35.50", "55.50")
    assert (result.status, amounts(result)[3]) == ("needs_review", "-55.50")
    assert filed.block("55.50").status == "reviewed" and "running_balance" in failed(result)


def test_a_waiver_frees_the_suspects_and_covers_only_that_failure(settings):
    filed = Filed(settings, statement(closing="2,190.00"))
    names = sorted(failed(filed.result))
    assert ("block", "2,190.00") in filed.items
    result = filed.decide(*({"kind": "waive", "check": name} for name in names))
    assert (result.status, sorted(c.name for c in result.checks if c.outcome == "waived")) == ("accepted", names)
    result = filed.correct("2,190.00", "2,199.00")
    assert (result.status, sorted(failed(result)), filed.states[0]) == ("needs_review", names, "moot")


def test_a_row_is_removed_and_added_again(settings):
    filed = Filed(settings, statement())
    whole = filed.result.data
    result = filed.decide({"kind": "remove", "pointer": "/transactions/1"})
    assert failed(result) >= {"opening_to_closing", "unused_rows"}
    assert result.citations["/transactions/1/amount"].block_ids == [filed.id_of("60.00")]

    printed = {"date": "03/15/2026", "description": "Salary Example Works", "amount": "1,200.00", "balance": "2,195.50"}
    row = whole["transactions"][1]
    values = {name: {"value": row[name], "blockIds": [filed.id_of(text)]} for name, text in printed.items()}
    result = filed.decide({"kind": "add_row", "pointer": "/transactions/1", "values": values})

    assert (result.status, result.data) == ("accepted", whole)
    assert filed.read() == result
    assert filed.decide({"kind": "undo", "decision": 1}).data == whole, "the row mustn't be there twice"


def test_edits_follow_their_rows_when_a_new_reading_finds_one_above(settings):
    missed = statement()
    missed.blocks = [block for block in missed.blocks if block.y != missed.blocks[-13].y]
    filed = Filed(settings, missed)
    assert amounts(filed.result) == ["1200.00", "-60.00", "-35.50"]
    renamed = {"pointer": "/transactions/1/description", "value": "Fuel", "blockIds": [filed.id_of("Filling station")]}
    filed.decide({"kind": "set_value", **renamed})
    result = filed.read(statement())
    assert (result.status, result.decisions[0].pointers) == ("accepted", ["/transactions/2/description"])
    assert [row["description"] for row in result.data["transactions"]][1:3] == ["Salary Example Works", "Fuel"]


def test_a_missed_amount_that_is_drawn_in_makes_its_row(settings):
    filed = Filed(settings, statement(fuel="03/16/2026|Filling station|||2,135.50"))
    beside = filed.block("Filling station")
    box = {"pageNumber": 1, "x": 397, "y": beside.y, "width": 23, "height": 10}
    result = filed.decide({"kind": "add_block", "box": box, "text": "60.00"})
    assert (result.status, amounts(result)) == ("accepted", ["-4.50", "1200.00", "-60.00", "-35.50"])


@pytest.mark.parametrize("pointer", ["/accounts/0", "/accounts", "/transactions", "/transactions/0/amount"])
def test_removing_what_a_statement_needs_holds_it_back(settings, pointer):
    assert Filed(settings, statement()).decide({"kind": "remove", "pointer": pointer}).status == "needs_review"


@pytest.mark.parametrize(
    ("member", "value"),
    [("amount", "4.5"), ("amount", "NaN"), ("date", "2026-02-30"), ("account", "one"), ("description", 5)],
)
def test_a_value_in_the_wrong_form_is_refused(settings, member, value):
    action = {"kind": "set_value", "pointer": f"/transactions/0/{member}", "value": value, "blockIds": ["p1b1"]}
    with pytest.raises(BadInput, match="doesn't fit"):
        Filed(settings, statement()).decide(action)


def test_a_date_out_of_order_has_that_reason_once_after_an_edit_elsewhere(settings):
    filed = Filed(settings, statement(salary="03/25/2026|Salary Example Works||1,200.00|2,195.50"))
    assert filed.result.citations["/transactions/1/date"].reasons == ["out_of_order"]
    result = filed.decide({"kind": "remove", "pointer": "/transactions/0/description"})
    assert result.citations["/transactions/1/date"].reasons == ["out_of_order"]
