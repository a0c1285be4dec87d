import hashlib
import io
import json
import zipfile

import pytest
from typer.testing import CliRunner

from tests.review.filing import SMUDGED, Filed, note, sees
from verifield.cli.audit import audit
from verifield.evaluate.truth import labelled_documents
from verifield.export import FORMATS
from verifield.review import archive
from verifield.settings import Settings


@pytest.fixture
def filed(private_store):
    filed = Filed(Settings.load(llm_api_key="never-sent"), note(f"Fee:|{SMUDGED}"), model=sees("99.99"), type="none")
    filed.correct("35.50", "55.00")
    return filed


@pytest.fixture
def bundle(filed, tmp_path):
    exported = run("export", filed.line, "--out", path := tmp_path / "trail.zip")
    return path, exported.stdout.strip()


def run(*arguments):
    return CliRunner().invoke(audit, list(map(str, arguments)), catch_exceptions=False)


def parts_of(path):
    with zipfile.ZipFile(path) as opened:
        return {name: opened.read(name) for name in opened.namelist()}


def test_a_bundle_holds_the_whole_trail_and_no_secret(filed, bundle):
    path, kept = bundle
    parts, folder = parts_of(path), f"results/{filed.line.options_key}"
    assert hashlib.sha256(parts["manifest.json"]).hexdigest() == kept
    assert parts["source.pdf"] == b"%PDF a.pdf"
    assert json.loads(parts[f"{folder}/000002.json"]) == json.loads(filed.result.to_bytes())
    kinds = {name.split("/")[2] for name in parts if name.startswith("store/")}
    assert kinds == {"documents", "images", "readings", "questions", "answers"}
    assert [each["by"] for each in json.loads(parts[f"{folder}/decisions.json"])] == ["ada"]
    history = json.loads(parts[f"{folder}/history.json"])
    assert [(each["status"], each["settings"]["llm_enabled"]) for each in history] == [
        ("needs_review", 1),
        ("accepted", 1),
    ]
    assert (f"{folder}/viewer.html" in parts) == ("html" in FORMATS)
    assert b"never-sent" not in path.read_bytes() and path.stat().st_mode & 0o077 == 0
    assert run("verify", path, "--hash", kept.upper()).exit_code == 0


def test_a_file_its_result_and_its_id_name_the_same_bundle(filed, bundle, tmp_path):
    (tmp_path / "a.pdf").write_bytes(b"%PDF a.pdf")
    (tmp_path / "a.json").write_bytes(filed.result.to_bytes())
    for name in (tmp_path / "a.pdf", tmp_path / "a.json", filed.line.document_id):
        assert run("export", name, "--out", tmp_path).stdout.strip() == bundle[1]


def test_a_changed_byte_in_any_part_is_named(bundle):
    path, _ = bundle
    whole = path.read_bytes()
    for member in zipfile.ZipFile(path).infolist():
        changed = bytearray(whole)
        changed[member.header_offset + 30 + len(member.filename) + member.file_size // 2] ^= 1
        assert any(member.filename in problem for problem in archive.verify(io.BytesIO(changed)).problems)


def test_every_single_byte_of_an_archive_counts():
    source, file = b"%PDF", io.BytesIO()
    about = {"documentId": hashlib.sha256(source).hexdigest(), "verifieldVersion": "1"}
    archive.write([("source.pdf", source), ("results/1.json", b"{}")], about, file)
    whole = file.getvalue()
    assert archive.verify(io.BytesIO(whole)).problems == []
    changed = [whole[:at] + bytes([whole[at] ^ bit]) + whole[at + 1 :] for at in range(len(whole)) for bit in (1, 128)]
    for content in (*changed, whole + b"\0", b"\0" + whole, whole[:-1], b""):
        assert archive.verify(io.BytesIO(content)).problems


def test_files_that_were_swapped_dropped_or_added_are_named(bundle, tmp_path):
    parts = parts_of(bundle[0])
    dropped = next(name for name in parts if "answers" in name)
    with zipfile.ZipFile(forged := tmp_path / "forged.zip", "w") as copy:
        for name, content in (parts | {"source.pdf": b"other", "extra.txt": b""}).items():
            if name != dropped:
                copy.writestr(name, content)
    verdict = run("verify", forged)
    assert verdict.exit_code == 1
    assert set(verdict.stdout.splitlines()) == {
        "source.pdf was changed.",
        f"{dropped} is missing.",
        "extra.txt was added.",
    }


def test_only_the_kept_hash_catches_a_bundle_that_was_made_anew(filed, bundle, tmp_path):
    filed.correct("55.00", "5.00")
    run("export", filed.line, "--out", later := tmp_path / "later.zip")
    assert run("verify", later).exit_code == 0
    assert run("verify", later, "--hash", bundle[1]).stdout == "manifest.json isn't the one whose hash you kept.\n"


def test_truth_is_written_for_reviewed_documents_as_evaluate_reads_it(filed, settings, tmp_path):
    Filed(settings, note(), "unreviewed.pdf", type="none")
    run("truth", "--out", tmp_path / "truth")
    ((file, truth),) = labelled_documents([tmp_path / "truth"]).items()
    assert (file.read_bytes(), [line.text for line in truth.lines]) == (b"%PDF a.pdf", ["55.00"])
