import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from verifield.values import find_dates, find_ibans, find_numbers, find_periods, parse_amount, parse_date, settle

PIECES = [*"0123456789.,'-–/:()+$€% \u00a0\n²٣", "12", "31", "02", "2026", "000", "Mar", "CR", "EUR", "to", "DE89", "S"]
TEXT = st.one_of(st.text(), st.lists(st.sampled_from(PIECES), max_size=30).map("".join))


def read_everything(text, locale=None):
    conventions = settle([text], locale)
    parse_amount(text, conventions)
    parse_date(text, conventions)
    find_periods(text, conventions)
    return [find_numbers(text, conventions), find_dates(text, conventions), find_ibans(text)]


@settings(max_examples=250)
@given(TEXT, st.sampled_from([None, "en_US", "fr_FR", "ja_JP"]))
def test_spans_are_in_order_and_within_the_text(text, locale):
    for values in read_everything(text, locale):
        edges = [0, *(edge for value in values for edge in (value.start, value.end)), len(text)]
        assert edges == sorted(edges)


@pytest.mark.parametrize("piece", ["1", "1,", "111 ", "a", " ", "-", "(", "1 Mar ", "1/", "DE89", "$1 ", "a,"])
def test_a_huge_line_is_read(piece):
    text = piece * (10_000 // len(piece)) + "  Total  12.50"
    assert str(read_everything(text)[0][-1].value) == "12.50"
