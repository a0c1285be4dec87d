"""What Unicode's locale data prints in each country is read back as the same value, or with a doubt."""

from datetime import date
from decimal import Decimal

import pytest
from babel.dates import format_date
from babel.numbers import format_currency

from verifield.values import Conventions, currency_code, find_amounts, find_periods, locales, parse_date, settle

PLACES = (
    "bg_BG cs_CZ de_CH en_AG en_BW en_GH en_JM en_KE en_NA en_TT en_ZA en_ZM es_BO es_CR es_DO es_GT es_NI "
    "es_PA es_PE es_PY es_UY es_VE fr_CA fr_CM fr_SN ka_GE kk_KZ mk_MK pt_AO pt_MO ro_RO ru_RU sq_AL"
)


@pytest.mark.parametrize("place", PLACES.split())
def test_no_currency_parts_an_amount_from_its_sign(place):
    for currency in locales.national_currencies()[place[-2:]], "USD":
        for style in "standard", "accounting":
            text = format_currency(Decimal("-1234.50"), currency, None, place, False, style)
            for conventions in settle([text], place), Conventions():
                amounts = find_amounts(f"Total  {text}  x", conventions)
                assert amounts and all(each.doubt or each.value == Decimal("-1234.50") for each in amounts), text


@pytest.mark.parametrize(
    ("text", "place", "value", "currency"),
    [
        ("-R1 234,50", "en_ZA", "-1234.50", "ZAR"),
        ("-S/ 5.25", "es_PE", "-5.25", "PEN"),
        ("S/.5.25", "es_PE", "5.25", "PEN"),
        ("(5,25 lei)", "ro_RO", "-5.25", "RON"),
        ("C$5.25", "es_NI", "5.25", "NIO"),
        ("C$5.25", None, "5.25", "CAD"),
        ("-GH₵5.25", None, "-5.25", "GHS"),
        ("(5,25 $ US)", "fr_CA", "-5.25", "USD"),
        ("¥1，234.50", "zh_CN", "1234.50", "CNY"),
        ("£5·25", None, "5.25", "GBP"),
        ("5.25 L", "es_HN", "5.25", None),
        ("Cola (1.50 L)", None, "1.50", None),
        ("(VAT 5.25)", None, "5.25", None),
        ("SHIRT -L 5.25", None, "5.25", None),
    ],
)
def test_local_ways_of_writing_money(text, place, value, currency):
    conventions = settle([text], place)
    [amount] = find_amounts(text, conventions)
    assert (str(amount.value), amount.doubt, currency_code(amount.currency, conventions)) == (value, None, currency)


@pytest.mark.parametrize(
    "text", ["$1.5M", "$5k", "€1,25 Mio.", "$1.20 million", "₹2.50 lakh", "$12⁵⁰", "１2.50", "1.25E+07"]
)
def test_a_part_of_a_number_is_doubted(text):
    assert find_amounts(text)[0].doubt == "glued"


@pytest.mark.parametrize(
    ("place", "style"),
    [
        ("ja_JP", "long"),
        ("zh_CN", "long"),
        ("ko_KR", "long"),
        ("ko_KR", "medium"),
        ("hu_HU", "short"),
        ("it_IT", "full"),
    ],
)
def test_local_ways_of_writing_dates(place, style):
    found = parse_date(format_date(date(2026, 3, 4), style, place), settle([], place))
    assert (found.iso, found.doubt) == ("2026-03-04", None)


def test_the_month_of_a_spaced_date_is_not_the_first_day_of_a_period():
    assert "2026-04-03" not in [each.first.iso for each in find_periods("4. 3. – 3. 4. 2026", settle([], "de_DE"))]
