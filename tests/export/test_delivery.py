import gc
import weakref
from pathlib import Path

from tests.export import results
from tests.export.results import csv_rows, xlsx_cells
from verifield.cli.delivery import Delivery
from verifield.intake import find_files
from verifield.store import open_store


def deliver(tmp_path, settings, made, formats="csv,xlsx", skipped=()):
    """In the opposite of the inputs' order."""
    delivery = Delivery(list(map(Path, made)), tmp_path / "out", formats, open_store(settings), True, skipped)
    for name, result in reversed(made.items()):
        delivery.deliver(Path(name), result)
    return delivery.finish()


def test_a_mixed_batch_gives_one_table_in_input_order(tmp_path, settings):
    made = {"z/s.pdf": results.statement(), "empty.pdf": results.failure(), "a/s.pdf": results.invoice()}
    assert deliver(tmp_path, settings, made | {"letter.pdf": results.without_data()}) == 1
    rows = csv_rows((tmp_path / "out/all-documents.csv").read_bytes())
    assert [[row[name] for name in ("file", "documentType", "party", "amount", "documentStatus")] for row in rows] == [
        ["z/s.pdf", "bank-statement", "", "-4.50", "accepted"],
        ["z/s.pdf", "bank-statement", "", "1200.00", "accepted"],
        ["empty.pdf", "", "", "", "failed"],
        ["a/s.pdf", "invoice", "Müller GmbH", "30.00", "accepted"],
        ["letter.pdf", "", "", "", "accepted"],
    ]
    assert rows[2]["documentReview"] == "The file is empty."
    sheets = xlsx_cells((tmp_path / "out/all-documents.xlsx").read_bytes())
    assert {name: len(rows) for name, rows in sheets.items()} == {"entries": 5, "documents": 4, "lineItems": 2}
    assert [sheets["entries"][3][name].value for name in ("number", "amount")] == ["2026.10", 30]


def test_a_folders_other_files_are_named_and_its_clutter_is_not(tmp_path, settings, capsys):
    folder, skipped = tmp_path / "in", []
    others = ["Jan/bill.docx", "Jan/named", "March.zip"]
    for name in ("Jan/a.pdf", "Feb/a.pdf", *others, ".DS_Store", "Jan/Thumbs.db", "~$plan.xlsx", "__MACOSX/a.pdf"):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()
    (folder / "linked").symlink_to(tmp_path)
    files = find_files([folder, folder / "Jan/named"], on_skipped=skipped.append)

    assert deliver(tmp_path, settings, dict.fromkeys(files, results.without_data()), "xlsx", skipped) == 0

    rows = xlsx_cells((tmp_path / "out/all-documents.xlsx").read_bytes())["documents"]
    assert {row["file"].value: row["documentStatus"].value for row in rows} == {
        **dict.fromkeys(["Feb/a.pdf", "Jan/a.pdf", "Jan/named"], "accepted"),
        **dict.fromkeys(["Jan/bill.docx", "March.zip", "linked"], "skipped"),
    }
    assert {file.name for file in tmp_path.glob("out/*.json")} == {"Feb-a.pdf.json", "Jan-a.pdf.json", "named.json"}
    assert "bill.docx" in capsys.readouterr().err


def test_a_second_copy_of_a_bill_or_a_statement_is_marked(tmp_path, settings):
    def bill(**changed):
        result = results.invoice()
        result.data |= changed
        return result

    made = {
        "bill": bill(),
        "its photo": bill(invoiceNumber="2026 10"),
        "its blurred photo": bill(invoiceNumber=None),
        "another number": bill(invoiceNumber="2026.11"),
        "another day": bill(date="2026-03-02", invoiceNumber=None),
        "its clear photo": bill(date="2026-03-02"),
        "credit note": bill(kind="credit_note"),
        "no date": bill(date=None),
        "no date either": bill(date=None),
        "the same bytes": bill(date=None),
        "statement": results.statement(),
        "its scan": results.statement(),
        "next statement": results.statement(),
        "empty": results.failure(),
        "empty too": results.failure(),
    }
    for name, result in made.items():
        result.document_id = {"the same bytes": "no date", "empty too": "empty"}.get(name, name)
    made["next statement"].data["accounts"][0]["closingBalance"] = "7.00"

    deliver(tmp_path, settings, made, "csv")

    rows = csv_rows((tmp_path / "out/all-documents.csv").read_bytes())
    assert {row["file"]: row["possibleDuplicateOf"] for row in rows if row["possibleDuplicateOf"]} == {
        "its photo": "bill",
        "its blurred photo": "bill",
        "another number": "its blurred photo",
        "its clear photo": "another day",
        "the same bytes": "no date",
        "its scan": "statement",
    }


def test_the_batchs_table_never_takes_an_inputs_name(tmp_path, settings):
    deliver(
        tmp_path, settings, {"All-Documents.pdf": results.invoice(), "b.pdf": results.without_data(type="none")}, "csv"
    )
    assert len(csv_rows((tmp_path / "out/All-Documents.csv").read_bytes())) == 2
    assert len(csv_rows((tmp_path / "out/all-documents-2.csv").read_bytes())) == 1 + 5


def test_no_result_is_kept_in_memory(tmp_path, settings):
    delivery = Delivery([Path("a"), Path("b")], tmp_path, "xlsx", open_store(settings), quiet=True)
    result = results.statement()
    alive = weakref.ref(result)
    delivery.deliver(Path("a"), result)
    del result
    gc.collect()
    assert alive() is None and delivery.finish() == 0


def test_an_export_that_fails_costs_no_other_file(tmp_path, settings, capsys):
    lost_picture, odd = results.invoice(), results.invoice()
    lost_picture.pages[0].image_key = "v1/images/gone.png"
    odd.citations["/total"].block_ids = ["p9b9"]
    (tmp_path / "out/a.md").mkdir(parents=True)
    assert (
        deliver(tmp_path, settings, {"a.png": results.invoice(), "b.png": lost_picture, "c.png": odd}, "pdf,md,csv")
        == 1
    )
    written = {path.name for path in (tmp_path / "out").iterdir() if path.is_file()}
    assert written == {"a.json", "a.pdf", "a.csv", "b.json", "b.md", "b.csv", "c.json", "c.pdf", "all-documents.csv"}
    rows = csv_rows((tmp_path / "out/all-documents.csv").read_bytes())
    assert [row["documentStatus"] for row in rows] == ["accepted", "accepted", "failed"]
    said = capsys.readouterr().err
    assert "a.md: Is a directory" in said and "b.pdf: The store no longer holds" in said
