"""Whole PDFs in the styles of real banks and vendors, through `verifield.extract`."""

import pytest

import verifield
from tests.structure.typesetting import STYLES, found, stated, typeset

SOURCES = {path.stem: path.read_text(encoding="utf-8") for path in STYLES}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("styles")
    for name, source in SOURCES.items():
        (folder / f"{name}.pdf").write_bytes(typeset(source))
    store = str(tmp_path_factory.mktemp("store"))
    return {path.stem: result for path, result in verifield.extract_many(folder, store=store)}


@pytest.mark.parametrize("name", SOURCES)
def test_a_document_gives_its_type_status_and_values(results, name):
    assert found(results[name], SOURCES[name]) == stated(SOURCES[name]), results[name].reasons


@pytest.mark.parametrize(
    ("name", "row", "description"),
    [
        ("uk-high-street", 1, "VIS TFL TRAVEL CH TFL.GOV.UK/CP"),
        ("euro-app-bank", 2, "Boots Nimbus Rate €1.00 = £0.86 Card: 416598******1234"),
        ("us-charge-card", 3, "EXXON 4412 NEWTON MA"),
        ("canadian-card", 0, "LOBLAWS #1012 TORONTO ON"),
        ("sparkasse", 1, "Kartenzahlung / Wert: 04.03.2026 REWE SAGT DANKE 2026-03-04T18:22 Debitk.1 2028-12"),
    ],
)
def test_a_description_has_its_own_lines_and_no_others(results, name, row, description):
    assert results[name].data["transactions"][row]["description"] == description


def test_a_date_that_may_head_its_rows_or_be_centred_is_doubted_where_that_matters(results):
    citations = results["centred-dates-in-threes"].citations
    assert {place: each.reasons for place, each in citations.items() if each.reasons} == {
        "/transactions/1/date": ["ambiguous"]
    }


@pytest.mark.parametrize("name", ["two-invoices", "two-vendors"])
def test_two_bills_in_one_file_are_called_that(results, name):
    assert any("several documents" in reason for reason in results[name].reasons)


def test_a_typewriter_s_single_spaces_part_nothing(results):
    fields = {field.name: field.value for field in results["spanish-typewriter"].fields}
    assert fields["Fecha de emisión"] == "1 de julio de 2026"
