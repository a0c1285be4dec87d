"""What can be done to a job. The store is written first and decides; Redis is told if it can be, or else catches up."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cached_property
from typing import Any

from celery import Celery

from verifield.model.errors import UsageError, VerifieldError
from verifield.model.result import Result
from verifield.review import changes
from verifield.review.index import INDEX_FILE, Index
from verifield.settings import Settings
from verifield.store import keys, open_store
from verifield.store.uses import delete_content
from workers import broker, home, logs, metrics, records
from workers.ledger import Ledger
from workers.members import Members
from workers.messages import Event, JobStatus, Manifest

NUDGE = f"{broker.PREFIX}nudge"
"""Tells the sweeper that the outbox holds something."""

log = logs.get_logger()


class Fleet:
    """Connects on first use, so make one in each process. It is safe to share between threads."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.store = open_store(settings)

    @cached_property
    def redis(self) -> Any:
        return broker.connect(home.redis_url(self.settings))

    @cached_property
    def ledger(self) -> Ledger:
        return Ledger(self.redis, self.settings.lease_seconds)

    @cached_property
    def members(self) -> Members:
        return Members(self.redis, self.store.uri(""))

    @cached_property
    def celery(self) -> Celery:
        return broker.celery_app(home.redis_url(self.settings))

    def wake(self) -> None:
        """Gives each pool a message for each piece of work that is ready."""
        for pool, missing in self.ledger.shortfall().items():
            with broker.explained():
                for _ in range(missing):
                    self.celery.send_task(pool.task, queue=pool.value, ignore_result=True)

    def submit(self, manifest: Manifest) -> None:
        """The source must be in the store. Once this returns, the job will end."""
        records.accept(self.store, manifest)
        self._admit(manifest)

    def end(self, manifest: Manifest, result: Result | None) -> Event:
        event = records.end(self.store, manifest, result)
        self._close(manifest)
        if event.status == (result.status if result else "cancelled"):
            with _if_redis_is_up():
                metrics.count_ending(self.redis, event, result)
        log.info("job_ended", job=event.job_id, status=event.status, code=event.error and event.error.code)
        return event

    def rebuild(self) -> int:
        """Makes the ledger agree with the store, and counts the runs that it lacked."""
        known, queued = self.ledger.tickets(), records.queued_tickets(self.store)
        for ended in set(known).difference(queued):
            self.ledger.close(ended)
        missing, rebuilt = self.ledger.missing(queued), 0
        for manifest in filter(None, (self.store.find(keys.QUEUE + ticket, Manifest) for ticket in missing)):
            if ending := records.ending_of(self.store, manifest):
                records.post(self.store, ending)
                self._close(manifest)
                continue
            stored = records.find_manifest(self.store, manifest.job.id)
            if stored is None or stored.run < manifest.run:
                records.accept(self.store, manifest)
            self.ledger.admit(manifest)
            rebuilt += 1
        return rebuilt

    def status(self, job_id: str) -> JobStatus:
        manifest = records.manifest_of(self.store, job_id)
        job, done, pages = manifest.job, 0, 0
        if ending := records.ending_of(self.store, manifest):
            done = pages = ending.pages
        else:
            with _if_redis_is_up():
                done, pages = self.ledger.progress(manifest.ticket)
        return JobStatus(
            job_id=job.id,
            document_id=job.document_id,
            name=job.name,
            reference=job.reference,
            priority=manifest.priority,
            submitted_at=manifest.submitted_at,
            status=ending.status if ending else "running" if pages else "queued",
            pages=pages,
            pages_done=done,
            ending=ending,
        )

    def cancel(self, job_id: str) -> Event:
        """Returns the job's ending, which is an earlier one if it came too late."""
        manifest = records.manifest_of(self.store, job_id)
        return records.ending_of(self.store, manifest) or self.end(manifest, None)

    def retry(self, job_id: str) -> bool:
        """Runs an ended job again under the same id, paying only for what is missing. False if it hasn't ended."""
        manifest = records.manifest_of(self.store, job_id)
        if ending := records.ending_of(self.store, manifest):
            self._admit(self._reopen(manifest, ending))
        return ending is not None

    def ended_as(self, *states: str) -> Iterator[str]:
        """The ids of the jobs whose `records.Ended.state` is among these, the earliest first."""
        chosen = dict.fromkeys(job.job_id for job in records.ended_jobs(self.store) if job.state in states)
        return (job_id for job_id in chosen if records.find_manifest(self.store, job_id))

    def retry_all(self, *states: str) -> list[str]:
        return list(filter(self.retry, self.ended_as(*states)))

    def announce_revision(self, job_id: str, result: Result) -> Event:
        """Makes a newer result, stamped by `results.delivered`, the job's own, and announces it like any ending."""
        manifest = records.manifest_of(self.store, job_id)
        if (ending := records.ending_of(self.store, manifest)) is None:
            raise UsageError("job_running", "The job is running again. Wait until it has ended.")
        return self.end(self._reopen(manifest, ending), result)

    def purge(self, job_id: str) -> None:
        """Cancels the job if need be, and removes it with whatever no other job needs."""
        ending = self.cancel(job_id)
        manifest = records.manifest_of(self.store, job_id)
        self.store.delete(keys.QUEUE + manifest.ticket)
        records.delete_job(self.store, manifest)
        self._withdraw(ending)
        self._unlist(manifest.job.document_id)
        log.info("job_purged", job=job_id)

    def purge_document(self, document_id: str) -> None:
        """Removes a file with all its jobs, pages and results, however it came in."""
        if len(document_id) != 64 or document_id.strip("0123456789abcdef"):
            raise UsageError("no_such_document", "A document's id is the SHA-256 of its file, in 64 hex digits.")
        for job_id in records.jobs_of(self.store, document_id):
            if records.find_manifest(self.store, job_id):
                self.purge(job_id)
        delete_content(self.store, document_id)
        self._unlist(document_id)

    def _unlist(self, document_id: str) -> None:
        """Its text leaves this machine's index even if no server runs. The journal restores what other jobs keep."""
        if (folder := home.home(self.settings)).exists(INDEX_FILE):
            with closing(Index(folder.root)) as index:
                index.replace({document_id: []})
        changes.note(self.store, document_id)

    def _reopen(self, manifest: Manifest, ending: Event) -> Manifest:
        following = records.reopen(self.store, manifest, ending)
        self._withdraw(ending)
        return following

    def _withdraw(self, ending: Event) -> None:
        with _if_redis_is_up():
            metrics.withdraw_ending(self.redis, ending)

    def _admit(self, manifest: Manifest) -> None:
        log.info("job_accepted", job=manifest.job.id, document=manifest.job.document_id, run=manifest.run)
        with _if_redis_is_up():
            self.ledger.admit(manifest)
            self.wake()

    def _close(self, manifest: Manifest) -> None:
        self.store.delete(keys.QUEUE + manifest.ticket)
        with _if_redis_is_up():
            self.ledger.close(manifest.ticket)
            self.redis.lpush(NUDGE, 1)
            self.redis.ltrim(NUDGE, 0, 0)


@contextmanager
def _if_redis_is_up() -> Iterator[None]:
    try:
        yield
    except VerifieldError as error:
        if error.code != "no_fleet":
            log.warning("redis_not_told", code=error.code)
