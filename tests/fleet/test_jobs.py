"""What happens to a job, from submission to its ending."""

import pytest

import verifield
from benchmarks.rig import reader
from benchmarks.rig.fleet import essence, pages_read
from benchmarks.rig.processes import until
from benchmarks.rig.reader import scan
from tests.llm.stand_in import COST, FAILURES, error
from verifield import results
from verifield.model.errors import Outage, SetupError, UsageError, VerifieldError
from verifield.model.job import Usage
from verifield.model.result import DocumentStatus
from verifield.store import keys
from workers import gate, records, report
from workers.announcer import Announcer
from workers.members import Members
from workers.overview import overview
from workers.pools import Pool

BEFORE_ASKING = (Pool.PREPARE, Pool.OCR, Pool.ASSEMBLE)


def test_the_result_equals_what_extract_gives(fleet, tmp_path):
    result = fleet.finish(fleet.submit(scan(1, 3)))
    assert (result.usage.ocr_pages, result.usage.vision_calls) == (3, 3)
    assert essence(result) == essence(verifield.extract(tmp_path / "scan.tif", store=str(tmp_path / "other")))


def test_two_callers_of_the_same_bytes_pay_once_and_get_their_own_reference(fleet, model, tmp_path):
    jobs = {name: fleet.submit(scan(1, 2), reference=name) for name in ("ann", "bob")}
    fleet.run()
    Announcer(fleet.fleet).to_stream()
    assert {fleet.client.result(job).reference: job for job in jobs.values()} == jobs
    assert {event.reference: event.job_id for _, event in fleet.client.events()} == jobs
    assert sum(pages_read(tmp_path).values()) == len(model.requests) == 2


def test_a_short_or_urgent_document_overtakes_a_long_one(fleet):
    long = fleet.submit(scan(1, 12))
    fleet.run(Pool.PREPARE)
    short, urgent = fleet.submit(scan(2)), fleet.submit(scan(3, 2), priority="high")
    fleet.run(Pool.PREPARE)
    progress = []
    for _ in range(4):
        fleet.step(Pool.OCR)
        progress.append([fleet.client.status(job).pages_done for job in (urgent, short, long)])
    assert progress == [[1, 0, 0], [2, 0, 0], [2, 1, 0], [2, 1, 1]]


def test_a_bad_file_ends_with_a_stated_failure(fleet):
    job = fleet.submit(b"not a document")
    assert fleet.finish(job).error.code == fleet.client.status(job).ending.error.code == "unsupported_format"


def test_a_page_that_keeps_killing_its_worker_fails_its_document_by_name(fleet):
    job = fleet.submit(scan(1))
    fleet.run(Pool.PREPARE)
    for _ in range(fleet.fleet.settings.work_attempts):
        fleet.ledger.abandon(fleet.ledger.claim(Pool.OCR, "token").token, "crashed")
    failure = fleet.finish(job).error
    assert failure.code == "crashed" and "page 1." in failure.message


def test_a_page_that_hangs_its_worker_is_given_up(fleet, monkeypatch):
    job = fleet.submit(scan(1, 1, {1: reader.HANG}))
    fleet.run(Pool.PREPARE)
    with monkeypatch.context() as patch, fleet:
        patch.setenv("VERIFIELD_PAGE_TIMEOUT", "0.4")
        patch.setenv("VERIFIELD_WORK_ATTEMPTS", "1")
        patch.setenv("CELERY_BROKER_URL", "memory://")  # another program's, to be ignored
        fleet.start("ocr", "worker", "ocr", "--concurrency", 1)
        until(lambda: fleet.fleet.wake() or fleet.client.status(job).pages_done)
    assert fleet.finish(job).error.code == "timed_out"


def test_a_bug_never_quotes_the_document(fleet):
    failure = fleet.finish(fleet.submit(scan(1, 2, {2: reader.BUG}))).error
    assert failure.code == "internal_error" and "page 2" in failure.message and reader.TEXT not in failure.message


def test_a_job_whose_assembly_always_fails_still_ends(fleet, monkeypatch):
    monkeypatch.setattr("verifield.assemble.stage.assemble_job", lambda *_: 1 / 0)
    job = fleet.submit(scan(1), reference="mine")
    result = fleet.finish(job)
    assert (result.error.code, result.reference, fleet.redis.zcard("verifield:jobs")) == ("internal_error", "mine", 0)


def test_an_outage_uses_up_no_attempts(fleet, model):
    model.script(*[FAILURES["down_503"]] * 10)
    job = fleet.submit(scan(1))
    for _ in range(11):
        fleet.skip_delays()
        fleet.run()
    assert not fleet.client.result(job).provenance.unanswered


def test_past_the_deadline_a_job_needs_review_and_retry_asks_only_what_is_missing(fleet, model, tmp_path):
    fleet.configure(outage_deadline=0)
    untouched = fleet.submit(scan(2))
    fleet.run()
    model.script(FAILURES["down_503"])
    job = fleet.submit(scan(1, 2))
    first = fleet.finish(job)
    assert first.status == "needs_review" and [failure.code for failure in first.provenance.unanswered] == [
        "model_down"
    ]

    assert fleet.fleet.retry_all(records.UNANSWERED) == [job]
    second = fleet.finish(job)
    assert not second.provenance.unanswered and second.revision == 2
    assert (second.usage.ocr_pages, second.usage.vision_calls) == (0, 1)
    assert fleet.fleet.retry_all(records.UNANSWERED) == []
    assert fleet.client.job_ids() == [job, untouched]


def test_the_deadline_is_counted_from_the_start_of_the_outage(fleet, model):
    fleet.configure(outage_deadline=0.3)
    model.respond = lambda _: error(503, retry_after=3000)
    assert fleet.finish(fleet.submit(scan(1, 3))).provenance.unanswered
    assert len(model.requests) == 1


def test_billed_failures_are_capped_and_counted(fleet, model):
    model.respond = lambda _: FAILURES["empty"]
    job = fleet.submit(scan(1))
    for _ in range(6):
        fleet.skip_delays()
        fleet.run()
    assert len(model.requests) == 4
    assert fleet.client.result(job).usage.cost_usd == pytest.approx(4 * COST) == gate.spent_today(fleet.redis)


def test_a_429_pauses_every_job(fleet, model):
    model.script(error(429, retry_after=30))
    jobs = [fleet.submit(scan(seed)) for seed in range(3)]
    fleet.run()
    assert len(model.requests) == 1 and gate.paused_for(fleet.redis) > 1
    fleet.skip_delays()
    assert not any(fleet.finish(job).provenance.unanswered for job in jobs)


def test_no_call_starts_once_the_days_cap_is_reached(fleet, model):
    fleet.configure(llm_daily_cap_usd=1.5 * COST, outage_deadline=0)
    result = fleet.finish(fleet.submit(scan(1, 4)))
    assert len(model.requests) == 2 and result.provenance.unanswered[0].code == "spending_cap"


def test_a_killed_workers_place_in_the_gate_comes_free_with_its_lease(fleet):
    fleet.configure(llm_concurrency=1)
    fleet.submit(scan(1, 2))
    fleet.run(*BEFORE_ASKING)
    dead, alive = (gate.RedisGate(fleet.redis, fleet.fleet.settings, token) for token in "ab")
    assert all(fleet.ledger.claim(Pool.VERIFY, token) for token in "ab")
    (place := dead.enter(5)).__enter__()
    with pytest.raises(Outage, match="limits"), alive.enter(0.4):
        pass
    fleet.ledger.abandon("a", "crashed")
    with alive.enter(5):
        assert fleet.redis.smembers("verifield:gate:calls") == {"b"}
    place.__exit__(None, None, None)


def test_an_answer_is_held_while_the_store_is_away(fleet, model, monkeypatch):
    job = fleet.submit(scan(1))
    fleet.run(*BEFORE_ASKING)
    create, outages = fleet.store.create, [Outage("store_unreachable", "")]

    def flaky(key, content):
        if outages:
            raise outages.pop()
        return create(key, content)

    monkeypatch.setattr(fleet.store, "create", flaky)
    assert fleet.finish(job).usage.vision_calls == len(model.requests) == 1 and not outages


def test_work_is_rebuilt_after_redis_loses_everything(fleet, tmp_path):
    job = fleet.submit(scan(1, 2))
    fleet.run(*BEFORE_ASKING)
    fleet.redis.flushall()
    assert fleet.fleet.rebuild() == 1
    assert len(fleet.finish(job).pages) == sum(pages_read(tmp_path).values()) == 2
    assert fleet.fleet.rebuild() == 0


@pytest.mark.parametrize("writes", range(1, 4))
def test_a_crash_while_submitting_leaves_a_job_that_ends(fleet, monkeypatch, writes):
    put, allowed = fleet.store.put, iter(range(1 + writes))
    with monkeypatch.context() as patch, pytest.raises(StopIteration):
        patch.setattr(fleet.store, "put", lambda *arguments: (next(allowed), put(*arguments)))
        patch.setattr(fleet.ledger, "admit", lambda _: next(allowed))
        fleet.submit(scan(1))
    assert fleet.fleet.rebuild() == 1
    assert fleet.finish(*fleet.client.job_ids()).pages


def test_a_crash_while_ending_still_announces_it(fleet, monkeypatch):
    job = fleet.submit(scan(1))
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(records, "post", lambda *_: 1 / 0)
        fleet.run()
    fleet.redis.flushall()
    fleet.fleet.rebuild()
    Announcer(fleet.fleet).to_stream()
    assert [event.job_id for _, event in fleet.client.events()] == [job] and not records.queued_tickets(fleet.store)


def test_cancelling_stops_the_work_even_if_redis_missed_it(fleet, tmp_path):
    told, missed = fleet.submit(scan(1, 2)), fleet.submit(scan(2, 2))
    fleet.run(Pool.PREPARE)
    assert fleet.fleet.cancel(told).status == "cancelled"
    records.end(fleet.store, manifest := records.manifest_of(fleet.store, missed), None)
    fleet.store.delete(keys.QUEUE + manifest.ticket)
    fleet.fleet.rebuild()
    fleet.run()
    assert not pages_read(tmp_path)
    with pytest.raises(VerifieldError, match="cancelled"):
        fleet.client.wait(told)
    assert fleet.fleet.retry(told) and not fleet.fleet.retry(told)
    assert fleet.finish(told).pages and fleet.fleet.cancel(told).status != "cancelled"


def test_a_new_revision_is_announced_like_any_ending(fleet):
    job = fleet.submit(scan(1), reference="mine")
    reviewed = fleet.finish(job).model_copy(update={"status": DocumentStatus.REJECTED})
    stored = records.manifest_of(fleet.store, job).job
    key = results.save_result(fleet.store, stored, reviewed)
    fleet.fleet.announce_revision(job, results.delivered(fleet.store, stored, key, Usage()))
    Announcer(fleet.fleet).to_stream()
    events = sorted((event.revision, event.event_id, event.reference) for _, event in fleet.client.events())
    assert events == [(1, f"{job}.1", "mine"), (2, f"{job}.2", "mine")]
    assert fleet.client.result(job).status == "rejected" and fleet.client.job_ids() == [job]


def test_status_shows_each_job_once_as_it_stands(fleet):
    def shown():
        state = overview(fleet.fleet)
        return {status: count for status, count in state.ended_jobs.items() if count}, len(state.failures)

    result = fleet.finish(job := fleet.submit(b"no document"))
    lines = "\n".join(report.fleet_lines(overview(fleet.fleet)))
    assert f"{job}  {result.source.name}  unsupported_format" in lines and "Start `verifield worker ocr`" in lines
    fleet.fleet.retry(job)
    assert shown() == ({}, 0)
    fleet.finish(job)
    assert shown() == ({"failed": 1}, 1)
    fleet.fleet.purge(job)
    assert shown() == ({}, 0)


def test_redis_keeps_nothing_of_finished_jobs(fleet):
    def held():
        fleet.redis.delete(*Pool, "verifield:gate:pace")
        return {key: fleet.redis.memory_usage(key) for key in fleet.redis.scan_iter() if key != "verifield:counters"}

    fleet.finish(fleet.submit(scan(0)))
    before = held()
    for seed in range(1, 8):
        fleet.finish(fleet.submit(scan(seed)))
    assert held().keys() == before.keys() and sum(held().values()) <= sum(before.values()) + 100


def test_a_client_of_another_store_is_refused(fleet):
    Members(fleet.redis, "s3://elsewhere/").report("ocr")
    with pytest.raises(SetupError, match="s3://elsewhere/"):
        fleet.submit(scan(1))


@pytest.mark.parametrize("job_id", ["", "../../x", "0" * 32])
def test_an_unknown_job_is_a_clear_error(fleet, job_id):
    with pytest.raises(UsageError, match="no job"):
        fleet.client.status(job_id)
