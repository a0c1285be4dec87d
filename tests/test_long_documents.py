"""A file of 2,000 dense pages must fit in 1 GB. These count the bytes that each further page takes."""

import gc
import io
import json
import tracemalloc

import pymupdf
import pytest
from pydantic import ValidationError

from benchmarks.generate import dense, statement
from producers.http import backend
from tests.export import results as examples
from tests.http.serving import decide, refusal, served
from tests.ocr.spelling import frames_of
from tests.review.filing import SMUDGED, Filed, note
from verifield import results, spool
from verifield.assemble.document import assemble
from verifield.export import as_pdf, export, rows, write_export
from verifield.model import result_lines
from verifield.model.job import Options
from verifield.model.page import NO_REASONS
from verifield.model.prepared import PreparedPage
from verifield.model.question import Consultation
from verifield.model.reading import PageReading, ReadLine
from verifield.model.result import Result, Source
from verifield.pages.document import prepare_page
from verifield.review.queue import open_items
from verifield.settings import Settings
from workers.fleet import Fleet
from workers.messages import Manifest

FEW, MORE = 2, 5
KB = 1000


@pytest.fixture(scope="module")
def stored_pages(tmp_path_factory):
    """By the count of pages, as JSON, so that loading them is part of what is measured."""
    folder, settings, pages = tmp_path_factory.mktemp("dense"), Settings(), {}
    for count in (FEW, MORE):
        path = statement(dense(7000), 7000, pages=count).save(folder, str(count))
        pages[count] = [prepare_page(path, n + 1, None, settings).page.to_bytes() for n in range(count)]
    return pages


def as_scan(stored):
    page, signals = PreparedPage.model_validate_json(stored), {"pixels_high": 30, "contrast": 0.8}
    lines = [ReadLine(x.text, x.polygon, x.words, 1.0, frames_of(x.text).pack(), [], signals) for x in page.lines]
    page.lines = []
    return page.to_bytes(), PageReading(engine="native", model="spelled", fingerprint="", lines=lines).to_bytes()


def assembled(pages):
    result = Result(document_id="d", source=Source(name="a.pdf"), status="failed")
    sources = (
        (PreparedPage.model_validate_json(page), reading and PageReading.model_validate_json(reading))
        for page, reading in pages
    )
    assemble(result, sources, Options(), Settings().without_llm(), Consultation(lambda _: None))
    return result


@pytest.fixture(scope="module")
def stored_results(stored_pages):
    made = {count: assembled((page, None) for page in pages) for count, pages in stored_pages.items()}
    assert all(result.status == "accepted" for result in made.values())
    return {count: list(result_lines.write(result)) for count, result in made.items()}


def bytes_a_page(work, inputs):
    peaks = {}
    for count, given in inputs.items():
        work(given)  # fills the caches, which don't grow with the document
        gc.collect()
        tracemalloc.start()
        try:
            work(given)
            peaks[count] = tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()
    return (peaks[MORE] - peaks[FEW]) / (MORE - FEW)


@pytest.fixture
def small_buffers(monkeypatch):
    monkeypatch.setattr(spool, "IN_MEMORY", 1)
    monkeypatch.setattr(rows, "_ROWS_AT_ONCE", 7)
    monkeypatch.setattr(result_lines, "_ENTRIES_A_LINE", 7)


@pytest.mark.parametrize("is_scanned", [False, True])
def test_assembly_takes_little_for_each_page(stored_pages, small_buffers, is_scanned):
    inputs = {n: [as_scan(page) if is_scanned else (page, None) for page in pages] for n, pages in stored_pages.items()}
    assert bytes_a_page(assembled, inputs) < 470 * KB


def test_a_loaded_result_takes_little_for_each_page(stored_results):
    assert bytes_a_page(result_lines.read, stored_results) < 290 * KB
    assert bytes_a_page(lambda lines: result_lines.read(lines, doubts_only=True), stored_results) < 80 * KB


@pytest.mark.parametrize("format", ["json", "csv", "md"])
def test_an_export_adds_little_for_each_page(stored_results, small_buffers, tmp_path, format):
    def write(result):
        with (tmp_path / "export").open("wb") as file:
            write_export(result, format, None, file)

    assert bytes_a_page(write, {n: result_lines.read(lines) for n, lines in stored_results.items()}) < 50 * KB


@pytest.mark.parametrize("format", ["json", "csv", "xlsx", "md"])
def test_an_export_is_the_same_through_temporary_files(stored_results, request, format):
    result = result_lines.read(stored_results[FEW])
    in_memory = export(result, format, None)
    request.getfixturevalue("small_buffers")
    assert export(result, format, None) == in_memory


def test_the_lines_are_the_results_json(stored_results, small_buffers):
    awkward = examples.statement('\n\t"rows":[\n],"pages":[')
    for result in (result_lines.read(stored_results[FEW]), awkward, examples.without_data(), examples.failure()):
        result.tables *= 2
        lines = io.BytesIO(b"".join(result_lines.write(result))).readlines()
        assert json.loads(b"".join(lines)) == json.loads(result.to_bytes())
        assert export(result, "json", None) == result.to_bytes()
        assert result_lines.read(lines) == result_lines.read([result.to_bytes()]) == result


@pytest.mark.parametrize("kept", [0, 1, 3, -1])
def test_a_result_that_is_cut_short_is_refused(stored_results, kept):
    with pytest.raises(ValidationError):
        result_lines.read(stored_results[FEW][:kept])


def test_the_pages_without_doubts_keep_their_numbers(stored_results):
    pages = result_lines.read(stored_results[FEW], doubts_only=True).pages
    assert [(page.page_number, page.text_blocks) for page in pages] == [(1, []), (2, [])]


def test_a_loaded_result_shares_no_list(stored_results):
    first, second, *_ = result_lines.read(stored_results[FEW]).blocks().values()
    first.reasons.append("mine")
    assert (first.reasons, second.reasons) == (["mine"], [])
    with pytest.raises(TypeError):
        NO_REASONS.append("mine")


def test_the_doubts_alone_give_the_whole_queue(settings):
    filed = Filed(settings, note(f"Fee:|{SMUDGED}"), type="none")
    stored = results.load(filed.store, filed.line.key(filed.store), doubts_only=True)
    assert [block.text for block in stored.blocks().values()] == ["35.50"]
    assert list(open_items("", stored)) == list(open_items("", filed.result))
    result = examples.statement(doubtful=[("transactions", 0, "amount")])
    doubts = result_lines.read(result_lines.write(result), doubts_only=True)
    assert list(doubts.citations) == ["/transactions/0/amount"]
    assert list(open_items("", doubts)) == list(open_items("", result))


def test_a_pdf_saved_in_parts_is_whole(stored_results, monkeypatch):
    result = result_lines.read(stored_results[MORE])
    at_once = pymupdf.open(stream=export(result, "pdf", None))
    monkeypatch.setattr(as_pdf, "PAGES_AT_ONCE", 2)
    in_parts = pymupdf.open(stream=export(result, "pdf", None))
    assert (len(in_parts), in_parts.is_repaired, in_parts.metadata["title"]) == (MORE, False, "a.pdf")
    assert [page.get_text("words") for page in in_parts] == [page.get_text("words") for page in at_once]


def test_the_server_handles_a_long_document_in_another_process(settings, monkeypatch):
    filed = Filed(settings, note(f"Fee:|{SMUDGED}"), type="none")
    monkeypatch.setattr(backend, "LONG_PAGES", 0)
    monkeypatch.setattr("verifield.review.deciding.decide", None)  # a child has its own
    correction = {"kind": "correct", "blockId": filed.id_of("35.50"), "text": "55.00"}
    Fleet(settings).submit(manifest := Manifest(job=filed.job))
    Fleet(settings).end(manifest, filed.result)
    with served() as api:
        assert decide(api, str(filed.line), 1, correction).json()["status"] == "accepted"
        assert api.get(f"/v1/jobs/{filed.job.id}/result").json()["revision"] == 2
        assert refusal(decide(api, str(filed.line), 1, correction)) == (409, "revision_conflict")
        assert "55.00" in api.get(f"/v1/documents/{filed.line}/exports/csv").text
