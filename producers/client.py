"""The fleet from Python."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, get_args

from verifield import results
from verifield.intake import display_name, store_source
from verifield.model.errors import Outage, SetupError, UsageError, VerifieldError
from verifield.model.job import DocumentType, Job, Options
from verifield.model.result import Result
from verifield.options import Schema, make_options
from verifield.settings import Settings
from verifield.store import keys
from verifield.store.address import S3Address, is_s3
from workers import records
from workers.announcer import EVENTS
from workers.fleet import Fleet
from workers.messages import Event, JobStatus, Manifest, Priority

MAX_REFERENCE = 1024
STORE_CHECK_SECONDS = 30
"""How often a waiting client asks the store about jobs that the ledger still lists."""


class Client:
    """Keywords are settings, such as `store` or `redis_url`. Safe to share between threads.

    `fleet` has the operator's actions: `cancel`, `retry`, `purge` and the like.
    """

    def __init__(self, config: Path | str | None = None, **settings: Any) -> None:
        self.fleet = Fleet(Settings.load(config, **settings))
        self._connected = False

    def connect(self, patience: float = 0) -> None:
        """Raises unless Redis answers and serves this store. After that, submitting needs only the store."""
        until = time.monotonic() + patience
        while not self._connected:
            try:
                self.fleet.members.count()
                self._connected = True
            except (Outage, SetupError) as error:
                if error.code not in ("no_fleet", "redis_unreachable") or time.monotonic() >= until:
                    raise
                self.fleet = Fleet(self.fleet.settings)  # a fleet that is just starting may have a new address
                time.sleep(0.2)

    def submit(
        self,
        path: Path | str,
        *,
        type: DocumentType = "auto",
        schema: Schema | None = None,
        locale: str | None = None,
        password_secret: str | None = None,
        reference: str | None = None,
        priority: Priority = "normal",
    ) -> str:
        """Sends a file or s3://bucket/key, and returns the job's id once the job can no longer be lost."""
        source = S3Address.parse(str(path)) if is_s3(path) else Path(path)
        options = make_options(type, schema, locale, password_secret)
        return self.submit_file(source, options, reference=reference, priority=priority)

    def submit_file(
        self,
        file: Path | S3Address,
        options: Options,
        *,
        reference: str | None = None,
        priority: Priority = "normal",
        name: str | None = None,
        source_uri: str | None = None,
        job_id: str | None = None,
    ) -> str:
        """A `job_id` of 32 hex digits makes this safe to repeat: a job that exists is left as it is."""
        if priority not in get_args(Priority):
            raise UsageError("bad_option", f"The priority must be one of {', '.join(get_args(Priority))}.")
        if reference and len(reference) > MAX_REFERENCE:
            raise UsageError("bad_option", f"A reference can have at most {MAX_REFERENCE:,} characters.")
        self.connect()
        if job_id and records.find_manifest(self.fleet.store, job_id):
            return job_id
        document_id = store_source(self.fleet.store, file, self.fleet.settings)
        job = Job(document_id=document_id, name=name or display_name(file), options=options, reference=reference)
        job.id = job_id or job.id
        source_uri = str(file) if isinstance(file, S3Address) else source_uri
        self.fleet.submit(Manifest(job=job, priority=priority, source_uri=source_uri))
        if not self.fleet.store.exists(keys.source(document_id)):  # the same file's last job was purged just now
            store_source(self.fleet.store, file, self.fleet.settings)
        return job.id

    def status(self, job_id: str) -> JobStatus:
        return self.fleet.status(job_id)

    def result(self, job_id: str) -> Result | None:
        """None while the job is open. Raises if it was cancelled."""
        key = self.result_key(job_id)
        return results.load(self.fleet.store, key) if key else None

    def result_key(self, job_id: str) -> str | None:
        """Where the store keeps what `result` gives."""
        store = self.fleet.store
        manifest = records.manifest_of(store, job_id)
        if (ending := records.ending_of(store, manifest)) is None:
            return None
        if ending.status == "cancelled":
            raise VerifieldError("cancelled", "The job was cancelled. `verifield retry` runs it again.")
        return keys.job_result(job_id, manifest.run)

    def wait(self, job_id: str, timeout: float | None = None) -> Result:
        list(self.as_completed([job_id], timeout))
        return self.result(job_id) or self.wait(job_id, timeout)

    def as_completed(
        self, job_ids: Iterable[str], timeout: float | None = None, on_poll: Callable[[list[str]], None] | None = None
    ) -> Iterator[str]:
        """Each id as its job ends, through any outage. `on_poll` is told the tickets that are still open."""
        store, started = self.fleet.store, time.monotonic()
        open_ = {(manifest := records.manifest_of(store, id_)).ticket: manifest for id_ in job_ids}
        checked = started
        while open_:
            ended = []
            with suppress(Outage):
                likely = self.fleet.ledger.missing(list(open_))
                if time.monotonic() - checked > STORE_CHECK_SECONDS:
                    likely, checked = list(open_), time.monotonic()
                ended = [ticket for ticket in likely if self._is_over(open_[ticket])]
                if on_poll:
                    on_poll(list(open_))
            yield from (open_.pop(ticket).job.id for ticket in ended)
            waited = time.monotonic() - started
            if open_ and timeout is not None and waited > timeout:
                raise TimeoutError(f"Still open after {timeout:g} s: {len(open_)} of the jobs. They carry on.")
            time.sleep(min(0.25, 0.01 + waited / 50) if open_ else 0)

    def job_ids(self) -> list[str]:
        """The open jobs, and then those that have ended, the latest first."""
        queued = records.queued_job_ids(self.fleet.store)
        ended = [job.job_id for job in records.ended_jobs(self.fleet.store)]
        return list(dict.fromkeys(queued + ended[::-1]))

    def events(self, after: str = "0", wait: float = 0) -> list[tuple[str, Event]]:
        """Endings with their places in the stream. Pass the last place as `after` to get those that follow."""
        streams = self.fleet.redis.xread({EVENTS: after}, block=int(min(wait, 5) * 1000) or None)
        return [(at, Event.model_validate_json(entry["event"])) for _, found in streams for at, entry in found]

    def _is_over(self, manifest: Manifest) -> bool:
        store, job_id = self.fleet.store, manifest.job.id
        return store.exists(keys.ending(job_id, manifest.run)) or not store.exists(keys.manifest(job_id))
