"""Scans through real workers, the dispatcher, the real SDK and the app's real class, while Modal misbehaves."""

import os

from grpclib import Status
from modal import exception as sdk

from benchmarks.rig.fleet import Rig, configured
from benchmarks.rig.servers import Redis
from tests.engines import pages
from tests.engines.modal_stand_in import EXPIRE, HANG, PREEMPT, Result
from verifield.model.result import DocumentStatus

SDK_TRIES = 4
"""The SDK itself repeats a request that gets some statuses."""

PASSING = {
    "nothing": [],
    "our deadline": [HANG],
    "preemption": [PREEMPT],
    "ConnectionError": [sdk.ConnectionError()],
    "ServiceError": [Status.UNAVAILABLE] * SDK_TRIES,
    "InternalError": [Status.INTERNAL] * SDK_TRIES,
    "InternalFailure": [Result.GENERIC_STATUS_INTERNAL_FAILURE],
    "ResourceExhaustedError": [Status.RESOURCE_EXHAUSTED],
    "FunctionTimeoutError": [Result.GENERIC_STATUS_TIMEOUT],
    "OutputExpiredError": [EXPIRE],
    "RemoteError": [Result.GENERIC_STATUS_TERMINATED],
    "ExecutionError": [sdk.ExecutionError()],
    "an outage that outlasts the retries": [Status.RESOURCE_EXHAUSTED] * 2,
}
LASTING = {
    "AuthError": ([Status.UNAUTHENTICATED], "modal_no_token"),
    "PermissionDeniedError": ([Status.PERMISSION_DENIED], "modal_denied"),
    "NotFoundError": ([Status.NOT_FOUND], "modal_not_deployed"),
    "InvalidError": ([Status.INVALID_ARGUMENT], "modal_refused"),
    "VersionError": ([sdk.VersionError()], "modal_sdk_old"),
    "RequestSizeError": ([sdk.RequestSizeError()] * 2, "modal_too_large"),
    "SerializationError": ([sdk.SerializationError()], "modal_refused"),
    "DeserializationError": ([sdk.DeserializationError()], "modal_refused"),
    "FunctionCallError": ([Result.GENERIC_STATUS_FAILURE], "modal_broken"),
}


def account():
    return {name: value for name, value in os.environ.items() if name.startswith("MODAL_")}


def test_every_scan_ends_with_its_text_or_a_stated_failure(cloud, tmp_path):
    fates = PASSING | {name: fate for name, (fate, _) in LASTING.items()}
    scans = {name: pages.numbered(number) for number, name in enumerate(fates)}
    cloud.fates_by_width = {scans[name].width: list(fate) for name, fate in fates.items()}

    modal = {"ocr_engine": "modal", "modal_batch_pages": 1, "modal_max_containers": 3, "modal_attempts": 2}
    with (
        Redis(tmp_path) as redis,
        configured(tmp_path, account(), redis_url=redis.url, modal_deadline=3, **modal),
        Rig(tmp_path) as rig,
    ):
        rig.start_all(prepare=1, assemble=1)
        files = [pages.scanned_pdf(tmp_path / f"{number}.pdf", scan) for number, scan in enumerate(scans.values())]
        results = dict(zip(fates, rig.wait([rig.client.submit(file, type="none") for file in files]), strict=True))
        assert not rig.processes["ocr"].children()

    for number, name in enumerate(PASSING):
        assert results[name].status is not DocumentStatus.FAILED, (name, results[name].error)
        (block,) = results[name].pages[0].text_blocks
        assert (block.text, block.readings[0].model) == (f"Invoice {7100 + number}", "PP-OCRv6_small")
        assert results[name].usage.ocr_pages == 1
    assert {name: results[name].error.code for name in LASTING} == {name: code for name, (_, code) in LASTING.items()}
    assert not any(cloud.fates_by_width.values())
    assert next(
        call for call in cloud.calls if call.batch["pages"][0]["width"] == scans["our deadline"].width
    ).cancelled


def test_a_page_that_always_hangs_is_paid_for_only_until_its_attempts_are_used_up(cloud, tmp_path):
    cloud.fates = [HANG] * 8
    limits = {"work_attempts": 2, "modal_deadline": 0.2}
    with (
        Redis(tmp_path) as redis,
        configured(tmp_path, account(), redis_url=redis.url, ocr_engine="modal", **limits),
        Rig(tmp_path) as rig,
    ):
        rig.start_all(prepare=1, assemble=1)
        scan = pages.scanned_pdf(tmp_path / "scan.pdf", pages.numbered(0))
        (result,) = rig.wait([rig.client.submit(scan, type="none")])

    assert len(cloud.calls) == 4  # in each attempt, once in a batch and once alone
    assert result.error.code == "modal_timed_out"
