"""The API over results that are already in the store."""

import io
import re
from pathlib import Path

import pytest

from benchmarks.rig.processes import until
from producers.http import guard
from tests.http.serving import TOKENS, bearer, decide, refusal, served, upload
from tests.review.filing import SMUDGED, Filed, note
from verifield.review.archive import verify
from workers.fleet import Fleet

MARKUP = '<img src=x onerror=alert(1)>"\r\nSet-Cookie: a=ü.pdf'


@pytest.fixture
def filed(settings):
    return Filed(settings, note(f"Fee:|{SMUDGED}"), MARKUP, type="none")


@pytest.fixture
def api(filed):
    with served(max_file_bytes=1000) as client:
        until(lambda: client.get("/v1/documents").json()["documents"])
        yield client


def test_a_reviewer_works_through_the_queue(api, filed):
    at = f"/v1/documents/{filed.line}"
    (item,) = api.get("/v1/queue").json()["items"]
    assert (item["name"], item["text"], api.get(at).json()["openItems"]) == (MARKUP, "35.50", 1)
    assert api.get(f"{at}/pages/1/image").headers["content-type"] == "image/png"
    correction = {"kind": "correct", "blockId": item["subject"], "text": "55.00"}

    result = decide(api, item["document"], 1, correction, headers=bearer(TOKENS["ben"])).json()

    assert (result["status"], result["decisions"][0]["by"]) == ("accepted", "ben")
    assert refusal(decide(api, item["document"], 1, correction)) == (409, "revision_conflict")
    assert (api.get("/v1/queue").json()["items"], api.get("/v1/queue").json()["total"]) == ([], 0)
    assert api.get(f"{at}/result").json() == result
    assert "55.00" in api.get(f"{at}/exports/csv").text and "35.50" in api.get(f"{at}/exports/csv?revision=1").text
    assert api.get(f"{at}/truth").json()["lines"][0]["text"] == "55.00"
    bundle = api.get(f"{at}/audit")
    assert verify(io.BytesIO(bundle.content), bundle.headers["verifield-manifest-sha256"]).problems == []
    assert 'verifield_documents{status="accepted"} 1.0' in api.get("/metrics").text


def test_what_another_process_stores_appears(api, settings):
    Filed(settings, note(), "later.pdf", type="none")
    until(lambda: api.get("/v1/documents?status=accepted").json()["documents"], 30)


def test_a_purge_while_no_server_runs_takes_the_text_from_the_index(filed, settings):
    with served() as api:
        until(lambda: api.get("/v1/queue").json()["items"])
    Fleet(settings).purge_document(filed.line.document_id)
    assert [path for path in Path(settings.store).rglob("*") if path.is_file() and b"35.50" in path.read_bytes()] == []


def test_a_name_stays_text_in_a_download(api, filed):
    for path in ("source", "exports/md", "audit"):
        headers = api.get(f"/v1/documents/{filed.line}/{path}").headers
        assert re.fullmatch(r"attachment; filename\*=UTF-8''%3Cimg[\w%.-]+", headers["content-disposition"])
        assert "sandbox" in headers["content-security-policy"] and headers["x-content-type-options"] == "nosniff"


@pytest.mark.parametrize(
    "authorization", ["", "Bearer", "Bearer ", "Bearer token-of", "Basic token-of-ada", b"Bearer \xff"]
)
def test_without_a_token_nothing_is_read_or_changed(api, filed, authorization):
    before = list(filed.store.keys("v1/"))
    headers = {"authorization": authorization, "origin": "https://other.example", "cookie": "token=token-of-ada"}
    for path, methods in api.get("/openapi.json").json()["paths"].items():
        url = re.sub(r"\{.+?\}", "1", path.replace("{id}", str(filed.line))) + "?token=token-of-ada"
        for method in (*methods, "options"):
            reply = api.request(method, url, headers=headers)
            assert reply.status_code == (200 if (method, path) == ("get", "/health") else 401)
            assert not any(name.startswith("access-control") or name == "set-cookie" for name in reply.headers)
    assert list(filed.store.keys("v1/")) == before


def test_only_the_viewers_own_files_are_public(api, tmp_path, monkeypatch):
    monkeypatch.setattr(guard, "VIEWER", viewer := tmp_path / "viewer")
    viewer.mkdir()
    for path in (viewer / "index.html", viewer / "app.js", viewer / "build.py", tmp_path / "outside.js"):
        path.write_text("content")
    del api.headers["authorization"]
    page, script = api.get("/"), api.get("/app.js")
    assert (page.text, script.headers["content-type"]) == ("content", "text/javascript; charset=utf-8")
    assert "script-src 'self';" in page.headers["content-security-policy"]
    assert "unsafe" not in page.headers["content-security-policy"]
    assert {api.get(path).status_code for path in ("/build.py", "/%2e%2e/outside.js", "/%00.js", "/docs")} == {401}


def test_mistakes_are_named(api, filed):
    at, unknown = f"/v1/documents/{filed.line}", f"{'0' * 64}-{'0' * 16}"
    replies = {
        (404, "no_such_document"): [api.get(f"/v1/documents/{unknown}"), api.delete("/v1/documents/..%2e")],
        (404, "no_such_page"): [api.get(f"{at}/pages/2/image")],
        (404, "no_such_revision"): [api.get(f"{at}/result?revision=2")],
        (404, "no_such_job"): [api.post(f"/v1/jobs/{'0' * 32}/retry")],
        (409, "nothing_settled"): [api.get(f"{at}/truth")],
        (403, "bucket_not_allowed"): [api.post("/v1/jobs", data={"uri": "s3://private/a.pdf"})],
        (413, "file_too_large"): [upload(api, b"x" * 1001)],
        (413, "body_too_large"): [
            api.post(path, content=b" " * (guard.LARGEST_BODY + 1)) for path in (f"{at}/decisions", "/v1/jobs")
        ],
        (400, "bad_request"): [upload(api, b"%PDF", **{f"field{n}": "x" for n in range(17)})],
        (422, "bad_decision"): [decide(api, filed.line, 1, {"kind": "confirm", "blockId": "p2b1"})],
        (422, "bad_request"): [
            decide(api, filed.line, 1, {"kind": "reject", "why": " "}),
            api.post("/v1/jobs", content=b"%PDF"),
            upload(api, b"%PDF", password="never taken"),
            api.post("/v1/jobs", files=[("file", ("a.pdf", b"%PDF")), ("file", ("b.pdf", b"%PDF-"))]),
            api.get("/v1/queue?after=x"),
        ],
        (422, "bad_schema"): [upload(api, b"%PDF", schema="{}")],
        (422, "unknown_secret"): [upload(api, b"%PDF", passwordSecret="none")],
    }
    assert {wanted: set(map(refusal, own)) for wanted, own in replies.items()} == {each: {each} for each in replies}
    assert api.get("/v1/jobs").json() == {"jobs": [], "total": 0}
