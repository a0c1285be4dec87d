"""Has the server's jobs run: by the fleet if there is one, or else here. Either way the store holds them first."""

import fcntl
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from glob import glob
from typing import Any, get_args

import structlog

from producers.client import Client
from verifield.local.runner import Stop, run_jobs
from verifield.model.errors import Outage, SetupError, VerifieldError
from verifield.model.result import Result
from verifield.settings import Settings
from verifield.stages import Services
from verifield.store import keys
from verifield.store.uses import delete_content
from workers import home, records
from workers.fleet import Fleet
from workers.messages import Event, JobStatus, Manifest, Priority

AT_ONCE = 2
"""So that one long document doesn't hold up all others."""
FLEET_PATIENCE = 30
"""Seconds for which a fleet that was there may be restarting."""
LOOK_SECONDS = 1
ACCEPTING_SECONDS = 300
"""The longest that a run may have its mark before the store has the run."""
_OURS, _LOCK = "served/", "serve-lock"

log = structlog.get_logger()


class _Served(Fleet):
    """Marks the runs that it accepts, since a store may also hold those of a fleet that this server can't see."""

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self.wanted = threading.Event()

    def submit(self, manifest: Manifest) -> None:
        self._mark(manifest)
        super().submit(manifest)
        self.wanted.set()

    def retry(self, job_id: str) -> bool:
        self._mark_next_run(job_id)
        is_reopened = super().retry(job_id)
        self.wanted.set()
        return is_reopened

    def announce_revision(self, job_id: str, result: Result) -> Event:
        self._mark_next_run(job_id)  # in case the server dies between opening that run and ending it
        return super().announce_revision(job_id, result)

    def _mark_next_run(self, job_id: str) -> None:
        manifest = records.manifest_of(self.store, job_id)
        self._mark(manifest.model_copy(update={"run": manifest.run + 1}))

    def _mark(self, manifest: Manifest) -> None:
        """The marks' names sort in the order of work."""
        if not self.settings.redis_url:
            name = f"{get_args(Priority).index(manifest.priority)}-{time.time_ns()}-{manifest.ticket}"
            home.home(self.settings).put(_OURS + name, b"")


class _Alone(_Served):
    @property
    def redis(self) -> Any:
        raise SetupError("no_fleet", "No fleet runs for this store.")


class Runner(Client):
    def __init__(self, settings: Settings) -> None:
        self._settings, self._home, self._services = settings, home.home(settings), Services(settings)
        self.fleet: _Served = _Served(settings) if settings.redis_url else _Alone(settings)
        self._wanted, self._fleet_seen = self.fleet.wanted, -float("inf")
        self._running: dict[str, tuple[Manifest, threading.Thread]] = {}
        self._progress: dict[str, tuple[int, int]] = {}
        self._home.create(_LOCK, b"")
        self._lock_file = self._home.local_path(_LOCK).open("rb")
        if settings.redis_url:
            with suppress(Outage):
                self.fleet.members.count()  # refuses a Redis that serves another store
        self._look_for_fleet()

    @property
    def is_local(self) -> bool:
        return isinstance(self.fleet, _Alone)

    def connect(self, patience: float = 0) -> None:
        """A job needs only the store."""

    def status(self, job_id: str) -> JobStatus:
        status = super().status(job_id)
        if status.ending is None and (progress := self._progress.get(job_id)):
            status.status, (status.pages_done, status.pages) = "running", progress
        return status

    def open_job_ids(self) -> list[str]:
        """Those that run here are first."""
        return sorted(records.queued_job_ids(self.fleet.store), key=lambda job_id: job_id not in self._progress)

    def step(self, stop: threading.Event) -> float:
        """Starts what is waiting, if no fleet will."""
        self._wanted.clear()
        self._look_for_fleet()
        self._running = {ticket: run for ticket, run in self._running.items() if run[1].is_alive()}
        for manifest in self._waiting() if len(self._running) < AT_ONCE and self._is_the_only_server() else ():
            if not self.is_local or len(self._running) >= AT_ONCE:
                break
            # The same file twice at once would be read twice.
            if all(other.job.document_id != manifest.job.document_id for other, _ in self._running.values()):
                thread = threading.Thread(target=self._run, args=(manifest, stop), daemon=True)
                self._running[manifest.ticket] = manifest, thread
                thread.start()
        self._wanted.wait(LOOK_SECONDS)
        return 0.005

    def wake(self) -> None:
        self._wanted.set()

    def close(self) -> None:
        self._lock_file.close()

    def _look_for_fleet(self) -> None:
        if self._settings.redis_url:
            return
        for fleet in (self.fleet, _Served(self._settings)):  # it may have a new address
            with suppress(VerifieldError):
                fleet.members.count()
                fleet.wanted, self.fleet, self._fleet_seen = self._wanted, fleet, time.monotonic()
                return
        if not self.is_local and time.monotonic() - self._fleet_seen > FLEET_PATIENCE:
            self.fleet = _Alone(self._settings)
            self.fleet.wanted = self._wanted

    def _is_the_only_server(self) -> bool:
        try:
            fcntl.flock(self._lock_file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        return True

    def _waiting(self) -> Iterator[Manifest]:
        """The marked runs that are open. The marks of those that have ended go on the way."""
        store, folder = self.fleet.store, self._home.root / _OURS
        for mark in sorted(glob("[0-9]*", root_dir=folder)):  # noqa: PTH207 - names alone are several times quicker
            _, made_at, ticket = mark.split("-")
            job_id, run = ticket.split(".")
            if manifest := store.find(keys.QUEUE + ticket, Manifest):
                yield manifest
            elif store.exists(keys.ending(job_id, int(run))) or time.time() - int(made_at) / 1e9 > ACCEPTING_SECONDS:
                (folder / mark).unlink(missing_ok=True)

    def _run(self, manifest: Manifest, stop: threading.Event) -> None:
        store, job = self.fleet.store, manifest.job

        def is_open() -> bool:
            return store.exists(keys.QUEUE + manifest.ticket)

        def on_progress(done: int, pages: int) -> None:
            self._progress[job.id] = done, pages
            if stop.is_set() or not is_open():
                raise Stop

        try:
            stored = records.find_manifest(store, job.id)
            if (stored is None or stored.run < manifest.run) and is_open():  # the server died while it accepted it
                records.accept(store, manifest)
            self._progress[job.id] = 0, 0
            for _, result in run_jobs([lambda: job], self._services, on_progress, doubts_only=True):
                if is_open():
                    self.fleet.end(manifest, result)
            if not store.exists(keys.manifest(job.id)) and not records.jobs_of(store, job.document_id):
                delete_content(store, job.document_id)  # it was deleted while a page was being stored
        except Exception:
            log.error("job_not_run", job=job.id, exc_info=True)
            stop.wait(5)
        finally:
            self._progress.pop(job.id, None)
            self._wanted.set()
