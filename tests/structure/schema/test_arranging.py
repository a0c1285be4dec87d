"""With an LLM that points at the right places."""

import pytest

from tests.layout.sheets import Sheet
from tests.structure.schema.asking import (
    DATE,
    MONEY,
    ROWS,
    STATEMENT,
    TEXT,
    Llm,
    at,
    doubts,
    honest,
    many,
    printed,
    row_of,
    statement,
    table,
    thing,
)  # fmt: skip
from verifield.model.job import Failure
from verifield.model.page import Status
from verifield.structure.schema import listing


@pytest.mark.parametrize("degrees", [0, 3, 90])
def test_values_are_copied_typed_and_cited(degrees):
    llm = Llm(honest)
    result = llm.result(STATEMENT, statement(), degrees=degrees)
    assert (result.status, len(llm.rounds)) == ("accepted", 1)
    assert (result.data["accountNumber"], result.data["closingBalance"]) == ("00123456", "2100.00")
    assert result.data["rows"][0] == {
        "date": "2026-03-14", "description": "Corner Cafe", "amount": "-4.50", "balance": "995.50",
    }  # fmt: skip
    assert [row["amount"] for row in result.data["rows"]] == ["-4.50", "1200.00", "-60.00", "-35.50"]
    assert len(result.citations) == 2 + 4 * 4
    for place, text in {"/accountNumber": "00123456", "/rows/1/amount": "1,200.00"}.items():
        citation = result.citations[place]
        box, words = citation.bounding_box, result.blocks()[citation.block_ids[0]].words
        assert [word.text for word in words if word.shared_area(box) > 0.9 * word.area] == [text]


def test_five_identical_rows_cite_five_boxes():
    result = Llm(honest).result(STATEMENT, statement(["03/14/2026|Corner Cafe|4.50||"] * 5 + [ROWS[1]]))
    assert len({result.citations[f"/rows/{index}/amount"].bounding_box.y for index in range(5)}) == 5
    assert result.status == "accepted"


def long_statement(pages):
    rows = [[f"03/14/2026|Shop {page}x{n}|{n + 1}.50||7.00" for n in range(40)] for page in range(pages)]
    return [statement([ROWS[1], *own], number=number) for number, own in enumerate(rows, 1)]


def test_a_long_table_is_copied_whole_from_a_short_question():
    llm = Llm(honest)
    result = llm.result(STATEMENT, *long_statement(5))
    assert (len(result.data["rows"]), result.status) == (205, "accepted")
    ((question,),) = llm.rounds
    assert question.text.count("\n") < 40


CATEGORISED = thing(rows=many(thing(description=TEXT, amount=MONEY, category={"enum": ["food", "travel", "other"]})))


def categorise(text):
    rows = [
        line.split()[0] for line in text.splitlines() if " | c1 " in line and line.startswith("t") and "/20" in line
    ]
    inferred = [{"path": f"/rows/{row}/category", "value": "Food", "at": [row]} for row in rows]
    return {"tables": [table(text, description="c2", amount="-c3 c4")], "inferred": inferred}


def test_chunks_are_asked_in_one_round_and_joined_in_order(monkeypatch):
    monkeypatch.setattr(listing, "CHUNK_CHARACTERS", 3000)
    llm = Llm(categorise)
    result = llm.result(CATEGORISED, *long_statement(3))
    assert len(llm.rounds) == 1 and len(llm.rounds[0]) > 2
    shops = [row["description"] for row in result.data["rows"] if row["description"].startswith("Shop")]
    assert shops == [f"Shop {page}x{n}" for page in range(3) for n in range(40)]
    assert {row["category"] for row in result.data["rows"]} == {"food"}
    category, amount = (result.citations[f"/rows/70/{name}"] for name in ("category", "amount"))
    assert category.origin == "inferred" and set(amount.block_ids) < set(category.block_ids)
    assert result.status == "accepted"


def test_sums_and_counts_are_computed_by_code_and_marked():
    schema = thing(rows=STATEMENT["properties"]["rows"], totalWithdrawals=MONEY, rowCount={"type": "integer"})

    def respond(text):
        column = f"{table(text)['table']}c3"
        sums = [{"path": "/totalWithdrawals", "op": "sum", "of": [column]}]
        return {"tables": [table(text)], "computed": [*sums, {"path": "/rowCount", "op": "count", "of": ["/rows"]}]}

    result = Llm(respond).result(schema, statement())
    assert (result.data["totalWithdrawals"], result.data["rowCount"], result.status) == ("100.00", 4, "accepted")
    citation = result.citations["/totalWithdrawals"]
    assert citation.origin == "computed"
    assert [result.blocks()[block_id].text for block_id in citation.block_ids] == ["4.50", "60.00", "35.50"]


@pytest.mark.parametrize("label", ["Balance carried forward", "Total", "Total of all card payments"])
def test_a_row_that_sums_up_may_be_skipped(label):
    respond = lambda text: honest(text, tables=[table(text, skip=[row_of(text, label)])])  # noqa: E731
    result = Llm(respond).result(STATEMENT, statement([*ROWS, f"|{label}|100.00|1,200.00|"]))
    assert (len(result.data["rows"]), result.status) == (4, "accepted")


@pytest.mark.parametrize(
    ("name", "schema", "line", "quote", "value"),
    [
        ("netTotal", {"type": "number"}, "Summe netto|1.234,50 €", "", 1234.5),
        ("tax", MONEY, "VAT 19%|-234.50", "234.50", "-234.50"),
        ("total", MONEY, "Total (USD)|1,234.50 DR", "234", "-1234.50"),
        ("invoice_number", TEXT, "Rechnungsnummer:RE-0017", "re-0017", "RE-0017"),
        ("dueDate", DATE, "Date d'échéance :|14 mars 2026", "", "2026-03-14"),
        ("periodEnd", DATE, "Statement period: 03/14/2026 to 04/13/2026", "04/13/2026", "2026-04-13"),
        ("date", {"type": "string", "format": "date-time"}, "Date: 03/14/2026 2:05 PM", "", "2026-03-14T14:05:00"),
        ("accountNumber", TEXT, "Account no: 0012 3456", "", "0012 3456"),
        ("guests", {"type": "integer"}, "Guests: 12", "12", 12),
        ("contract", {**TEXT, "description": 'Printed as "Police n°".'}, "Police n°|77-A", "", "77-A"),
        ("currency", {"enum": ["EUR", "USD"]}, "Total|12,00 €", "€", "EUR"),
    ],
)
def test_a_labelled_value_is_typed_and_accepted(name, schema, line, quote, value):
    sheet = Sheet().lines((50, 200), line)
    respond = lambda text: {"printed": [printed(f"/{name}", text, line.split("|")[-1], quote)]}  # noqa: E731
    result = Llm(respond).result(thing([name], **{name: schema}), sheet)
    assert (result.data, doubts(result), result.status) == ({name: value}, {}, "accepted")


def test_parties_are_confirmed_by_the_letterhead_and_their_labels():
    sheet = Sheet().lines((50,), "Acme Tools Ltd").skip(40).lines((50,), "Bill to:", "Jo Sample", "1 Road", "Anytown")

    def respond(text):
        address = {"path": "/buyer/address", "at": [at(text, "1 Road"), at(text, "Anytown")]}
        return {"printed": [printed("/vendor", text, "Acme"), printed("/buyer/name", text, "Jo Sample"), address]}

    result = Llm(respond).result(thing(vendor=TEXT, buyer=thing(name=TEXT, address=TEXT)), sheet)
    assert result.data == {"vendor": "Acme Tools Ltd", "buyer": {"name": "Jo Sample", "address": "1 Road Anytown"}}
    assert result.status == "accepted"


def test_a_date_in_unsettled_order_needs_review():
    respond = lambda text: {"printed": [printed("/date", text, "03/04")]}  # noqa: E731
    result = Llm(respond).result(thing(date=DATE), Sheet().lines((50,), "Date: 03/04/2026"))
    assert doubts(result) == {"/date": ["ambiguous"]}


@pytest.mark.parametrize("first", ["I can't do that.", {"printed": [{"path": "/closingBalance", "at": ["p9b9"]}]}])
def test_a_bad_reply_is_repaired(first):
    llm = Llm(lambda text: honest(text) if "Problems with your first reply" in text else first)
    assert (llm.result(STATEMENT, statement()).status, len(llm.rounds)) == ("accepted", 2)


def test_after_one_repair_the_result_says_what_is_missing():
    llm = Llm(lambda text: honest(text, printed=[]))
    result = llm.result(STATEMENT, statement())
    assert len(llm.rounds) == 2 and "/closingBalance" in llm.rounds[1][0].text
    assert "Required, but not found: /accountNumber, /closingBalance." in result.reasons
    assert (result.data["closingBalance"], len(result.data["rows"])) == (None, 4)


def test_a_value_that_breaks_the_schema_needs_review():
    schema = thing(
        total={"type": "number", "maximum": 100, "multipleOf": 0.01}, tax={"type": "number", "multipleOf": 0.01}
    )
    respond = lambda text: {"printed": [printed("/total", text, "119"), printed("/tax", text, "19.99")]}  # noqa: E731
    result = Llm(respond).result(schema, Sheet().lines((50,), "Tax: 19.99", "Total: 119.00"))
    assert doubts(result) == {"/total": ["schema"]}


def test_a_chunk_without_an_answer_is_never_accepted(monkeypatch):
    monkeypatch.setattr(listing, "CHUNK_CHARACTERS", 3000)
    down = Failure(code="model_down", message="Down.")
    result = Llm(lambda text: down if "Shop 2x39" in text else categorise(text)).result(CATEGORISED, *long_statement(3))
    assert result.status == "needs_review" and any("didn't answer for 1 of" in reason for reason in result.reasons)


def test_the_question_is_the_same_whatever_the_blocks_status():
    llm, doubtful = Llm(honest), statement()
    llm.result(STATEMENT, statement())
    for block in doubtful.blocks:
        block.status, block.confidence = Status.NEEDS_REVIEW, 0.5
    assert (llm.result(STATEMENT, doubtful).status, len(llm.rounds)) == ("needs_review", 1)


def test_the_structure_model_is_a_setting_of_its_own():
    usual, own = Llm(honest), Llm(honest)
    own.settings = own.settings.model_copy(update={"structure_model": "acme/text"})
    for llm in (usual, own):
        llm.result(STATEMENT, statement())
    assert [llm.rounds[0][0].model for llm in (usual, own)] == [usual.settings.llm_model, "acme/text"]
