import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.trust.columns import rated
from verifield.model.errors import SetupError
from verifield.trust.columns import Column
from verifield.trust.meaning import meaning
from verifield.trust.rating import MISSHAPEN
from verifield.trust.reasons import explanation
from verifield.trust.risk import risk_model

AMOUNTS = ["12.50", "104.00", "8.75", "61.20", "9.99"]


def test_clean_print_is_accepted():
    page, _ = rated(*AMOUNTS)
    assert {(block.status, bool(block.reasons)) for block in page.text_blocks} == {("accepted", False)}


@pytest.mark.parametrize(
    ("spelling", "reason"),
    [
        ("3160", "odd_shape"),
        ("31 60", "decimal_point"),
        ("3[1 .8|7 .2].60", "low_confidence"),
        ("[_ .7|- .3]31.60", "low_confidence"),
        ("3l.60", "look_alikes"),
        ("11.[2 .99|7 .01]72.46", "odd_shape"),
    ],
)
def test_doubts_that_the_mean_score_misses_are_flagged_in_words(spelling, reason):
    _, (*_, evidence) = rated(*AMOUNTS, spelling)
    assert evidence.line.score > 0.95
    assert evidence.block.status == "needs_review"
    assert reason in evidence.block.reasons
    assert explanation(evidence.block).count(".") == len(evidence.block.reasons)


def test_a_whole_number_among_its_like_is_accepted():
    _, evidence = rated("3158", "3159", "3160", "3161")
    assert {each.block.status for each in evidence} == {"accepted"}


def test_amounts_and_identifiers_face_a_stricter_bar_than_prose():
    _, (amount, reference, prose) = rated("31.60", "Invoice no. A-20417", "Paid with thanks")
    assert amount.bar > reference.bar > prose.bar


def test_a_model_of_ones_own_must_be_one(tmp_path):
    (tmp_path / "risk.json").write_text("{}")
    with pytest.raises(SetupError, match="verifield refit"):
        risk_model("native", tmp_path / "risk.json")


@given(st.text(max_size=30), st.lists(st.text("019.,-$ a", max_size=8), max_size=8))
def test_any_text_can_be_held_against_any_column(text, others):
    assert all(0 <= strength < 1 for strength in Column(others).oddities(text).values())


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("Total: 12,50", "TOTAL 12.50", True),
        ("12.50", "1250", False),
        ("-$3.00", "$3.00", False),
        ("No.1", "No 1", True),
    ],
)
def test_meaning(one, other, same):
    assert (meaning(one) == meaning(other)) is same


@pytest.mark.parametrize(("last", "status"), [("[0 .6|8 .4]", "accepted"), ("[8 .6|0 .4]", "needs_review")])
def test_check_digits_vouch_for_an_iban(last, status):
    _, (evidence,) = rated(f"DE89 3704 0044 0532 0130 0{last}")
    assert evidence.block.status == status


@pytest.mark.parametrize("text", ["$3,222:94", "3,222;94", "3 765.28"])
def test_an_amount_with_a_broken_mark_is_flagged_however_sure_ocr_is(text):
    _, evidence = rated(text, "1,204.50", "2,310.00", "4,118.25", "9,001.10")
    assert evidence[0].block.status == "needs_review"


@pytest.mark.parametrize(
    ("text", "status"),
    [("3,165.00 Or", "needs_review"), ("3,165.00Gr", "needs_review"), ("3,165.00 Cr", "accepted")],
)
def test_a_garbled_side_is_flagged_however_sure_ocr_is(text, status):
    _, evidence = rated(text, "1,204.50 Dr", "2,310.00 Dr", "4,118.25 Dr", "9,001.10 Dr")
    assert evidence[0].block.status == status


def test_a_lone_tax_code_is_no_garbled_side():
    _, evidence = rated("3.10 ZR", "4.50 SR", "2.00 SR", "8.25 SR")
    assert evidence[0].block.status == "accepted"


@pytest.mark.parametrize(
    ("text", "is_capped"),
    [("618 14 16.11.26", True), ("16.11.26 1,2O4.50", True), ("618.14 16.11.26", False), ("16.11.26 12:30", False)],
)
def test_a_broken_amount_is_flagged_when_it_shares_a_block_with_a_date(text, is_capped):
    _, evidence = rated(text, "15.11.26", "17.11.26", "18.11.26", "19.11.26")
    assert (evidence[0].block.confidence <= MISSHAPEN) is is_capped
