"""Decisions on blocks and on the whole document, and what keeps them."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.review.filing import SMUDGED, Filed, note, sees
from verifield import results
from verifield.model.errors import BadInput, VerifieldError
from verifield.model.job import Failure
from verifield.review.queue import awaits_model
from verifield.review.truth import settled_truth
from verifield.settings import Settings

FEE = f"Fee:|{SMUDGED}"
DOWN = Failure(code="model_down", message="The model is failing.")


@pytest.fixture
def filed(settings):
    return Filed(settings, note(FEE), type="none")


@pytest.fixture
def with_model(private_store):
    return Settings.load(llm_api_key="never-sent")


def box(x=50, y=300, width=60, height=10, page=1):
    return {"pageNumber": page, "x": x, "y": y, "width": width, "height": height}


def test_a_correction_makes_a_signed_revision_and_leaves_the_first(filed):
    first = filed.result
    assert filed.items == [("block", "35.50")]

    result = filed.correct("35.50", " 55.00 ", by="ben")

    block, (decision,) = filed.block("55.00"), result.decisions
    assert (result.revision, result.status, block.status, block.confidence) == (2, "accepted", "reviewed", 1)
    assert [(reading.by, reading.text) for reading in block.readings] == [("ocr", "35.50"), ("human", "55.00")]
    assert [(field.value, field.status) for field in result.fields] == [("55.00", "reviewed")]
    assert (decision.by, decision.revision, decision.anchors[0].text) == ("ben", 1, "35.50")
    assert results.load(filed.store, filed.line.key(filed.store, 1)).to_bytes() == first.to_bytes()


def test_running_again_gives_the_reviewed_revision(filed):
    reviewed = filed.decide({"kind": "confirm", "blockId": filed.id_of("35.50")})
    assert filed.read() == reviewed


def test_undo_brings_back_the_doubt_and_keeps_the_record(filed):
    before = filed.result
    filed.correct("35.50", "55.00")
    after = filed.decide({"kind": "undo", "decision": 1})
    assert (after.pages, after.status, filed.states) == (before.pages, "needs_review", ["undone", "applied"])


def test_a_decision_outlives_a_new_reading_with_other_ids_and_text(filed):
    filed.correct("35.50", "55.00")
    sheet = note("Fee:|85.50")
    sheet.put(50, 20, "A heading that was missed")
    result = filed.read(sheet)
    assert (result.revision, filed.states, filed.block("55.00").readings[0].text) == (3, ["applied"], "85.50")
    assert result.decisions[0].block_ids == [filed.id_of("55.00")] != [result.decisions[0].action.block_id]


def test_a_confirmation_never_covers_a_minus_that_a_new_reading_finds(filed):
    filed.decide({"kind": "confirm", "blockId": filed.id_of("35.50")})
    result = filed.read(note("Fee:|-35.50"))
    assert (result.status, filed.states, filed.items) == ("needs_review", ["unanchored"], [("decision", "35.50")])
    assert filed.block("-35.50").status == "accepted"
    assert filed.decide({"kind": "undo", "decision": 1}).status == "accepted"


def test_an_added_block_settles_the_unread_ink_and_is_not_doubled_by_a_new_reading(settings):
    filed = Filed(settings, note("Fee:|?"), type="none")
    ink = filed.block("")
    filed.decide({"kind": "add_block", "box": box(ink.x - 30, ink.y, ink.width + 30), "text": "1,234,567.00"})
    assert (filed.result.status, filed.result.fields[0].value) == ("accepted", "1,234,567.00")
    filed.read(note("Fee:|1,234,561.00"))
    assert [block.text for block in filed.result.blocks().values() if "234" in block.text] == ["1,234,567.00"]


def test_an_added_block_reads_along_a_turned_page(settings):
    filed = Filed(settings, note(FEE), degrees=90, type="none")
    filed.decide({"kind": "add_block", "box": box(500, 50, 10, 80), "text": "first second"})
    first, second = filed.block("first second").words
    assert first.bottom < second.y and first.x == second.x == 500


def test_of_two_reviewers_who_saw_one_revision_one_is_told(filed):
    block_id = filed.id_of("35.50")

    def attempt(number):
        try:
            return filed.decide({"kind": "correct", "blockId": block_id, "text": f"{number}.00"}, revision=1)
        except results.Overtaken:
            return None

    with ThreadPoolExecutor(4) as threads:
        (winner,) = filter(None, threads.map(attempt, range(4)))
    assert filed.read() == winner


def test_a_job_that_a_decision_overtakes_takes_it_in(filed, monkeypatch):
    save = results.save_result

    def late(*arguments):
        monkeypatch.setattr(results, "save_result", save)
        filed.correct("35.50", "55.00")
        return save(*arguments)

    monkeypatch.setattr(results, "save_result", late)
    result = filed.read(note(FEE, "Another line"))
    assert (result.revision, filed.states, filed.block("55.00").status) == (3, ["applied"], "reviewed")


def test_rejection_holds_until_it_is_undone(filed):
    assert filed.decide({"kind": "reject"}).status == filed.read(note("Fee:|35.50")).status == "rejected"
    assert (filed.items, settled_truth(filed.result)) == ([], None)
    assert filed.decide({"kind": "undo", "decision": 1}).status == "accepted"


def test_a_reason_of_the_document_can_be_dismissed(settings):
    blank = note()
    blank.blocks.clear()
    filed = Filed(settings, blank, type="none")
    ((kind, reason),) = filed.items
    assert (kind, filed.decide({"kind": "dismiss", "reason": reason}).status) == ("reason", "accepted")
    filed.read(note())
    assert filed.states == ["moot"]


def test_a_decision_keeps_the_models_answers_under_other_settings(with_model, settings):
    filed = Filed(with_model, note(FEE, f"Tax:|{SMUDGED}"), model=sees("99.99"), type="none")
    before = filed.result

    result = filed.correct("35.50", "55.00", settings=settings.model_copy(update={"high_confidence": 1.0}))

    assert result.provenance == before.provenance and len(before.provenance.question_ids) == 1
    assert [reading.by for reading in filed.block("55.00").readings] == ["ocr", "vision", "human"]
    assert filed.block("35.50") == before.blocks()[filed.id_of("35.50")]
    assert (filed.read(), len(filed.asked)) == (result, 1)


def test_a_document_that_only_awaits_the_model_can_still_be_decided(with_model):
    filed = Filed(with_model, note(FEE), model=lambda _: DOWN, type="none")
    assert awaits_model(filed.result)
    result = filed.correct("35.50", "55.00")
    assert (result.status, result.provenance.unanswered, len(filed.asked)) == ("accepted", [DOWN], 1)


def test_a_refusal_is_no_reason_to_wait(with_model):
    refused = Failure(code="model_moderation", message="Refused.")
    assert not awaits_model(Filed(with_model, note(FEE), model=lambda _: refused, type="none").result)


def test_no_decision_is_taken_at_the_cost_of_an_answer(with_model, monkeypatch):
    filed = Filed(with_model, note(FEE), model=sees("99.99"), type="none")
    monkeypatch.setattr("verifield.verify.questions.INSTRUCTIONS", "Worded anew by an upgrade.")
    with pytest.raises(VerifieldError, match="Run the document again"):
        filed.correct("35.50", "55.00")
    assert filed.read().revision == filed.correct("35.50", "55.00").revision - 1


def test_truth_holds_only_what_a_person_read(filed):
    assert settled_truth(filed.result) is None
    block = filed.correct("35.50", "55.00").blocks()[filed.id_of("55.00")]
    (line,) = (truth := settled_truth(filed.result)).lines
    assert (line.text, truth.data) == ("55.00", None)
    assert line.box == pytest.approx([edge / 800 for edge in (block.x, block.y, block.right, block.bottom)], abs=1e-4)


@pytest.mark.parametrize(
    ("action", "words"),
    [
        ({"kind": "confirm", "blockId": "p9b9"}, "no block"),
        ({"kind": "correct", "blockId": "p1b1", "text": "1\u202e23"}, "invisible"),
        ({"kind": "add_block", "box": box(page=2), "text": "x"}, "no such page"),
        ({"kind": "add_block", "box": box(x=900), "text": "x"}, "on the page"),
        ({"kind": "add_block", "box": box(width=-5), "text": "x"}, "on the page"),
        ({"kind": "add_block", "box": box(y=60), "text": "x"}, "covers p1b1"),
        ({"kind": "set_value", "pointer": "/total", "value": "1.00"}, "no data"),
        ({"kind": "waive", "check": "total"}, "No check"),
        ({"kind": "dismiss", "reason": "1 block needs review."}, "Settle its blocks"),
        ({"kind": "undo", "decision": 7}, "no decision"),
    ],
)
def test_one_bad_action_refuses_them_all(filed, action, words):
    with pytest.raises(BadInput, match=words):
        filed.decide({"kind": "confirm", "blockId": "p1b1"}, action)
    assert results.latest_revision(filed.store, filed.line.document_id, filed.line.options_key) == 1
