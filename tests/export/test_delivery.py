import gc
import weakref
from pathlib import Path

from tests.export import results
from tests.export.results import csv_rows, xlsx_cells
from verifield.cli.delivery import Delivery
from verifield.store import open_store


def deliver(tmp_path, settings, made, formats="csv,xlsx"):
    """In the opposite of the inputs' order."""
    delivery = Delivery(list(map(Path, made)), tmp_path / "out", formats, open_store(settings), quiet=True)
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
