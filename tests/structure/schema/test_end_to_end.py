"""From a PDF, through the real client and a stand-in server, to a Pydantic model."""

import datetime
import json
from decimal import Decimal

from pydantic import BaseModel

import verifield
from tests.conftest import ROOT
from tests.llm.stand_in import StandIn
from tests.structure.schema.asking import printed, table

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
