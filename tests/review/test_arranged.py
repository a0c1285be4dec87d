"""Decisions on data that an LLM arranged to a schema. None of them may ask it again."""

import pytest

from tests.review.filing import Filed, Spelled
from tests.structure.schema.asking import COLUMNS, ROWS, STATEMENT, printed, table
from verifield.model.errors import BadInput
from verifield.review.truth import settled_truth
from verifield.settings import Settings


def sheet(rows=ROWS):
    page = Spelled().lines((50,), "Example Bank", "Account no: 00123456").skip(20)
    page.lines((50, -250), "Opening balance:|1,000.00", "Closing balance:|2,100.00").skip(40)
    return page.lines(COLUMNS, "Date|Description|Withdrawals|Deposits|Balance", *rows)


def arranges(question):
    if question.kind == "vision":
        return {"readings": []}
    text, head = question.text, question.text.partition("Date")[0]
    singles = [printed("/accountNumber", text, "Account no", "00123456"), printed("/closingBalance", head, "2,100.00")]
    return {"printed": singles, "tables": [table(text)]}


@pytest.fixture
def filed(private_store):
    filed = Filed(Settings.load(llm_api_key="never-sent"), sheet(), model=arranges, schema=STATEMENT)
    assert filed.result.status == "accepted"
    return filed


def amounts(filed):
    return [row["amount"] for row in filed.result.data["rows"]]


def test_corrected_text_reaches_the_data_through_the_old_answer(filed):
    asked = len(filed.asked)
    filed.correct("60.00", "68.00")
    result = filed.correct("Account no: 00123456", "Account no: 100128456")
    assert (result.status, result.data["accountNumber"]) == ("accepted", "100128456")
    assert (amounts(filed)[2], result.citations["/rows/2/amount"].status) == ("-68.00", "reviewed")
    assert (filed.read(), len(filed.asked)) == (result, asked)


def test_a_value_that_a_correction_loses_holds_the_document_back(filed):
    result = filed.correct("Corner Cafe", "Corner Cafe")
    assert result.status == "accepted"
    result = filed.correct("995.50", "illegible")
    assert (result.status, result.data["rows"][0].get("balance")) == ("needs_review", None)


def test_edits_follow_their_rows_through_a_removal_and_a_new_reading(filed):
    deposit = {"kind": "set_value", "pointer": "/rows/2/amount", "value": "60.00", "blockIds": [filed.id_of("60.00")]}
    filed.decide({"kind": "remove", "pointer": "/rows/0"}, deposit)
    assert amounts(filed) == ["1200.00", "60.00", "-35.50"]
    assert filed.result.citations["/rows/2/description"].block_ids == [filed.id_of("Railway ticket")]

    filed.read(sheet([*ROWS, "03/18/2026|Bakery|1.00||2,099.00"]))

    assert (amounts(filed), filed.states) == (["1200.00", "60.00", "-35.50", "-1.00"], ["applied"] * 2)
    assert filed.result.decisions[1].pointers == ["/rows/1/amount"]
    assert filed.result.citations["/rows/1/amount"].status == "reviewed"


def test_a_typed_value_comes_loose_once_its_block_says_something_else(filed):
    filed.decide(
        {"kind": "set_value", "pointer": "/rows/2/amount", "value": "60.00", "blockIds": [filed.id_of("60.00")]}
    )
    result = filed.correct("60.00", "80.00")
    assert (result.status, amounts(filed)[2], filed.states) == ("needs_review", "-80.00", ["unanchored", "applied"])


def test_removing_a_required_value_fails_the_schema_until_it_is_set_or_waived(filed):
    result = filed.decide({"kind": "remove", "pointer": "/closingBalance"})
    assert (result.status, filed.items, "closingBalance" in result.data) == (
        "needs_review",
        [("check", "schema")],
        False,
    )
    assert filed.decide({"kind": "waive", "check": "schema"}).status == "accepted"
    cited = [filed.id_of("2,100.00")]
    result = filed.decide({"kind": "set_value", "pointer": "/closingBalance", "value": "2100.00", "blockIds": cited})
    assert (result.status, filed.states) == ("accepted", ["applied", "moot", "applied"])
    assert settled_truth(result).data == {"closingBalance": "2100.00"}


def test_a_doubt_that_is_not_about_text_is_settled_by_confirming_the_value(private_store):
    rows = ["03/04/2026|Corner Cafe|4.50||995.50", "03/05/2026|Bakery|1.00||994.50", "03/05/2026|Kiosk|2.00||992.50"]
    filed = Filed(Settings.load(llm_api_key="never-sent"), sheet(rows), model=arranges, schema=STATEMENT)
    doubted = [place for place, citation in filed.result.citations.items() if citation.reasons]
    assert "/rows/0/date" in doubted and {kind for kind, _ in filed.items} == {"value"}
    result = filed.decide(*({"kind": "confirm_value", "pointer": place} for place in doubted))
    assert (result.status, result.citations["/rows/0/date"].status) == ("accepted", "reviewed")
    assert settled_truth(result).data["rows"] == [{"date": row["date"]} for row in result.data["rows"]]


@pytest.mark.parametrize(
    ("action", "words"),
    [
        ({"kind": "set_value", "pointer": "/total", "value": "1"}, "no such value"),
        ({"kind": "set_value", "pointer": "/rows/4/amount", "value": "1"}, "no such entry"),
        ({"kind": "set_value", "pointer": "/rows/-/amount", "value": "1"}, "no such entry"),
        ({"kind": "set_value", "pointer": "/rows/0", "value": "1"}, "one by one"),
        ({"kind": "set_value", "pointer": "/rows/0/amount", "value": True}, "doesn't fit"),
        ({"kind": "set_value", "pointer": "/rows/0/amount", "value": "1.234,50"}, "doesn't fit"),
        ({"kind": "set_value", "pointer": "/rows/0/date", "value": "14/03/2026"}, "doesn't fit"),
        ({"kind": "add_row", "pointer": "/rows", "values": {"amount": {"value": "1"}}}, "no such list"),
        ({"kind": "add_row", "pointer": "/rows/-", "values": {"description": {"value": "a"}}}, "must cite"),
        ({"kind": "set_value", "pointer": "/closingBalance", "value": "1.00"}, "must cite"),
        ({"kind": "add_row", "pointer": "/rows/-", "values": {"price": {"value": "1"}}}, "takes these"),
        ({"kind": "confirm_value", "pointer": "/rows"}, "No value is cited"),
    ],
)
def test_bad_edits_are_refused(filed, action, words):
    with pytest.raises(BadInput, match=words):
        filed.decide(action)
