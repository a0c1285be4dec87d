"""The whole of trust, on the real models: the sample scan, whose one smudged amount OCR misreads."""

import json

import pytest

import verifield
from tests.llm.stand_in import StandIn, reads
from tests.pipeline.running import SAMPLES

PRINTED = "23.38"
TRUTH = json.loads((SAMPLES / "statement-scan.truth.json").read_text())["data"]


@pytest.fixture(scope="module")
def extract(tmp_path_factory):
    store = str(tmp_path_factory.mktemp("store"))
    return lambda **settings: verifield.extract(SAMPLES / "statement-scan.pdf", store=store, **settings)


def amounts(transactions):
    return [transaction["amount"] for transaction in transactions]


def smudged(result):
    row = amounts(TRUTH["transactions"]).index(f"-{PRINTED}")
    (block_id,) = result.citations[f"/transactions/{row}/amount"].block_ids
    return result.blocks()[block_id]


def test_with_no_model_it_is_flagged_with_what_the_sum_suggests(extract):
    result = extract()
    block = smudged(result)

    assert result.status == "needs_review"
    assert [each.id for each in result.blocks().values() if each.status == "needs_review"] == [block.id]
    assert block.text != PRINTED
    assert block.suggestion == PRINTED
    assert PRINTED in block.explanation
    assert block.id in next(check for check in result.checks if check.name == "running_balance").block_ids


def test_an_answer_that_mends_the_sums_is_taken_in_one_call(extract):
    with StandIn(reads(lambda block: PRINTED)) as server:
        result = extract(llm_url=server.url, llm_api_key=server.key, llm_model="right")

    assert (result.status, smudged(result).status, len(server.requests)) == ("accepted", "corrected", 1)
    assert [reading.by for reading in smudged(result).readings] == ["ocr", "vision"]
    assert amounts(result.data["transactions"]) == amounts(TRUTH["transactions"])


@pytest.mark.parametrize("answer", ["23.88", "88.17", "the same"])
def test_a_wrong_answer_however_sure_leaves_it_for_review(extract, answer):
    text = smudged(extract()).text if answer == "the same" else answer

    def respond(request):
        return reads(lambda block: text, confidence=1)(request) if request.images else {}

    with StandIn(respond) as server:
        result = extract(llm_url=server.url, llm_api_key=server.key, llm_model=answer)
    assert (result.status, smudged(result).status) == ("needs_review", "needs_review")
