"""One task's life: claim a piece of work, perform it, and record how it went."""

import copy
import random
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

import structlog
from tenacity import Retrying, retry_if_exception_type, stop_after_delay, wait_fixed

from verifield import results, stages
from verifield.llm.errors import usage_of
from verifield.local.executor import FATAL_PAGES
from verifield.local.runner import unstored_failure
from verifield.model.errors import BadInput, Outage, VerifieldError
from verifield.model.job import Outcome, Stage, Usage
from verifield.store import keys
from verifield.store.uses import DocumentStore, delete_content
from workers import metrics, records
from workers.fleet import Fleet
from workers.gate import TURN_MISSED, RedisGate
from workers.ledger import Claim
from workers.pools import HOLD_SECONDS, Pool

MOST_DELAY = 60.0
_MAYBE_BILLED = ("modal_timed_out", "model_empty_reply", "model_timeout", "modal_crashed")
_REMEDY = "Print the file to a new PDF, or scan it again"
_FAULTS = {
    "crashed": f"It kept crashing its worker, or using up its memory. {_REMEDY}.",
    "timed_out": f"It kept taking too long. {_REMEDY}, or raise page_timeout.",
}

log = structlog.get_logger()


class WorkFailed(Exception):
    """Shows a failure in Flower, by ids and a code."""


class _PatientStore(DocumentStore):
    """Holds on to a reading or an answer while the store is away, rather than paying for it again."""

    def put(self, key: str, content: bytes | Path) -> None:
        _through_outage(partial(super().put, key, content), HOLD_SECONDS)

    def create(self, key: str, content: bytes | Path) -> bool:
        return _through_outage(partial(super().create, key, content), HOLD_SECONDS)


class Execution:
    def __init__(self, fleet: Fleet) -> None:
        self._fleet, self._settings = fleet, fleet.settings
        self._services = stages.Services(fleet.settings)
        self._opening = threading.Lock()

    def run_next(self, pool: Pool, token: str) -> str:
        """Returns what was done, in ids."""
        if (claim := self._fleet.ledger.claim(pool, token)) is None:
            return "nothing to do"
        work, started = claim.work, time.monotonic()
        about = {"job": claim.manifest.job.id, "stage": work.stage.value, "page": work.page or None}
        with structlog.contextvars.bound_contextvars(**about, attempt=claim.attempt):
            try:
                outcome = self._outcome(claim)
                self._record(claim, outcome)
                verdict = "failed" if outcome.failure else "cached" if outcome.cached else "done"
                code, usage = outcome.failure and outcome.failure.code, outcome.usage
            except VerifieldError as error:
                verdict, code, usage = "deferred", error.code, usage_of(error)
                self._defer(claim, error)
            seconds = time.monotonic() - started
            (log.warning if code else log.info)(f"work_{verdict}", seconds=round(seconds, 3), code=code)
        with suppress(Outage):
            self._fleet.wake()
            metrics.count_work(self._fleet.redis, work.stage, verdict, seconds, usage)
        summary = " ".join(f"{name}={value}" for name, value in (about | {verdict: code or "yes"}).items() if value)
        if verdict == "failed":
            raise WorkFailed(summary)
        return summary

    def _outcome(self, claim: Claim) -> Outcome:
        """Raises only what is worth waiting out."""
        work = claim.work
        if claim.attempt > self._settings.work_attempts:
            return stages.given_up(work, BadInput(claim.fault, _FAULTS.get(claim.fault, _FAULTS["crashed"])))
        if work.page and claim.fatal_pages >= FATAL_PAGES:
            return stages.given_up(work, BadInput("skipped", "Too many pages before it crashed or hung."))
        try:
            so_far = self._fleet.ledger.outcomes(claim.manifest.ticket) if work.stage is Stage.ASSEMBLE else []
            return stages.perform(work, claim.manifest.job, self._services_for(claim), so_far)
        except VerifieldError as error:
            if self._is_worth_waiting(claim, error):
                raise
            log.warning("work_given_up", code=error.code, detail=error.message)
            return stages.given_up(work, error)
        except Exception as error:
            fault = VerifieldError.unexpected(error)
            log.error("work_given_up", code=fault.code, detail=fault.message)
            return stages.given_up(work, fault)

    def _services_for(self, claim: Claim) -> stages.Services:
        store, work = self._fleet.store, claim.work
        if work.stage is Stage.READ:
            with self._opening:
                _ = self._services.reader  # on the original, so that all tasks share one
        services = copy.copy(self._services)
        paid_for = work.stage in (Stage.READ, Stage.ASK)
        services.store = _PatientStore(store, claim.manifest.job.document_id) if paid_for else store
        services.gate = gate = RedisGate(self._fleet.redis, self._settings, claim.token)
        if work.stage is Stage.ASK:
            try:
                gate.refuse_while_shut()  # before a picture is made for nothing
            except Outage:
                if not store.exists(keys.answer(work.subject)):
                    raise
        return services

    def _is_worth_waiting(self, claim: Claim, error: VerifieldError) -> bool:
        if _is_ours(error):
            return True
        out_of_attempts = _is_costly(error) and claim.attempt >= self._settings.work_attempts
        return isinstance(error, Outage) and not out_of_attempts and claim.stalled_for < self._settings.outage_deadline

    def _defer(self, claim: Claim, error: VerifieldError) -> None:
        delay = getattr(error, "retry_after", None)
        if delay is None:
            delay = min(MOST_DELAY, 1 + claim.stalled_for / 4) * random.uniform(1, 1.25)
        stalled, spent = not _is_ours(error), usage_of(error)
        if stalled:
            delay = min(delay, self._settings.outage_deadline - claim.stalled_for)
        fault, bill = error.code if _is_costly(error) else "", None if spent == Usage() else spent
        self._patiently(lambda: self._fleet.ledger.put_back(claim, delay, fault=fault, stalled=stalled, spent=bill))

    def _record(self, claim: Claim, outcome: Outcome) -> None:
        ledger, manifest, job = self._fleet.ledger, claim.manifest, claim.manifest.job
        may_end = outcome.result_key or (outcome.failure and claim.work.stage is Stage.ASSEMBLE)
        so_far = self._patiently(lambda: ledger.outcomes(manifest.ticket)) if may_end else []
        failed_before = any(earlier.failure and earlier.work.stage is Stage.ASSEMBLE for earlier in so_far)
        if not outcome.result_key and not failed_before:
            if not self._patiently(lambda: ledger.finish(claim, outcome)):
                self._tidy_if_purged(claim)
            return
        if not self._tidy_if_purged(claim):
            if outcome.result_key:
                usage = results.total_usage([*so_far, outcome])
                result = results.delivered(self._fleet.store, job, outcome.result_key, usage)
            else:
                assert outcome.failure is not None
                result = unstored_failure(job.document_id, job.name, outcome.failure)
                result.job_id, result.reference = job.id, job.reference
            self._fleet.end(manifest, result)
        self._patiently(lambda: ledger.close(manifest.ticket))
        self._patiently(lambda: ledger.abandon(claim.token, ""))

    def _tidy_if_purged(self, claim: Claim) -> bool:
        """Work that was running when its job was purged may have stored some of the document again."""
        store, job = self._fleet.store, claim.manifest.job
        if store.exists(keys.manifest(job.id)) or store.exists(keys.QUEUE + claim.manifest.ticket):
            return False
        if not records.jobs_of(store, job.document_id):
            delete_content(store, job.document_id)
        return True

    def _patiently[T](self, action: Callable[[], T]) -> T:
        """Sits out a restart of Redis. Past that the lease runs out, and the next try finds the output stored."""
        return _through_outage(action, self._settings.lease_seconds)


def _through_outage[T](action: Callable[[], T], seconds: float) -> T:
    stop = stop_after_delay(seconds)
    return Retrying(retry=retry_if_exception_type(Outage), wait=wait_fixed(0.5), stop=stop, reraise=True)(action)


def _is_ours(error: VerifieldError) -> bool:
    """No document can end well without the store or Redis, so these are waited out however long they last."""
    return error.code.startswith(("store_", "redis_")) or error.code == TURN_MISSED


def _is_costly(error: VerifieldError) -> bool:
    return error.code in _MAYBE_BILLED or usage_of(error).cost_usd > 0
