import os
import shutil
import stat
import subprocess
import time

import pymupdf
import pytest

import verifield
from tests.llm.stand_in import FAILURES, StandIn, reads
from tests.pipeline.running import COMMAND, letter, run, texts, written
from verifield.results import OF_THE_RUN
from verifield.store import open_store
from verifield.store.uses import delete_content

DOUBT_EVERYTHING = {"high_confidence": 1, "medium_confidence": 1}


def test_a_second_run_reads_nothing_and_gives_an_equal_result(tmp_path):
    scan = letter(tmp_path / "scan.pdf", "Invoice 4711", "Total due 12.50", scanned=True)
    first, again = verifield.extract(scan), verifield.extract(shutil.copy(scan, tmp_path / "copy.pdf"))

    assert texts(first) == ["Invoice 4711", "Total due 12.50"]
    assert (first.usage.ocr_pages, again.usage.ocr_pages) == (2, 0)
    assert (again.source.name, again.revision) == ("copy.pdf", 1)
    assert again.model_dump(exclude=OF_THE_RUN) == first.model_dump(exclude=OF_THE_RUN)
    assert verifield.extract(scan, type="none", high_confidence=0.99).usage.ocr_pages == 0
    assert stat.S_IMODE((tmp_path / "store").stat().st_mode) == 0o700


def test_a_page_that_files_share_is_read_once_even_at_the_same_time(tmp_path):
    files = [
        letter(tmp_path / f"{name}.pdf", "Terms apply", "Terms apply", name, scanned=True) for name in ("one", "two")
    ]
    results = dict(verifield.extract_many(files))
    assert sum(result.usage.ocr_pages for result in results.values()) == 3
    assert texts(results[files[1]]) == ["Terms apply", "Terms apply", "two"]


def test_a_killed_run_resumes(tmp_path):
    pages = [f"This is page {number}" for number in range(1, 41)]
    scan, readings = letter(tmp_path / "scan.pdf", *pages, scanned=True), tmp_path / "store" / "v1" / "readings"
    with subprocess.Popen([*COMMAND, "extract", scan, "--out", tmp_path / "out"], start_new_session=True) as process:
        while process.poll() is None and len(list(readings.glob("*/*.json"))) < 3:
            time.sleep(0.005)
        os.killpg(process.pid, 9)
    kept = len(list(readings.glob("*/*.json")))

    result = verifield.extract(scan)
    assert 3 <= kept < 40
    assert result.usage.ocr_pages == 40 - kept
    assert texts(result) == pages


def test_a_key_set_later_verifies_without_reading_again_and_asks_once(tmp_path):
    scan = letter(tmp_path / "scan.pdf", "Hello there", "Hello again", scanned=True)
    unverified = verifield.extract(scan, **DOUBT_EVERYTHING)
    with StandIn(reads({"p1b1": "Hello there", "p2b1": "Hello again"})) as server:
        model = {"llm_url": server.url, "llm_api_key": server.key, **DOUBT_EVERYTHING}
        verified, again = verifield.extract(scan, **model), verifield.extract(scan, type="none", **model)

    assert (unverified.status, verified.status, verified.revision) == ("needs_review", "accepted", 2)
    assert [block.status for block in verified.blocks().values()] == ["verified", "verified"]
    assert (verified.usage.ocr_pages, verified.usage.vision_calls, len(server.requests)) == (0, 2, 2)
    assert verified.usage.cost_usd > 0
    assert (again.status, again.usage.vision_calls, again.usage.cost_usd) == ("accepted", 0, 0)


@pytest.mark.parametrize("failure", ["bad_key", "down_503"])
def test_a_failing_model_is_said_once_and_never_cached(tmp_path, failure):
    files = [letter(tmp_path / f"{word}.pdf", f"Hello {word}", scanned=True) for word in ("there", "again")]
    doubt = {f"VERIFIELD_{name.upper()}": "1" for name in (*DOUBT_EVERYTHING, "llm_attempts")}
    with StandIn(reads({"p1b1": "Hello there"})) as server:
        server.script(*[FAILURES[failure]] * 2)
        done = run("extract", *files, "--out", tmp_path / "out", **server.environ, **doubt)
        server.forget_script()
        mended = verifield.extract(files[0], llm_url=server.url, llm_api_key=server.key, **DOUBT_EVERYTHING)

    assert done.returncode == 0
    assert len(done.stderr.splitlines()) == 1
    result = written(tmp_path / "out")["there"]
    assert (result["status"], result["pages"][0]["textBlocks"][0]["text"]) == ("needs_review", "Hello there")
    assert (mended.status, mended.usage.vision_calls) == ("accepted", 1)


def test_another_programs_key_is_no_consent(tmp_path, monkeypatch):
    for name in ("OPENROUTER_API_KEY", "OPENAI_API_KEY", "LLM_API_KEY"):
        monkeypatch.setenv(name, "sk-of-another-program")
    assert not verifield.settings.Settings.load().llm_enabled


def test_the_cache_doesnt_open_a_locked_file_to_whoever_lacks_the_password(tmp_path):
    locked = letter(tmp_path / "locked.pdf", "Secret", encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="open sesame")
    assert texts(verifield.extract(locked, password="open sesame")) == ["Secret"]
    assert [verifield.extract(locked, password=other).status for other in (None, "wrong")] == ["failed", "failed"]
    assert verifield.extract(locked, password="open sesame").revision == 1
    assert not any(b"open sesame" in path.read_bytes() for path in (tmp_path / "store").rglob("*") if path.is_file())


def test_deleting_a_document_takes_even_its_unanswered_questions(tmp_path, settings):
    scan = letter(tmp_path / "scan.pdf", "Hello there", scanned=True)
    with StandIn() as server:
        server.script(FAILURES["bad_key"])
        result = verifield.extract(scan, llm_url=server.url, llm_api_key=server.key, **DOUBT_EVERYTHING)
    store = open_store(settings)
    assert any(store.keys("v1/questions/"))

    delete_content(store, result.document_id)
    assert list(store.keys("v1/")) == []
