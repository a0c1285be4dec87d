import pytest

from benchmarks.generate import LAYOUTS, statement
from verifield.model.errors import UsageError
from verifield.values import check_locale, find_amounts, find_dates, find_ibans, find_periods, settle


@pytest.mark.parametrize(
    ("lines", "order"),
    [
        ([], None),
        (["Total $12.00", "Thank you for your payment"], None),
        (["Due 04/20/2026"], "MDY"),
        (["Due 20/04/2026", "Anytown, OH 44101"], "DMY"),
        (["Due 20/04/2026", "Sent 04/21/2026", "Total £5.00"], None),
        (["Due 04/20/2026", "Printed 17/03/26"], "MDY"),
        (["Due 04/20/2026", "Printed 17/03/26", "Sent 05/03/26"], None),
        (["Anytown, OH 44101"], "MDY"),
        (["Customer ID 12345", "Jordan"], None),
        (["London EC1A 1AA"], "DMY"),
        (["Total $5.00", "Sydney, Australia"], "DMY"),
        (["Toronto ON M5V 2T6"], None),
        (["London EC1A 1AA", "Anytown, OH 44101"], None),
        (["Total €5.00"], "DMY"),
        (["Total RM5.00"], "DMY"),
        (["Total USD 5.00"], "MDY"),
        (["Total USD 5.00", "London EC1A 1AA"], "DMY"),
        (["Rechnung", "Bitte zahlen Sie"], "DMY"),
        (["Issued March 4, 2026"], "MDY"),
        (["1 April to 30 April 2026"], "DMY"),
        (["10/15 POS", "10/16 ATM"], "MDY"),
        (["Expires 12/28", "London EC1A 1AA"], "DMY"),
        (["11-22-33", "Paid 20/04/2026"], "DMY"),
    ],
)
def test_date_order(lines, order):
    lines = ["Date 03/04/2026", *lines]
    assert settle(lines).order == order
    assert settle(reversed(lines)) == settle(lines)


def test_the_setting_beats_hints_and_proof_beats_the_setting():
    assert settle(["03/04/2026", "Anytown, OH 44101"], "en_GB").order == "DMY"
    assert settle(["03/20/2026"], "en_GB").order is None
    assert settle(["03/20/2026", "03/21/2026"], "en_GB").order == "MDY"
    assert settle(["12.50"], "de").decimal == "."
    assert settle([], "en").order is None


@pytest.mark.parametrize(
    ("lines", "decimal"),
    [
        (["$1,234"], None),
        (["1,234", "12.50"], "."),
        (["1.234", "1.234.567"], ","),
        (["1.234", "Rechnung", "Bitte zahlen Sie"], ","),
        (["12.50", "13,50"], None),
        (["12.50", "13,50", "14.50", "15.50"], "."),
        (["02.10", "03.10", "04.10", "12,00"], ","),
    ],
)
def test_decimal_mark(lines, decimal):
    assert settle(lines).decimal == decimal


@pytest.mark.parametrize(
    ("lines", "currency"),
    [
        (["$5.00"], None),
        (["$5.00", "Toronto ON M5V 2T6"], "CAD"),
        (["$5.00", "All amounts in SGD"], "SGD"),
        (["$5.00", "$6.00", "$7.00", "Hotel 80.00 CAD", "Anytown, OH 44101"], "USD"),
        (["Currency: TRY", "5,00"], "TRY"),
        (["2 CUP", "Lot 4, SEK 15", "TOP UP 5.00"], None),
        (["5,00 €", "£4.00"], None),
        (["Example Sdn Bhd", "Lot 4, SEK U3"], None),
    ],
)
def test_currency(lines, currency):
    assert settle(lines).currency == currency


def test_lone_letters_are_signs_only_in_pairs():
    assert settle(["5.00 D", "6.00 C"]).sign_letters == "DC"
    assert settle(["5.00 S", "6.00 Z"]).sign_letters == ""


def test_locales_as_people_type_them():
    assert [check_locale(text) for text in ("de_DE", "de-de", " DE_de.UTF-8", "de")] == ["de_DE"] * 3 + ["de"]


@pytest.mark.parametrize("text", ["", "german", "xx", "en_XX", "../en", "root"])
def test_an_unknown_locale_is_refused(text):
    with pytest.raises(UsageError, match="such as en_GB"):
        check_locale(text)


def test_ibans():
    line = "IBAN DE89 3704 0044 0532 0130 00 BIC COBADEFF, GB82WEST12345698765433, VAT DE123456789"
    good, bad = find_ibans(line)
    assert (line[good.start : good.end], good.is_valid) == ("DE89 3704 0044 0532 0130 00", True)
    assert (bad.number, bad.is_valid) == ("GB82WEST12345698765433", False)


@pytest.mark.parametrize("name", LAYOUTS)
def test_every_value_of_a_generated_statement_is_found(name):
    layout = LAYOUTS[name]
    truth = statement(layout, rows=25).truth
    lines = [line["text"] for line in truth["lines"]]
    conventions = settle(lines)
    assert (conventions.decimal, conventions.currency) == (layout.locale.decimal, layout.locale.currency)
    [period] = [period for line in lines for period in find_periods(line, conventions)]
    dates = {period.give_year(date) for line in lines for date in find_dates(line, conventions)}
    amounts = [amount for line in lines for amount in find_amounts(line, conventions)]
    assert not any(value.doubt for value in [*dates, *amounts])
    rows = truth["data"]["transactions"]
    assert {row["date"] for row in rows} <= {date.iso for date in dates}
    assert {row["amount"].lstrip("-") for row in rows} <= {str(amount.magnitude) for amount in amounts}


@pytest.mark.parametrize(
    ("lines", "currency"),
    [
        (["Rs 1,200.00", "Rs. 300.00"], "INR"),
        (["Amount (Rs.)", "1,200.00"], "INR"),
        (["Total RS. 450.00", "GSTIN 27AAPFU0939F1ZV"], "INR"),
        (["Rs. 1,200.00", "Lahore, Pakistan"], "PKR"),
    ],
)
def test_rupees_are_india_s_unless_an_address_says_otherwise(lines, currency):
    assert settle(lines).currency == currency


@pytest.mark.parametrize(
    ("lines", "locale", "iso", "doubt"),
    [
        (["26/01/03", "26/01/17"], None, "2003-01-26", "ambiguous"),
        (["25.12.30", "26.01.02", "Total £4.00"], None, "2030-12-25", "ambiguous"),
        (["26/01/03", "26/01/17"], "ja_JP", "2026-01-03", None),
        (["26/01/03", "26/01/17"], "en_GB", "2003-01-26", None),
        (["26/01/25", "26/01/26"], None, "2025-01-26", None),
        (["01/05/26", "01/31/29"], None, "2026-01-05", None),
        (["26/01/26", "14/03/09"], None, "2026-01-26", None),
    ],
)
def test_short_dates_that_share_their_start_may_have_the_year_first(lines, locale, iso, doubt):
    date = find_dates(lines[0], settle(lines, locale))[0]
    assert (date.iso, date.doubt) == (iso, doubt)
