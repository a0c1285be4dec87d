"""Results to export, made from pages that are laid out by hand."""

import csv
import io

import openpyxl

from tests.layout.sheets import Sheet
from verifield.assemble.verdict import conclude
from verifield.export import export
from verifield.layout.analyse import analyse
from verifield.model.job import Failure, Options
from verifield.model.page import Status
from verifield.model.result import Provenance, Result, Source
from verifield.settings import Settings
from verifield.structure.builder import Builder
from verifield.structure.outcome import Structured

ACCOUNT = "0012345678901234567"


def concluded(pages, structured=None, name="a.pdf", **options):
    provenance = Provenance(version="0", options=Options(**options), settings={})
    result = Result(document_id="d", source=Source(name=name), status="failed", pages=pages, provenance=provenance)
    conclude(result, analyse(pages), structured or Structured(), Settings.load(), [])
    return result


def with_data(document_type, values, doubtful=(), checks=lambda citations: [], **options):
    """Prints each value on a line of its own. `values` maps paths to values; a whole number is an index."""
    sheet, builder = Sheet(), Builder()
    for index, (path, value) in enumerate(values.items()):
        block = sheet.put(50, 20 + 30 * index, str(value))
        if path in doubtful:
            block.status, block.reasons = Status.NEEDS_REVIEW, ["low_confidence"]
    pages = [sheet.page()]
    for (path, value), row in zip(values.items(), analyse(pages).pages[0].rows, strict=True):
        builder.put(path, value) if path[-1] == "account" else builder.set(path, value, row)
    structured = Structured(document_type, builder.data, builder.citations, checks(builder.citations))
    return concluded(pages, structured, **options)


def statement(description="Café Zürich 東京", **more):
    rows = [("2026-03-14", description, "-4.50"), ("--03-15", "Salary", "1200.00")]
    values = {("accounts", 0, "accountNumber"): ACCOUNT, ("accounts", 0, "closingBalance"): "1195.50"}
    for index, row in enumerate(rows):
        named = zip(("account", "date", "description", "amount"), (0, *row), strict=True)
        values |= {("transactions", index, name): value for name, value in named}
    return with_data("bank-statement", values, **more)


def invoice():
    values = {("kind",): "invoice", ("invoiceNumber",): "2026.10", ("date",): "2026-03-01", ("currency",): "EUR"}
    values |= {("seller", "name"): "Müller GmbH", ("total",): "30.00"}
    for index, (description, amount) in enumerate([("Nails", "10.00"), ("Screws", "20.00")]):
        values |= {("lineItems", index, "description"): description, ("lineItems", index, "amount"): amount}
    return with_data("invoice", values)


def without_data(**options):
    sheet = Sheet().lines((50,), "Customer no: 000123").skip(40)
    rows = ("Datum|Text|Betrag", "14.03.2026|Miete|-1.234,50 €", "15.03.2026|=A1|7,00 €", "16.03.2026|Strom|8,00 €")
    return concluded([sheet.lines((50, 150, -400), *rows).page()], **options)


def failure():
    error = Failure(code="empty_file", message="The file is empty.")
    return Result(document_id="", source=Source(name="empty.pdf"), status="failed", error=error)


def csv_rows(content):
    assert content.startswith(b"\xef\xbb\xbf")
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def as_csv(result):
    return csv_rows(export(result, "csv", None))


def xlsx_cells(content):
    """By sheet, each row's cells by their headings."""
    sheets = {}
    for sheet in openpyxl.load_workbook(io.BytesIO(content)):
        headings, *rows = sheet.iter_rows()
        sheets[sheet.title] = [dict(zip([cell.value for cell in headings], row, strict=True)) for row in rows]
    return sheets


def as_xlsx(result):
    return xlsx_cells(export(result, "xlsx", None))
