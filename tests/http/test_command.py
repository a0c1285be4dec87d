"""`verifield serve` as a process."""

import socket

import schemathesis
from hypothesis import HealthCheck, Phase, given
from hypothesis import settings as examples
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error

from benchmarks.rig.fleet import configured, pages_read
from benchmarks.rig.processes import until
from benchmarks.rig.reader import TEXT, scan
from tests.http.serving import bearer, serve_command, upload
from tests.review.filing import SMUDGED, Filed, note


def test_an_accepted_upload_and_the_token_survive_a_kill(tmp_path):
    with configured(tmp_path, ocr_engine="stand-in", processes=1):
        with serve_command(tmp_path / "first.log", STAND_IN_SECONDS="600") as api:
            reply, headers = upload(api, scan(1), f"{TEXT}.tif", wait=0), api.headers
            assert (reply.status_code, api.base_url.host) == (202, "127.0.0.1")
            until(lambda: pages_read(tmp_path))
            assert [(job["status"], job["pages"]) for job in api.get("/v1/jobs").json()["jobs"]] == [("running", 1)]
        with serve_command(tmp_path / "second.log") as api:
            job = api.get(f"{reply.headers['location']}?wait=120", headers=headers).json()
    assert job["status"] == "needs_review"
    later = (tmp_path / "second.log").read_text()
    assert headers["authorization"].split()[1] not in later and TEXT not in later


def test_bad_requests_get_an_early_answer_and_no_server_error(settings, tmp_path):
    filed = Filed(settings, note(f"Fee:|{SMUDGED}"), type="none")
    with serve_command(tmp_path / "log", VERIFIELD_API_TOKEN="t", VERIFIELD_MAX_FILE_BYTES="1000") as api:
        api.headers = bearer("t")
        form = b'--b\r\nContent-Disposition: form-data; name="file"; filename="a"\r\n\r\n' + b"x" * 4_200_000
        assert _status(api, "Bearer t", "Content-Length: 5000000000") == 413
        assert _status(api, "Bearer t", "Transfer-Encoding: chunked", b"%x\r\n%s" % (10**9, form[:4_195_305])) == 413
        assert _status(api, "Bearer other", "Content-Length: 500") == 401

        known = {"id": str(filed.line), "job_id": upload(api, b"%PDF", wait=0).json()["jobId"]}
        schema = schemathesis.openapi.from_dict(api.get("/openapi.json").json())
        operations = sorted(
            (found.ok() for found in schema.get_all_operations()), key=lambda each: each.method == "delete"
        )
        statuses = {status for operation in operations for status in _fuzz(api, operation, known)}
    assert statuses >= {200, 204, 404, 422}


def _status(api, authorization, framing, start=b""):
    """Of an upload whose body never ends."""
    head = ["POST /v1/jobs HTTP/1.1", "Host: x", f"Authorization: {authorization}", framing]
    head += ["Content-Type: multipart/form-data; boundary=b", "", ""]
    with socket.create_connection((api.base_url.host, api.base_url.port), timeout=60) as connection:
        connection.sendall("\r\n".join(head).encode() + start)
        return int(connection.recv(12).split()[1])


def _fuzz(api, operation, known):
    statuses = set()
    cases = st.one_of([operation.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode])

    @examples(
        max_examples=40 if operation.body else 8, phases=[Phase.generate], suppress_health_check=list(HealthCheck)
    )
    @given(case=cases, is_known=st.sampled_from([True, False]))
    def check(case, is_known):
        if is_known and case.path_parameters:
            case.path_parameters |= {name: known[name] for name in case.path_parameters if name in known}
            if isinstance(case.body, dict) and "revision" in case.body:
                case.body["revision"] = api.get(f"/v1/documents/{known['id']}").json()["revision"]
        reply = case.call(base_url=str(api.base_url), headers=bearer("t"))
        case.validate_response(reply, checks=[not_a_server_error])
        statuses.add(reply.status_code)

    check()
    return statuses
