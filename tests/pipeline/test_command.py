import subprocess
import sys
from pathlib import Path

import pymupdf
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.pipeline.running import SAMPLES, letter, run, written
from verifield.cli.delivery import distinct_stems

SABOTAGE = """
import os, time
from verifield.pages import document
prepare = document.prepare_page
def sabotaged(path, number, *arguments):
    rendered = prepare(path, number, *arguments)
    text = "".join(line.text for line in rendered.page.lines)
    if text == "crash":
        os.abort()
    if text == "hang":
        time.sleep(600)
    return rendered
document.prepare_page = sabotaged
"""


def test_the_demo_needs_no_model_and_prints_a_summary(tmp_path):
    done = run("extract", SAMPLES / "statement.pdf", "--out", tmp_path / "out", VERIFIELD_MODELS=str(tmp_path / "none"))
    result = written(tmp_path / "out")["statement"]

    assert (done.returncode, done.stderr) == (0, "")
    assert (result["status"], result["formatVersion"], result["usage"]["ocrPages"]) == ("accepted", 1, 0)
    assert result["source"] == {"name": "statement.pdf"}
    assert result["data"]["accounts"][0]["closingBalance"] in done.stdout


def test_bad_files_fail_with_a_remedy_and_the_others_finish(tmp_path):
    folder = tmp_path / "in"
    good = letter(folder / "good.pdf", "Total: 12.00")
    letter(folder / "deep" / "good.pdf", "Total: 13.00")
    letter(folder / "locked.pdf", "Secret", encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="open")
    letter(folder / "long.pdf", *"abcd")
    (folder / "empty.pdf").touch()
    (folder / "cut.pdf").write_bytes(good.read_bytes()[:60])
    (folder / "words.png").write_text("not a picture")
    (folder / "large.pdf").write_bytes(bytes(200_001))
    (folder / "notes.txt").write_text("no document")
    (folder / "._good.pdf").write_text("a Mac's leftovers")

    done = run("extract", folder, "--out", folder / "out", VERIFIELD_MAX_PAGES="3", VERIFIELD_MAX_FILE_BYTES="200000")
    results = written(folder / "out")

    assert done.returncode == 1
    assert {name for name, result in results.items() if result["status"] == "accepted"} == {
        "in-good.pdf",
        "deep-good.pdf",
    }
    failed = {name: result for name, result in results.items() if result["status"] == "failed"}
    assert set(failed) == {"locked", "long", "empty", "cut", "words", "large"}
    assert len({result["error"]["code"] for result in failed.values()}) == len(failed)
    for result in failed.values():
        assert f"{result['source']['name']}: failed. {result['error']['message']}" in done.stderr
    assert "--password" in failed["locked"]["error"]["message"]
    assert done.stderr.endswith(f"taken from folders:\n  {folder / 'notes.txt'}\n")


def test_a_page_that_crashes_or_hangs_the_renderer_fails_only_its_document(tmp_path):
    (tmp_path / "sitecustomize.py").write_text(SABOTAGE)
    files = [letter(tmp_path / f"{word}.pdf", "First page", word) for word in ("crash", "hang", "fine")]

    done = run("extract", *files, "--out", tmp_path / "out", PYTHONPATH=str(tmp_path), VERIFIELD_PAGE_TIMEOUT="10")
    results = written(tmp_path / "out")

    assert done.returncode == 1
    assert results["fine"]["status"] == "accepted"
    for name, code in (("crash", "crashed"), ("hang", "timed_out")):
        assert (results[name]["status"], results[name]["error"]["code"]) == ("failed", code)
        assert "page 2" in results[name]["error"]["message"]
        assert results[name]["pages"][0]["textBlocks"][0]["text"] == "First page"


def test_missing_models_fail_scans_with_the_flag_that_mends_it(tmp_path):
    files = letter(tmp_path / "scan.pdf", "One", "Two", scanned=True), letter(tmp_path / "digital.pdf", "Three")
    done = run("extract", *files, "--out", tmp_path / "out", "--models", tmp_path / "none")

    assert done.returncode == 1
    assert done.stderr.count("--models") == 1
    assert written(tmp_path / "out")["digital"]["status"] == "accepted"


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["missing.pdf"], "missing.pdf doesn't exist"),
        (["--type", "letter"], "bank-statement"),
        (["--format", "doc"], "json"),
        (["--engine", "tesseract"], "native"),
        (["--config", "missing.toml"], "missing.toml"),
    ],
)
def test_wrong_usage_exits_with_2(tmp_path, arguments, said):
    done = run("extract", SAMPLES / "statement.pdf", "--out", tmp_path / "out", *arguments)
    assert done.returncode == 2
    assert said in done.stderr
    assert not written(tmp_path / "out")


def test_help_loads_no_heavy_library():
    heavy = {"openvino", "cv2", "numpy", "pymupdf", "PIL", "celery", "redis", "modal", "fastapi", "boto3", "httpx"}
    script = "import sys, atexit; atexit.register(lambda: print(*sys.modules)); from verifield.cli import main; main()"
    done = subprocess.run([sys.executable, "-c", script, "--help"], capture_output=True, text=True, check=True)
    assert "extract" in done.stdout
    assert not heavy & set(done.stdout.splitlines()[-1].split())


names = st.builds("{}/{}{}".format, *map(st.sampled_from, ("xyz", ["a", "A", "a.pdf", "a.pdf-2"], [".pdf", ".png"])))


@given(st.lists(names.map(Path), unique=True))
def test_no_two_inputs_share_an_output_even_where_case_is_ignored(files):
    stems = distinct_stems(files)
    assert len({stem.lower() for stem in stems.values()}) == len(files)
    assert stems == distinct_stems(files[::-1])
