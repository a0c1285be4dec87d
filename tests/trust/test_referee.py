import pytest

from tests.trust.columns import rated
from verifield.model.page import Reading
from verifield.trust.referee import referee, sure_texts

PLAIN = ["12.50", "104.00", "8.75", "61.20", "9.99"]
DOLLARS = ["$12.50", "$104.00", "$8.75", "$61.20"]
HALF_HIDDEN = "[5 .7|3 .29|$ .01][0 .6|8 .39|6 .00001]43.24"


@pytest.mark.parametrize(
    ("column", "spelling", "answer", "stated", "status", "reason"),
    [
        (PLAIN, "3[1 .8|7 .2].60", "31.60", None, "verified", "model_agrees"),
        (PLAIN, "3[1 .55|7 .45].60", "37.60", 0.7, "corrected", "corrected_by_model"),
        (PLAIN, "3160", "31.60", 0.9, "corrected", "corrected_by_model"),
        (PLAIN, "-3160", "-31.60", 0.9, "corrected", "corrected_by_model"),
        (PLAIN, "31.60 [C .7|D .3]R", "31.60 DR", 0.9, "corrected", "corrected_by_model"),
        ([], "Pay[r .8|m .2]ent", "Payment", 0.9, "corrected", "corrected_by_model"),
        ([*DOLLARS, "$643.24"], HALF_HIDDEN, "$643.24", 0.95, "corrected", "corrected_by_model"),
        # However sure the model says it is:
        (PLAIN, "3[1 .8|7 .2].60", "34.60", 1, "needs_review", "readings_disagree"),
        (PLAIN, "3[1 .8|7 .2].60", "61.20", 1, "needs_review", "readings_disagree"),
        (PLAIN, "3[1 .8|7 .199|4 .001].60", "34.60", 1, "needs_review", "readings_disagree"),
        (PLAIN, "31[. .6|_ .4]60", "3160", 1, "needs_review", "readings_disagree"),
        (PLAIN, "3160", "31.80", 1, "needs_review", "readings_disagree"),
        (PLAIN, "3160", "-31.60", 1, "needs_review", "readings_disagree"),
        (PLAIN, "-3160", "31.60", 1, "needs_review", "readings_disagree"),
        (PLAIN, "3160", "(31.60)", 1, "needs_review", "readings_disagree"),
        (PLAIN, "3160", "31.60 CR", 1, "needs_review", "readings_disagree"),
        ([*PLAIN, "31.60"], "-3160", "31.60", 1, "needs_review", "readings_disagree"),
        (PLAIN, "3[1 .8|7 .2].60 [C .995|D .005]R", "31.60 DR", 1, "needs_review", "readings_disagree"),
        ([], "[A .995|R .005]7[1 .7|7 .3]04", "R7104", 1, "needs_review", "readings_disagree"),
        (PLAIN, "3160", "3160", 1, "needs_review", "agreement_too_weak"),
        (DOLLARS, HALF_HIDDEN, "$643.24", 1, "needs_review", "readings_disagree"),
        (
            [*DOLLARS, "$643.24", "$943.24"],
            "[5 .7|$ .3][0 .6|6 .4]43.24",
            "$943.24",
            1,
            "needs_review",
            "readings_disagree",
        ),
        (PLAIN, "3[1 .8|7 .2].60", "3?.60", 1, "needs_review", "model_could_not_read"),
        (PLAIN, "3[1 .8|7 .2].60", "", 1, "needs_review", "model_could_not_read"),
        (PLAIN, "3[1 .8|7 .2].60", "31.60", 0.2, "needs_review", "model_could_not_read"),
    ],
)
def test_verdicts(column, spelling, answer, stated, status, reason):
    page, (evidence, *_) = rated(spelling, *column)
    block, first = evidence.block, evidence.block.text
    assert block.status == "needs_review"

    referee(evidence, Reading("vision", "a/model", answer, stated), sure_texts([page]))

    assert (block.status, block.reasons[-1]) == (status, reason)
    assert block.text == (answer if status == "corrected" else first)
    assert [(reading.by, reading.text) for reading in block.readings] == [("ocr", first), ("vision", answer)]
    assert (block.confidence >= evidence.bar) is (status != "needs_review")


def test_no_answer_means_review():
    page, (evidence, *_) = rated("3[1 .8|7 .2].60", *PLAIN)
    referee(evidence, None, sure_texts([page]))
    assert (evidence.block.status, evidence.block.reasons[-1]) == ("needs_review", "not_verified")
