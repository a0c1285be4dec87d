import datetime

import pytest

from tests.export import results
from tests.export.results import ACCOUNT, as_csv, as_xlsx
from verifield.export import as_xlsx as xlsx_module
from verifield.export import export
from verifield.model.data import Check

FORMULAS = ["=1+1", "+1+1", "-1+1", "@SUM(A1)", '=HYPERLINK("x")', "{=A1}", "＝1+1", "<r><t>x</t></r>"]


def test_a_statement_gives_one_row_for_each_transaction():
    first, second = as_csv(results.statement())
    assert {name: value for name, value in first.items() if value} == {
        "date": "2026-03-14", "description": "Café Zürich 東京", "amount": "-4.50", "accountNumber": f"'{ACCOUNT}",
        "page": "1", "status": "accepted", "documentStatus": "accepted",
    }  # fmt: skip
    assert second["date"] == "'--03-15"


def test_cells_are_typed():
    sheets = as_xlsx(results.statement())
    assert list(sheets) == ["transactions", "accounts", "summary"]
    row = sheets["transactions"][0]
    assert [row[name].value for name in ("date", "description", "amount", "accountNumber", "page")] == [
        datetime.datetime(2026, 3, 14), "Café Zürich 東京", -4.5, ACCOUNT, 1,
    ]  # fmt: skip
    assert row["amount"].number_format == "#,##0.00"


def test_an_invoices_number_stays_text_though_it_looks_like_an_amount():
    summary = {row["name"].value: row["value"].value for row in as_xlsx(results.invoice())["summary"]}
    assert (summary["invoiceNumber"], summary["total"], summary["seller.name"]) == ("2026.10", 30, "Müller GmbH")
    rows = as_csv(results.invoice())
    assert [(row["total"], row["lineItems.amount"]) for row in rows] == [("30.00", "10.00"), ("30.00", "20.00")]


@pytest.mark.parametrize("text", FORMULAS)
def test_text_is_never_a_formula(text):
    result = results.statement(text)
    cell = as_xlsx(result)["transactions"][0]["description"]
    assert (cell.data_type, cell.value.strip()) == ("s", text)
    assert as_csv(result)[0]["description"] == (text if text[0] in "{<" else f"'{text}")


def test_no_formula_starts_after_a_semicolon():
    assert as_csv(results.statement("Shop;=1+1"))[0]["description"] == "Shop;'=1+1"


def test_doubtful_cells_are_marked_and_explained():
    def checks(citations):
        block_ids = citations["/transactions/1/amount"].block_ids
        return [Check(name="running_balance", outcome="failed", detail="Off.", block_ids=block_ids)]

    result = results.statement(doubtful=[("transactions", 0, "date")], checks=checks)
    rows = as_xlsx(result)["transactions"]
    marked = [[name for name, cell in row.items() if cell.fill.fill_type] for row in rows]
    assert marked == [["date", "status", "documentStatus"], ["amount", "status", "documentStatus"]]
    assert [row["review"] for row in as_csv(result)] == [
        "date: The print is too unclear for OCR to be sure of it.",
        "amount: The check running_balance failed.",
    ]


def test_any_schema_gives_typed_rows_and_cant_shadow_the_status():
    text, money = {"type": "string"}, {"type": "string", "format": "decimal"}
    parts = {"type": "array", "items": {"properties": {"code": text, "cost": money}}}
    orders = {"type": "array", "items": {"properties": {"=name": text, "parts": parts}}}
    values = {("status",): "paid", ("a/b:[c]", 0, "=name"): "First"}
    for index, cost in enumerate(["1.50", "12345678901234567.89"]):
        values |= {("a/b:[c]", 0, "parts", index, "code"): "1.10", ("a/b:[c]", 0, "parts", index, "cost"): cost}
    result = results.with_data(None, values, schema={"properties": {"status": text, "a/b:[c]": orders}})
    rows = as_xlsx(result)["a_b__c_.parts"]
    assert [[row[name].value for name in ("a/b:[c].=name", "code", "cost")] for row in rows] == [
        ["First", "1.10", 1.5], ["First", "1.10", "12345678901234567.89"],
    ]  # fmt: skip
    assert [(row["data.status"], row["status"]) for row in as_csv(result)] == [("paid", "accepted")] * 2


def test_without_data_tables_and_fields_are_exported():
    result = results.without_data()
    sheets = as_xlsx(result)
    row = sheets["table 1"][0]
    assert [row[name].value for name in ("Datum", "Betrag", "printedCurrency")] == [
        datetime.datetime(2026, 3, 14), -1234.5, "€",
    ]  # fmt: skip
    assert sheets["summary"][-1]["value"].value == "000123"
    assert [[row[name] for name in ("part", "column1", "column2", "column3")] for row in as_csv(result)] == [
        ["table 1 heading", "Datum", "Text", "Betrag"],
        ["table 1", "2026-03-14", "Miete", "-1234.50"],
        ["table 1", "2026-03-15", "'=A1", "7.00"],
        ["table 1", "2026-03-16", "Strom", "8.00"],
        ["field", "Customer no", "'000123", ""],
    ]


def test_a_failed_document_says_so():
    (row,) = as_csv(results.failure())
    assert (row["documentStatus"], row["documentReview"]) == ("failed", "The file is empty.")
    assert as_xlsx(results.failure())["summary"][-1]["value"].value == "The file is empty."


def test_rows_past_excels_limit_go_on_to_another_sheet(monkeypatch):
    monkeypatch.setattr(xlsx_module, "MOST_ROWS", 2)
    sheets = as_xlsx(results.without_data())
    assert [[row["Text"].value for row in sheets[name]] for name in ("table 1", "table 1 2")] == [
        ["Miete", "=A1"],
        ["Strom"],
    ]


@pytest.mark.parametrize("format", ["csv", "xlsx", "md", "pdf"])
def test_equal_results_give_equal_files(format):
    assert export(results.invoice(), format, None) == export(results.invoice(), format, None)
