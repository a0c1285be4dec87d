"""The fleet's state, and a job's, in lines for a terminal."""

from collections.abc import Iterator
from datetime import timedelta

from workers.messages import Event, JobStatus
from workers.overview import Overview

FAILURES_SHOWN = 5


def fleet_lines(state: Overview) -> Iterator[str]:
    yield f"{'pool':10}{'workers':>8}{'running':>9}{'waiting':>9}{'oldest wait':>13}"
    for pool, queue in state.queues.items():
        wait = _duration(queue.oldest_wait_seconds) if queue.waiting else "-"
        yield f"{pool:10}{queue.workers:>8}{queue.running:>9}{queue.waiting:>9}{wait:>13}"
    yield ""
    oldest = f" (the oldest for {_duration(state.oldest_job_seconds)})" if state.open_jobs else ""
    ended = "".join(f", {count} {status}" for status, count in state.ended_jobs.items() if count)
    yield f"Jobs: {state.open_jobs} open{oldest}{ended}."
    paused = f" Calls are paused for {_duration(state.model_paused_seconds)}." if state.model_paused_seconds else ""
    yield f"Models: ${state.spent_today_usd:.4f} spent today.{paused}"
    for pool in (pool for pool, queue in state.queues.items() if not queue.workers):
        yield f"No {pool} worker runs, so that work waits. Start `verifield worker {pool}`."
    if not state.sweepers:
        yield "No sweeper runs, so nothing is recovered or announced. Start `verifield sweeper`."
    if state.dead_letters:
        yield f"Dead letters: {state.dead_letters}. `verifield status --dead-letters` lists them."
    if state.failures:
        yield "Latest failures (`verifield status --failed` lists all):"
        yield from (f"  {event.job_id}  {event.name}  {_trouble(event)}" for event in state.failures[:FAILURES_SHOWN])


def job_lines(job: JobStatus) -> Iterator[str]:
    pages = f", {job.pages_done} of {job.pages} pages" if job.pages else ""
    yield f"{job.job_id}  {job.name}: {job.status}{pages}"
    if job.ending:
        facts = {"reference": job.reference, "source": job.ending.source_uri, "result": job.ending.result_uri}
        lines = [_trouble(job.ending), *(f"{name}: {fact}" for name, fact in facts.items() if fact)]
        yield from (f"  {line}" for line in lines if line)


def _trouble(event: Event) -> str:
    return " ".join(f"{failure.code}: {failure.message}" for failure in filter(None, [event.error, *event.unanswered]))


def _duration(seconds: float) -> str:
    return str(timedelta(seconds=round(seconds)))
