"""The modal engine, through the real SDK, against a stand-in for Modal's server."""

import json
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from grpclib import Status
from modal import exception as sdk
from modal_proto import api_pb2 as api

from modal_gpu import cost, protocol
from modal_gpu.calls import explain
from modal_gpu.reader import open_reader
from tests.engines import pages
from tests.engines.modal_stand_in import EXPIRE, HANG, Result
from verifield.model.errors import BadInput, Outage, SetupError, VerifieldError
from verifield.settings import Settings

PAGE, TEXTS = pages.numbered(0), ["Invoice 7100"]


def reader(**settings):
    return open_reader(Settings.load(**settings))


def read_all(reader, requests):
    def read(request):
        try:
            return pages.texts(reader.read(request))
        except VerifieldError as error:
            return error.code

    with ThreadPoolExecutor(len(requests)) as pool:
        return list(pool.map(read, requests))


@pytest.fixture
def full_batches(monkeypatch):
    monkeypatch.setattr("modal_gpu.reader.LINGER_SECONDS", 60)


def test_pages_go_in_batches_and_each_thread_gets_its_own_back(cloud, full_batches):
    remote = reader(modal_batch_pages=3)
    assert read_all(remote, [pages.numbered(n) for n in range(6)]) == [[f"Invoice {7100 + n}"] for n in range(6)]
    assert [len(call.batch["pages"]) for call in cloud.calls] == [3, 3]
    assert remote.gpu_seconds > 0


def test_a_bad_page_does_not_fail_its_batch(cloud, full_batches):
    bad = PAGE.model_copy(update={"image": b"not an image"})
    assert read_all(reader(modal_batch_pages=3), [PAGE, bad, PAGE]) == [TEXTS, "bad_page_image", TEXTS]
    assert len(cloud.calls) == 1


def test_nor_does_one_that_crashes_the_container(cloud, full_batches):
    cloud.fates_by_width = {pages.numbered(1).width: [Result.GENERIC_STATUS_TERMINATED] * 9}
    assert read_all(reader(modal_batch_pages=3), [PAGE, pages.numbered(1), PAGE]) == [TEXTS, "modal_crashed", TEXTS]
    assert [len(call.batch["pages"]) for call in cloud.calls] == [3, 1, 1, 1]


def test_a_call_past_its_deadline_is_cancelled_and_tried_only_once_more(cloud):
    cloud.fates = [HANG] * 3
    with pytest.raises(Outage, match=r"no answer in 0\.1 s"):
        reader(modal_deadline=0.1).read(PAGE)
    assert [call.cancelled for call in cloud.calls] == [True, True]


def test_a_call_that_may_be_billed_is_reported_rather_than_the_refusal_after_it(cloud):
    cloud.fates = [HANG, Status.RESOURCE_EXHAUSTED]
    with pytest.raises(Outage) as raised:
        reader(modal_deadline=0.5, modal_attempts=2).read(PAGE)
    assert raised.value.code == "modal_timed_out" and not cloud.fates


def test_an_output_that_expired_is_asked_for_once_more(cloud):
    cloud.fates = [EXPIRE] * 3
    with pytest.raises(Outage, match="OutputExpiredError"):
        reader(modal_deadline=0.1).read(PAGE)
    assert len(cloud.calls) == 2


def test_losing_contact_does_not_pay_for_the_page_again(cloud):
    cloud.lost_polls = 3
    assert pages.texts(reader().read(PAGE)) == TEXTS
    assert len(cloud.calls) == 1


@pytest.mark.parametrize("fate", [Status.ABORTED, Status.DATA_LOSS, Result.GENERIC_STATUS_TIMEOUT], ids=repr)
def test_passing_errors_are_retried(cloud, fate):
    cloud.fates = [fate]
    assert pages.texts(reader().read(PAGE)) == TEXTS
    assert not cloud.fates


def test_retries_end_with_an_outage(cloud):
    cloud.fates = [Status.RESOURCE_EXHAUSTED] * 5
    with pytest.raises(Outage, match="ResourceExhaustedError"):
        reader(modal_attempts=3).read(PAGE)
    assert len(cloud.fates) == 2


@pytest.mark.parametrize(
    ("fate", "remedy"),
    [
        (Status.UNAUTHENTICATED, "modal token new"),
        (Status.PERMISSION_DENIED, "modal token new"),
        (Status.NOT_FOUND, "verifield deploy"),
        (Status.INVALID_ARGUMENT, "verifield deploy"),
        (Result.GENERIC_STATUS_FAILURE, "modal app logs verifield-ocr"),
        (sdk.VersionError("$643.24"), "pip install --upgrade modal"),
        (sdk.SerializationError("$643.24"), "verifield deploy"),
        (sdk.DeserializationError("$643.24"), "verifield deploy"),
    ],
    ids=repr,
)
def test_faults_of_setup_are_said_at_once_even_with_a_fallback(cloud, fate, remedy):
    cloud.fates = [fate, fate]
    with pytest.raises(SetupError, match=remedy) as raised:
        reader(modal_fallback=True).read(PAGE)
    assert len(cloud.fates) == 1
    assert "643" not in str(raised.value)


def test_a_request_that_is_too_large_is_tried_alone_and_then_refused(cloud):
    cloud.fates = [sdk.RequestSizeError()] * 2
    with pytest.raises(BadInput, match="too large"):
        reader().read(PAGE)


@pytest.mark.parametrize("kind", [sdk.ConnectionError, sdk.ServiceError, sdk.InternalError, sdk.ClientClosed, OSError])
def test_errors_of_the_connection_are_outages(kind):
    assert type(explain(kind("lost"), "app")) is Outage


def test_an_undeployed_app_is_said_at_once_and_found_once_deployed(cloud):
    remote, container, cloud.container = reader(), cloud.container, None
    with pytest.raises(SetupError, match=r"isn't deployed on Modal\. Run: verifield deploy"):
        remote.read(PAGE)
    cloud.container = container
    assert pages.texts(remote.read(PAGE)) == TEXTS


@pytest.mark.parametrize("settings", [{"modal_engine": "native"}, {"model_size": "tiny"}, {"ocr_language": "ru"}])
def test_an_app_deployed_with_other_settings_refuses(cloud, settings):
    with pytest.raises(SetupError, match="verifield deploy"):
        reader(**settings).read(PAGE)


def test_so_does_one_that_speaks_another_protocol(cloud, monkeypatch):
    monkeypatch.setattr(protocol, "VERSION", 2)
    with pytest.raises(SetupError, match="verifield deploy"):
        reader().read(PAGE)


def test_the_fingerprint_is_known_to_later_runs_without_a_call(cloud):
    assert reader().fingerprints() == []
    reading = reader().read(PAGE)
    cloud.requests.clear()
    assert reader(ocr_language="de").fingerprints() == [reading.fingerprint]
    assert reader(model_size="medium").fingerprints() == []
    assert not cloud.requests


def test_the_fallback_reads_under_its_own_name_and_leaves_modal_alone_for_a_while(cloud):
    remote = reader(modal_fallback=True, modal_attempts=1, processes=1)
    on_gpu = remote.read(PAGE)
    cloud.fates = [Status.RESOURCE_EXHAUSTED]
    on_cpu = [remote.read(PAGE) for _ in range(2)][-1]
    assert (on_gpu.engine, on_cpu.engine, pages.texts(on_cpu)) == ("paddle", "native", TEXTS)
    assert len(cloud.calls) == 1
    assert remote.fingerprints() == [on_gpu.fingerprint, on_cpu.fingerprint]
    assert reader().fingerprints() == [on_gpu.fingerprint]


def test_the_cost_follows_the_seconds_and_the_price():
    assert cost.dollars_per_thousand_pages(36, 100, Settings(modal_dollars_per_hour=2)) == pytest.approx(0.2)


EXTRACT = """
import json, sys, verifield
result = verifield.extract(sys.argv[1], type="none", processes=1)
heavy = {"openvino", "onnxruntime", "paddleocr", "modal"} & set(sys.modules)
print(json.dumps(json.loads(result.to_bytes()) | {"loaded": sorted(heavy)}))
"""


def extract(path, environment=None):
    done = subprocess.run([sys.executable, "-c", EXTRACT, path], env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout.splitlines()[-1])


def test_extract_loads_no_model_and_a_stored_page_costs_no_call(cloud, tmp_path):
    first = extract(pages.scanned_pdf(tmp_path / "scan.pdf", pages.scan()))
    blocks = first["pages"][0]["textBlocks"]
    assert sorted(block["text"] for block in blocks) == sorted(pages.LINES)
    assert {block["readings"][0]["model"] for block in blocks} == {"PP-OCRv6_small"}
    assert (first["loaded"], first["usage"]["ocrPages"], len(cloud.calls)) == (["modal"], 1, 1)

    again = extract(pages.scanned_pdf(tmp_path / "copy.pdf", pages.scan()))
    assert (again["loaded"], again["usage"]["ocrPages"], len(cloud.calls)) == ([], 0, 1)
    assert len(again["pages"][0]["textBlocks"]) == len(blocks)


def test_a_missing_token_is_said_with_the_command_that_mends_it(cloud, tmp_path):
    (path := tmp_path / "scan.png").write_bytes(PAGE.image)
    environment = {name: value for name, value in os.environ.items() if not name.startswith("MODAL_TOKEN")}
    result = extract(path, environment)
    assert (result["status"], result["error"]["code"]) == ("failed", "modal_no_token")
    assert "modal token new" in result["error"]["message"]
    assert not cloud.requests


def test_ctrl_c_cancels_the_calls_in_flight_instead_of_waiting_for_them(cloud, tmp_path):
    cloud.fates = [HANG]
    path = pages.scanned_pdf(tmp_path / "scan.pdf", PAGE)
    script = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)" + EXTRACT
    with subprocess.Popen([sys.executable, "-c", script, path], stderr=subprocess.DEVNULL) as process:
        try:
            while not cloud.sent(api.FunctionGetOutputsRequest) and process.poll() is None:
                time.sleep(0.02)
            process.send_signal(signal.SIGINT)
            process.wait(60)
        finally:
            process.kill()
    assert [call.cancelled for call in cloud.calls] == [True]
