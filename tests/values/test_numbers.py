from decimal import Decimal

import pytest
from babel.numbers import format_currency, format_decimal
from hypothesis import given
from hypothesis import strategies as st

from verifield.values import (
    Conventions,
    currency_code,
    find_amounts,
    find_numbers,
    parse_amount,
    parse_number,
    parse_sign,
    settle,
)

POINT, COMMA = Conventions(".", ",", sign_letters=""), Conventions(",", ".")
LOCALES = ["en_US", "en_GB", "en_IN", "de_DE", "de_CH", "de_AT", "fr_FR", "fr_CH", "es_ES", "es_MX", "nl_NL", "sv_SE"]


@pytest.mark.parametrize(
    ("text", "value", "sign", "currency"),
    [
        ("1,234.50", "1234.50", None, None),
        ("1.234,50", "1234.50", None, None),
        ("1 234,50", "1234.50", None, None),
        ("1'234.50", "1234.50", None, None),
        ("1,23,450.00", "123450.00", None, None),
        (".26", "0.26", None, None),
        ("-.26", "-0.26", "minus", None),
        ("-0.00", "0.00", "minus", None),
        ("(12.00)", "-12.00", "brackets", None),
        ("($12.00)", "-12.00", "brackets", "$"),
        ("$(12.00)", "-12.00", "brackets", "$"),
        ("(12,00 €)", "-12.00", "brackets", "€"),
        ("12.00-", "-12.00", "minus", None),
        ("12.00 –", "-12.00", "minus", None),
        ("−12.00", "-12.00", "minus", None),
        ("12,00+", "12.00", "plus", None),
        ("12.00 CR", "12.00", "credit", None),
        ("12.00Dr.", "-12.00", "debit", None),
        ("12,00 S", "-12.00", "debit", None),
        ("12,00 EUR H", "12.00", "credit", "EUR"),
        ("€ 12,00 Af", "-12.00", "debit", "€"),
        ("RM12.00", "12.00", None, "RM"),
        ("RM -0.02", "-0.02", "minus", "RM"),
        ("Rs.500", "500", None, "Rs."),
        ("₹500/-", "500.00", None, "₹"),
        ("$-4.20", "-4.20", "minus", "$"),
        ("-$4.20", "-4.20", "minus", "$"),
        ("US$4.20", "4.20", None, "US$"),
        ("- 1,177.33", "-1177.33", "minus", None),
        ("12,-", "12.00", None, None),
        ("CHF 1’200.–", "1200.00", None, "CHF"),
    ],
)
def test_an_amount_is_the_same_alone_and_in_a_line(text, value, sign, currency):
    line = f"Total:  {text}  thanks"
    [found] = find_amounts(line, Conventions(group=" " if text[:2] == "1 " else None))
    assert line[found.start : found.end] == text
    for amount in (found, parse_amount(text)):
        assert (str(amount.value), amount.sign, amount.currency, amount.doubt) == (value, sign, currency, None)


@pytest.mark.parametrize(
    "text",
    [
        *["03.04.2026", "03.04.26", "16.12.", "3 March 2026", "10:30", "10:30:15.25", "8.00 Uhr", "10.30 am"],
        *[
            "8.00-20.00",
            "Mo.-Fr. 08.30 - 12.30 Uhr",
            "19.00%",
            "7,50 %",
            "555.123.4567",
            "+1 555 123 4567",
            "(555) 123-4567",
            "01.23.45.67.89",
        ],
        *["Tel. 12.345.678", "612.345.678", "192.168.1.10", "1.50 kg", "2 CUP", "12345678", "Page 1 of 2"],
    ],
)
def test_other_figures_are_not_money(text):
    assert find_amounts(text) == []


@pytest.mark.parametrize(
    ("text", "conventions", "values"),
    [
        ("10/02 POS 0418 4.23 65.73", POINT, ["4.23", "65.73"]),
        ("2 150.00", Conventions(".", None), ["2150.00"]),
        ("Widget 2 150.00 300.00", POINT, ["150.00", "300.00"]),
        ("Total 2 150,00", Conventions(",", " "), ["2150.00"]),
        ("15 Dec 120,00", Conventions(",", " "), ["120.00"]),
        ("02.10 CARTE 12,00", COMMA, ["12.00"]),
        ("12.00- 40.00", POINT, ["-12.00", "40.00"]),
        ("12.00 -40.00", POINT, ["12.00", "-40.00"]),
        ("Total.....12.00", POINT, ["12.00"]),
        ("Total-----12.00", POINT, ["12.00"]),
        ("(incl. 12.00) (3.00 off)", POINT, ["12.00", "3.00"]),
        ("2x3.50 7.00 S", POINT, ["3.50", "7.00"]),
        ("2 RM 4.50", POINT, ["4.50"]),
        ("2,00 € 4,50 €", COMMA, ["2.00", "4.50"]),
        ("Example Sdn Bhd (728384-M) RM 5", POINT, ["5"]),
        ("12.00 Debit card purchase", POINT, ["12.00"]),
    ],
)
def test_amounts_in_a_row(text, conventions, values):
    assert [str(amount.value) for amount in find_amounts(text, conventions)] == values


@pytest.mark.parametrize(
    ("text", "conventions", "value", "doubt"),
    [
        ("1,234", Conventions(), "1234", "ambiguous"),
        ("1,234", POINT, "1234", None),
        ("1.234", COMMA, "1234", None),
        ("1,234,567", Conventions(), "1234567", None),
        ("€1.234", POINT, "1.234", "contradicts"),
        ("12,50", POINT, "12.50", "contradicts"),
        ("1,234.50", COMMA, "1234.50", "contradicts"),
        ("1.234.50", POINT, "1234.50", "contradicts"),
        ("552073112.50", POINT, "552073112.50", "contradicts"),
        ("Widget 2 150,00", Conventions(","), "2150.00", "ambiguous"),
        ("Refund - 12.00", POINT, "-12.00", "loose_sign"),
        ("5.00 DR SMITH", POINT, "-5.00", "loose_sign"),
        ("1O2.50", POINT, "2.50", "glued"),
        ("12.50 SGD", POINT, "12.50", None),
    ],
)
def test_doubts(text, conventions, value, doubt):
    [amount] = find_amounts(text, conventions)
    assert (str(amount.value), amount.doubt) == (value, doubt)


def test_quantities_and_percentages():
    numbers = find_numbers("3 Kisten 0,750 kg zu 19 % am 3. März 2026, Art. A1234", COMMA)
    assert [(str(n.value), n.kind) for n in numbers] == [("3", "plain"), ("0.750", "plain"), ("19", "percent")]
    assert parse_number("-2.5%").value == Decimal("-2.5")


def test_a_cell_is_one_value_or_none():
    assert parse_amount(" 12 ").value == 12
    assert parse_amount("**12. 50").value == Decimal("12.50")
    assert [parse_amount(text) for text in ("", "12.00 13.00", "Fee 12.00", "5%", "1,2,3", "(12.00")] == [None] * 6


def test_signs_and_currencies_alone():
    assert [parse_sign(text) for text in ("Bij", "S", "–", "Cr.", "X")] == ["credit", "debit", "minus", "credit", None]
    assert [currency_code(mark) for mark in ("€", "RM", "CHF", "$", "TOP")] == ["EUR", "MYR", "CHF", None, None]
    assert currency_code("$", Conventions(currency="CAD")) == "CAD"


@given(
    st.decimals(-(10**9), 10**9, places=2),
    st.sampled_from(LOCALES),
    st.sampled_from(["EUR", "GBP", "CHF", "INR"]),
    st.sampled_from(["standard", "accounting"]),
)
def test_money_round_trips(value, locale, currency, style):
    text = format_currency(value, currency, locale=locale, format_type=style)
    amount = parse_amount(text)
    assert (amount.value, amount.doubt, currency_code(amount.currency)) == (value, None, currency)


@given(st.integers(0, 10**8), st.integers(0, 3), st.sampled_from(LOCALES))
def test_numbers_round_trip_in_their_locale(units, places, locale):
    value = Decimal(units).scaleb(-places)
    number = parse_number(format_decimal(value, locale=locale), settle(locale=locale))
    assert number.value == value
    assert number.doubt != "ambiguous"
