import pytest

from tests.verify.pages import block
from verifield.model.page import Reading
from verifield.verify.referee import referee


@pytest.mark.parametrize(
    ("guess", "answer", "stated", "status", "reason"),
    [
        ("12.00", "12.00", 0.99, "verified", None),
        ("12.00", "12.00", None, "verified", None),
        ("5043.24", "$643.24", 0.95, "corrected", None),
        ("1200", "12.00", 0.95, "corrected", None),
        ("5043.24", "$643.24", 0.6, "needs_review", "readings_disagree"),
        ("5043.24", "$643.24", None, "needs_review", "readings_disagree"),
        ("5043.24", "$871.90", 1, "needs_review", "readings_disagree"),
        ("Closing balance 12.00", "Closing balance 98.76", 1, "needs_review", "readings_disagree"),
        ("1", "7", 1, "needs_review", "readings_disagree"),
        ("", "7", 1, "needs_review", "readings_disagree"),
        ("", "", 1, "needs_review", "model_could_not_read"),
        ("643.24", "64?.24", 1, "needs_review", "model_could_not_read"),
    ],
)
def test_verdicts(guess, answer, stated, status, reason):
    judged = block(1, guess, 10, 10, 0.917)
    referee(judged, Reading("vision", "m", answer, stated))
    assert judged.status == status
    assert judged.text == " ".join(word.text for word in judged.words) == (answer if status == "corrected" else guess)
    assert judged.reasons == ["low_confidence", *([reason] if reason else [])]
    assert [reading.text for reading in judged.readings] == [guess, answer]
    assert judged.confidence <= 0.917 if reason else judged.confidence >= 0.917


def test_no_answer_means_review():
    judged = block(1, "12.00", 10, 10)
    referee(judged, None)
    referee(judged, None)
    assert (judged.status, judged.reasons, len(judged.readings)) == ("needs_review", ["not_verified"], 1)
