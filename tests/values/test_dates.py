import datetime

import pytest
from babel.dates import format_date
from hypothesis import given
from hypothesis import strategies as st

from verifield.values import Conventions, Period, find_dates, find_periods, parse_date, settle

DMY, MDY = Conventions(order="DMY"), Conventions(order="MDY")


@pytest.mark.parametrize(
    ("text", "iso"),
    [
        *[(text, "2026-03-04") for text in ("04/03/2026", "4.3.26", "04-03-26", "04 03 2026", "4. 3. 2026")],
        *[(text, "2026-03-04") for text in ("2026-03-04", "2026/3/4", "2026-Mar-04", "04MAR26", "04-Mar-26")],
        *[(text, "2026-03-04") for text in ("4 de marzo de 2026", "4. März 2026", "4 MARZ 2026", "4 mrt. 2026")],
        *[(text, "2026-03-04") for text in ("March 4th, 2026", "Mar. 4,2026", "4th of March 2026", "04 Mar 26")],
        *[(text, "2026-03-04") for text in ("Mar-04-2026", "Mar-04-26", "Mar 4 '26", "04/Mar/2026")],
        ("31.12.99", "1999-12-31"),
        ("3 December 2026", "2026-12-03"),
        ("1er mars", "--03-01"),
        ("Oct 3rd", "--10-03"),
        ("29/02", "--02-29"),
        ("02.10.", "--10-02"),
    ],
)
def test_a_date_is_the_same_alone_and_in_a_line(text, iso):
    line = f"Date: {text} paid"
    [found] = find_dates(line, DMY)
    assert (line[found.start : found.end], found.iso, found.doubt) == (text, iso, None)
    assert parse_date(text, DMY).iso == iso


@pytest.mark.parametrize(
    ("text", "dates"),
    [
        ("25/12/201812:30", ["2018-12-25"]),
        ("25/12/20188:13:39 PM", ["2018-12-25"]),
        ("25/12/2012:30", ["2020-12-25"]),
        ("12:3025/12/2018", ["2018-12-25"]),
        ("Date25/12/2018", ["2018-12-25"]),
        ("2018-12-25T12:30:00", ["2018-12-25"]),
        ("02JAN2612:30", ["2026-01-02"]),
        ("15 Dec 12.50", ["--12-15"]),
        ("15 Dec 10:30", ["--12-15"]),
        ("02 Oct 03 Oct", ["--10-02", "--10-03"]),
        ("Oct 02 Oct 03", ["--10-02", "--10-03"]),
        ("16.12. 17.12. Miete", ["--12-16", "--12-17"]),
        ("Ref 12 March 3, 2026", ["2026-03-03"]),
        ("01.03.2026-31.03.2026", ["2026-03-01", "2026-03-31"]),
        *[(text, []) for text in ("31/02/2026", "12.10", "INV/2026/03/08", "1-866-12-03-26", "Sort code 20-12-25")],
        *[(text, []) for text in ("10.1.12.10", "open 24/7", "Page 1/2", "March 2026", "3 Market Street", "May 12.50")],
    ],
)
def test_dates_in_running_text(text, dates):
    assert [date.iso for date in find_dates(text, DMY)] == dates


def test_a_cell_may_hold_forms_that_running_text_may_not():
    cells = ["02.10", "20261002", "02102026", "Fri, 2 Oct 2026 10:30", "2 Oct 2026 paid", "12.50"]
    found = [date and date.iso for date in (parse_date(cell, DMY) for cell in cells)]
    assert found == ["--10-02", "2026-10-02", "2026-10-02", "2026-10-02", None, None]


@pytest.mark.parametrize(
    ("text", "conventions", "iso", "doubt"),
    [
        ("03/04/2026", MDY, "2026-03-04", None),
        ("03/04/2026", Conventions(), "2026-04-03", "ambiguous"),
        ("04/04/2026", Conventions(), "2026-04-04", None),
        ("03/20/2026", Conventions(), "2026-03-20", None),
        ("03/20/2026", DMY, "2026-03-20", "contradicts"),
        ("26/03/04", Conventions(order="YMD"), "2026-03-04", None),
    ],
)
def test_order(text, conventions, iso, doubt):
    date = parse_date(text, conventions)
    assert (date.iso, date.doubt) == (iso, doubt)


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [
        ("Period: 15 Dec to 14 Jan 2026", "2025-12-15", "2026-01-14"),
        ("December 15, 2025 through January 14", "2025-12-15", "2026-01-14"),
        ("March 1-31, 2026", "2026-03-01", "2026-03-31"),
        ("1-31 March 2026", "2026-03-01", "2026-03-31"),
        ("du 1er au 31 mars 2026", "2026-03-01", "2026-03-31"),
        ("del 1 de marzo al 31 de marzo de 2026", "2026-03-01", "2026-03-31"),
        ("vom 01.03. bis 31.03.2026", "2026-03-01", "2026-03-31"),
        ("01.-31.03.2026", "2026-03-01", "2026-03-31"),
        ("01-03-2026 t/m 31-03-2026", "2026-03-01", "2026-03-31"),
        ("October 10 – November 9", "--10-10", "--11-09"),
        ("Statement for February 2024", "2024-02-01", "2024-02-29"),
    ],
)
def test_periods(text, first, last):
    [period] = find_periods(text, DMY)
    assert (period.first.iso, period.last.iso) == (first, last)


def test_two_dates_are_not_always_a_period():
    assert find_periods("01/03/2026  02/03/2026", DMY) == find_periods("31/03/2026 - 01/03/2026", DMY) == []


def test_a_period_lends_its_years():
    [period] = find_periods("15 Dec 2025 to 14 Jan 2026")
    days = [period.give_year(parse_date(text)) for text in ("Dec 31", "Jan 2", "Dec 12", "Jan 20", "Feb 29")]
    assert [day.iso for day in days] == ["2025-12-31", "2026-01-02", "2025-12-12", "2026-01-20", "--02-29"]
    assert [period.holds(day) for day in days] == [True, True, False, False, False]
    assert Period(period.last, period.last).give_year(parse_date("Dec 20")).iso == "2025-12-20"


def test_a_period_of_years_cannot_tell_which():
    [period] = find_periods("1 Jan 2024 to 31 Dec 2025")
    assert period.give_year(parse_date("Mar 3")).doubt == "ambiguous"


def test_a_yearless_period_wraps_around_new_year():
    [period] = find_periods("Dec 15 - Jan 14")
    assert [period.holds(parse_date(text)) for text in ("Dec 20", "Jan 14", "Jun 1")] == [True, True, False]


@given(
    st.dates(datetime.date(1970, 1, 1), datetime.date(2069, 12, 31)),
    st.sampled_from(
        ["en_US", "en_GB", "en_IN", "de_DE", "de_AT", "fr_FR", "es_ES", "nl_NL", "it_IT", "pt_BR", "sv_SE"]
    ),
    st.sampled_from(["short", "medium", "long", "full"]),
)
def test_dates_round_trip(day, locale, length):
    [date] = find_dates(format_date(day, length, locale=locale), settle(locale=locale))
    assert (date.date, date.doubt) == (day, None)


@pytest.mark.parametrize(
    ("text", "iso"),
    [
        ("0ct 3, 2015", "2015-10-03"),
        ("03-N0V-2015", "2015-11-03"),
        ("3 Ju1 2015", "2015-07-03"),
        ("03 Mar 201 8", "2018-03-03"),
        ("23/03/201 8", "2018-03-23"),
    ],
)
def test_a_date_bears_ocr_s_slips(text, iso):
    date = parse_date(text)
    assert (date.iso, date.start, date.end, date.doubt) == (iso, 0, len(text), None)


def test_a_street_s_number_is_no_year_and_a_till_s_no_day():
    assert [date.iso for date in find_dates("03 Mar 201 8th Ave")] == ["--03-03"]
    assert find_periods("REG #19- 24/07/2016") == []
