"""Jobs through the API, alone and with a fleet. OCR is a stand-in, so this proves plumbing only."""

import pytest

from benchmarks.rig.fleet import configured, pages_read
from benchmarks.rig.processes import until
from benchmarks.rig.reader import TEXT, scan
from benchmarks.rig.servers import Redis, aws_client, s3_server
from tests.fleet.by_hand import ByHand
from tests.http.serving import decide, refusal, served, upload
from tests.pipeline.running import letter
from verifield import extract
from workers.announcer import Announcer

CORRECTION = {"kind": "correct", "blockId": "p1b1", "text": "Paid 12.50"}


@pytest.fixture(autouse=True)
def private_store():
    """In place of the usual fixture: here the store comes with the engine."""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("alone")


@pytest.fixture(scope="class")
def api(folder):
    with configured(folder, ocr_engine="stand-in", processes=1), served() as client:
        yield client


def files_with(folder, text):
    return [path for path in folder.rglob("*") if path.is_file() and text.encode() in path.read_bytes()]


class TestAlone:
    def test_a_document_is_read_once_reviewed_and_deleted_without_trace(self, api, folder):
        def send():
            return upload(api, scan(1), f"C:\\scans\\{TEXT}.tif", headers={"idempotency-key": "k"}, reference="loan 7")

        job = send().json()
        at = f"/v1/documents/{job['document']}"
        assert (job["status"], job["name"], send().json()) == ("needs_review", f"{TEXT}.tif", job)

        decide(api, job["document"], 1, CORRECTION)

        result = api.get(f"/v1/jobs/{job['jobId']}/result").json()
        assert (result["status"], result["revision"], result["reference"]) == ("accepted", 2, "loan 7")
        again = api.get(f"/v1/jobs/{api.post(f'{at}/rerun').json()['jobId']}?wait=120").json()
        (folder / "scan.tif").write_bytes(scan(1))
        assert again["ending"]["revision"] == extract(folder / "scan.tif").revision == 2
        assert api.get(f"{at}/exports/pdf").content.startswith(b"%PDF")
        assert (api.get(f"{at}/source").content, pages_read(folder).total()) == (scan(1), 1)

        assert api.delete(at).status_code == 204
        assert (refusal(api.get(at)), api.get("/v1/documents").json()["documents"]) == ((404, "no_such_document"), [])
        assert files_with(folder / "store", TEXT) == []

    def test_a_job_that_is_deleted_halfway_leaves_nothing(self, api, folder):
        before = pages_read(folder).total()
        at = upload(api, scan(3, pages=200), wait=0).headers["location"]
        until(lambda: pages_read(folder).total() > before + 1)
        assert api.delete(at).status_code == 204
        until(
            lambda: not files_with(folder / "store", TEXT) and not any(folder.glob("store/v1/images/*/*")), 30, OSError
        )
        assert pages_read(folder).total() < before + 200

    def test_an_ended_job_is_not_looked_at_again(self, api, folder):
        job = upload(api, scan(4)).json()
        assert job["ending"]
        until(lambda: not any(folder.glob(f"store/fleet/served/*{job['jobId']}*")), 30)

    def test_a_bad_file_is_listed_as_failed(self, api):
        job = upload(api, b"not a document", "empty.pdf").json()
        entry = api.get(f"/v1/documents/{job['document']}").json()
        assert (entry["status"], entry["revision"], entry["error"]) == ("failed", 0, job["ending"]["error"])
        assert refusal(decide(api, job["document"], 1, CORRECTION)) == (409, "failed")
        assert api.get(f"/v1/documents/{job['document']}/audit").status_code == 200
        api.delete(f"/v1/jobs/{job['jobId']}")
        assert api.get("/v1/documents?status=failed").json()["documents"] == []

    def test_a_waiting_job_is_cancelled_and_retried(self, api, folder, monkeypatch):
        with monkeypatch.context() as paused:
            paused.setattr("producers.http.runner.AT_ONCE", 0)
            at = upload(api, letter(folder / "b.pdf", "Dear reader").read_bytes(), wait=0).headers["location"]
            assert refusal(api.get(f"{at}/result")) == (409, "job_open")
            assert api.post(f"{at}/cancel").json()["status"] == "cancelled"
            assert refusal(api.get(f"{at}/result")) == (409, "cancelled")
        api.post(f"{at}/retry")
        assert api.get(f"{at}?wait=120").json()["status"] == "accepted"


def test_with_a_fleet_on_s3_a_review_is_announced_and_a_purge_noticed(tmp_path):
    with Redis(tmp_path) as redis, s3_server(tmp_path) as endpoint:
        s3 = aws_client("s3", endpoint)
        s3.put_object(Bucket="verifield", Key="inbox/a.tif", Body=scan(2))
        flags = {"store": "s3://verifield/store", "redis_url": redis.url, "allowed_buckets": '["verifield/inbox"]'}
        variables = {"AWS_ENDPOINT_URL": endpoint, "XDG_DATA_HOME": str(tmp_path)}
        with configured(tmp_path, variables, ocr_engine="stand-in", **flags), served() as api:
            fleet = ByHand(tmp_path)
            job = api.post("/v1/jobs", data={"uri": "s3://verifield/inbox/a.tif"}).json()
            assert (job["status"], api.get("/v1/me").json()["runner"]) == ("queued", "fleet")
            fleet.finish(job["jobId"])
            (item,) = until(lambda: api.get("/v1/queue").json()["items"], 30)

            decide(api, item["document"], 1, CORRECTION)

            Announcer(fleet.fleet).to_stream()
            events = sorted((event.revision, event.status) for _, event in fleet.client.events())
            assert events == [(1, "needs_review"), (2, "accepted")]
            fleet.fleet.purge(job["jobId"])
            until(lambda: api.get("/v1/documents").json()["documents"] == [], 30)
