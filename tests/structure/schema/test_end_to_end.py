"""From a PDF, through the real client and a stand-in server, to a Pydantic model."""

import datetime
import json
from decimal import Decimal

from pydantic import BaseModel

import verifield
from tests.conftest import ROOT
from tests.llm.stand_in import StandIn
from tests.structure.schema.asking import ROWS, printed, table
from tests.structure.typesetting import typeset

SAMPLE = ROOT / "samples/statement.pdf"
TRUTH = json.loads(SAMPLE.with_suffix(".truth.json").read_text())["data"]


class Row(BaseModel):
    date: datetime.date
    amount: Decimal


class Statement(BaseModel):
    account_number: str
    rows: list[Row]


def respond(request):
    number = printed("/account_number", request.text, TRUTH["accountNumber"])
    return {"printed": [number], "tables": [table(request.text, date="c1", amount="-c3 c4")]}


def test_a_model_is_filled_in_with_one_call_that_is_never_repeated():
    with StandIn(respond) as server:
        flags = {"llm_url": server.url, "llm_api_key": server.key, "processes": 1}
        first, second = (verifield.extract(SAMPLE, schema=Statement, **flags) for _ in range(2))
    assert (first.status, first.usage.llm_calls, second.usage.llm_calls, len(server.requests)) == ("accepted", 1, 0, 1)
    statement = Statement.model_validate(first.data)
    assert statement.account_number == TRUTH["accountNumber"]
    assert [(str(row.date), str(row.amount)) for row in statement.rows] == [
        (row["date"], row["amount"]) for row in TRUTH["transactions"]
    ]


def test_without_an_llm_the_result_names_the_remedy():
    result = verifield.extract(SAMPLE, schema=Statement, processes=1)
    assert (result.status, result.data) == ("needs_review", None)
    assert "VERIFIELD_LLM_API_KEY" in result.reasons[0] and result.pages[0].text_blocks


UNKNOWN_LABELS = """@ 40 -300
Example Bank|Account statement
Account number:|00123456
Funds held on entry:|1,000.00
Funds held on leaving:|2,100.00

@ 40 130 -400 -480 -560
Date|Description|Withdrawals|Deposits|Balance
"""


def test_where_the_rules_miss_a_statement_s_balances_the_llm_finds_them_and_the_checks_pass(tmp_path):
    def arrange(request):
        head = request.text.partition("Date")[0]
        singles = {"accountNumber": "00123456", "openingBalance": "1,000.00", "closingBalance": "2,100.00"}
        rows = table(request.text, "/transactions", date="c1", description="c2", amount="-c3 c4", balance="c5")
        return {"printed": [printed(f"/accounts/0/{k}", head, v) for k, v in singles.items()], "tables": [rows]}

    path = tmp_path / "statement.pdf"
    path.write_bytes(typeset(UNKNOWN_LABELS + "\n".join(ROWS)))
    assert verifield.extract(path, processes=1).status == "needs_review"
    with StandIn(arrange) as server:
        result = verifield.extract(path, llm_url=server.url, llm_api_key=server.key, processes=1)
    assert (result.status, result.reasons, len(server.requests)) == ("accepted", [], 1)
    assert [row["amount"] for row in result.data["transactions"]] == ["-4.50", "1200.00", "-60.00", "-35.50"]
    assert result.citations["/accounts/0/openingBalance"].origin == "printed"
