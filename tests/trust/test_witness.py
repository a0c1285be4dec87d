from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.trust.columns import adding_up, rated
from verifield.model.page import Status
from verifield.structure.outcome import Sum, Term
from verifield.trust.meaning import digits_of
from verifield.trust.witness import Witness, lift_blame


def weigh(evidence, find_sums):
    """As assembly does: correct, find the sums anew, confirm, blame."""
    by_id = {each.block.id: each for each in evidence}
    lift_blame(by_id)
    Witness(find_sums(*evidence), by_id).correct()
    Witness(find_sums(*evidence), by_id).confirm()
    Witness(find_sums(*evidence), by_id).blame()
    return [(each.block.text, each.block.status) for each in evidence]


def total(*cells):
    return [adding_up(*cells[:-1], to=cells[-1])]


def running(opening, first, middle, second, closing):
    return [adding_up(opening, first, to=middle), adding_up(middle, second, to=closing)]


def test_a_sum_that_holds_vouches_for_a_doubtful_amount():
    _, evidence = rated("10.00", "3[1 .6|7 .4].60", "41.60")
    assert evidence[1].block.status == "needs_review"
    assert weigh(evidence, total)[1] == ("31.60", "accepted")
    assert evidence[1].block.confidence > 0.99


def test_two_misreadings_that_could_cancel_are_not_vouched_for():
    _, evidence = rated("10.[1 .6|7 .4]0", "31.[8 .6|2 .4]0", "41.90")
    assert [status for _, status in weigh(evidence, total)] == ["needs_review", "needs_review", "accepted"]


def test_a_tolerance_vouches_for_nothing_within_it():
    _, evidence = rated("10.00", "31.6[1 .6|3 .4]", "41.60")
    assert (
        weigh(evidence, lambda *cells: [adding_up(*cells[:2], to=cells[2], tolerance="0.05")])[1][1] == "needs_review"
    )


def test_a_runner_up_that_mends_the_sum_is_taken_and_both_readings_are_kept():
    _, evidence = rated("10.00", "3[1 .9|7 .1].60", "47.60")
    assert weigh(evidence, total) == [("10.00", "accepted"), ("37.60", "corrected"), ("47.60", "accepted")]
    assert [(reading.by, reading.text) for reading in evidence[1].block.readings] == [
        ("ocr", "31.60"),
        ("ocr", "37.60"),
    ]
    assert [word.text for word in evidence[1].block.words] == ["37.60"]


def test_a_faint_decimal_point_is_put_back():
    _, evidence = rated("10.00", "2.50", "31[_ .999|. .001]60", "44.10")
    assert weigh(evidence, total)[2] == ("31.60", "corrected")


def test_two_misread_cells_of_one_sum_are_both_mended():
    _, evidence = rated("1[0 .8|8 .2].00", "31.[6 .7|5 .3]0", "49.50")
    assert weigh(evidence, total)[:2] == [("18.00", "corrected"), ("31.50", "corrected")]


def test_rival_explanations_go_to_a_person():
    _, evidence = rated("1[1 .8|7 .2].00", "3[1 .8|7 .2].60", "48.60")
    assert weigh(evidence, total)[:2] == [("11.00", "needs_review"), ("31.60", "needs_review")]


def test_what_only_the_arithmetic_implies_is_a_suggestion_on_the_one_cell_that_explains_both_sums():
    _, evidence = rated("100.00", "20.00", "128.00", "5.00", "125.00")
    outcome = weigh(evidence, running)
    assert outcome[2] == ("128.00", "needs_review")
    assert (evidence[2].block.suggestion, evidence[2].block.reasons) == ("120.00", ["check_failed"])
    assert [text for text, _ in outcome] == ["100.00", "20.00", "128.00", "5.00", "125.00"]


def test_a_clearly_printed_wrong_sum_stays_as_printed():
    _, evidence = rated("10.00", "3[1 .9995|7 .0005].60", "47.60")
    assert [text for text, _ in weigh(evidence, total)] == ["10.00", "31.60", "47.60"]


def test_blame_is_lifted_once_the_sum_holds():
    _, evidence = rated("10.00", "31.60", "47.60")
    assert {status for _, status in weigh(evidence, total)} == {"needs_review"}
    evidence[2].block.text = "41.60"
    assert weigh(evidence, total)[:2] == [("10.00", "accepted"), ("31.60", "accepted")]
    assert not evidence[0].block.reasons


digits = st.sampled_from("123456789")
cells = st.builds("[{} .7|{} .3].{}0".format, digits, digits, digits)


@settings(max_examples=40)
@given(st.lists(cells, min_size=3, max_size=5))
def test_a_text_only_ever_changes_to_one_that_was_seen_and_that_makes_the_sum_hold(spellings):
    _, evidence = rated(*spellings)
    outcome = weigh(evidence, total)
    assert all(each.block.text in each.readings() for each in evidence)
    assert total(*evidence)[0].holds or "corrected" not in [status for _, status in outcome]


@pytest.mark.parametrize(
    ("others", "spelling"),
    [(("10.00", "5.00", "1015.50"), "1[, .9|_ .1]000.50"), (("10,00", "5,00", "1015,50"), "1,000[, .9|. .1]50")],
)
def test_a_sum_never_drops_a_separator_or_changes_the_columns_point(others, spelling):
    _, evidence = rated(spelling, *others)
    first = evidence[0].block.text
    term = Term(Decimal("1000.50"), first, evidence[0].block.id)
    weigh(evidence, lambda _, *rest: [Sum("total", (term, *total(*rest)[0].terms))])
    assert evidence[0].block.text == first


@pytest.mark.parametrize("spelling", ["-3[1 .6|7 .4].60-", "(3[1 .6|7 .4].60))"])
def test_a_sum_doesnt_vouch_for_a_number_with_a_sign_too_many(spelling):
    _, evidence = rated(spelling, "41.60", "10.00")
    term = Term(Decimal("-31.60"), evidence[0].block.text, evidence[0].block.id)
    outcome = weigh(evidence, lambda _, *rest: [Sum("total", (term, *total(*rest)[0].terms))])
    assert outcome[0][1] == "needs_review"


@pytest.mark.parametrize(("count", "status"), [(2, "accepted"), (18, "needs_review")])
def test_among_many_doubtful_numbers_a_sum_may_hold_by_chance(count, status):
    doubtful = [f"{number}[3 .55|8 .45].{number}" for number in range(10, 10 + count)]
    _, evidence = rated(*doubtful, str(sum(Decimal(each.block.text) for each in rated(*doubtful)[1])))
    assert weigh(evidence, total)[0] == ("103.10", status)


@pytest.mark.parametrize(
    ("spelling", "others"),
    [
        ("31.60 [C .8|_ .2]", "{} Cr"),
        ("[C .6|£ .0001]31.60", "£{}"),
        ("[_ .6|7 .0001]31.60", "£{}"),
    ],
)
def test_a_sum_vouches_for_no_mark_that_its_column_shows_to_be_broken(spelling, others):
    def digits_only(*cells):
        values = [Decimal(digits_of(cell.block.text)).scaleb(-2) for cell in cells]
        values[-1] *= -1
        terms = (Term(value, cell.block.text, cell.block.id) for value, cell in zip(values, cells, strict=True))
        return [Sum("total", tuple(terms), Decimal(0))]

    _, evidence = rated(spelling, *map(others.format, ["1.00", "2.00", "3.00", "4.00", "41.60"]))
    evidence[0].block.status, text = Status.NEEDS_REVIEW, evidence[0].block.text
    assert weigh(evidence, digits_only)[0] == (text, "needs_review")


def test_a_long_sum_that_two_misreadings_close_doesnt_excuse_them_from_a_short_one():
    def find_sums(opening, first, after_first, second, after_second, third, fourth, closing):
        whole = adding_up(opening, first, second, third, fourth, to=closing)
        return [whole, *running(opening, first, after_first, second, after_second)]

    _, evidence = rated("100.00", "19.21", "118.21", "30.00", "148.21", "40.00", "50.00", "239.21")
    assert weigh(evidence, find_sums)[1] == ("19.21", "needs_review")


@pytest.mark.parametrize("printed_total", ["103.62", "103.60", "-915.76"])
def test_an_amount_whose_sign_wore_off_is_flagged_beside_another_misreading(printed_total):
    """The total is of its own side alone, or of both."""
    doubtful = [f"1[{digit} .6|8 .4].{digit}7" for digit in "123456"]
    _, evidence = rated("1019.36", "20.08", *doubtful, printed_total)
    assert weigh(evidence, total)[:2] == [("1019.36", "needs_review"), ("20.08", "accepted")]


def test_an_amount_that_the_other_sides_total_lacks_is_flagged():
    def sides(credit, credits, *debits):
        return [adding_up(credit, to=credits), *total(*debits)]

    doubtful = [f"1[{digit} .6|8 .4].{digit}7" for digit in "123456"]
    _, evidence = rated("5.00", "1024.36", "1019.36", "20.08", *doubtful, "333.60")
    assert weigh(evidence, sides)[2:4] == [("1019.36", "needs_review"), ("20.08", "accepted")]
