"""Has the server's jobs run: by the fleet if there is one, or else here. Either way the store holds them first."""

import fcntl
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import structlog

from producers.client import Client
from verifield.local.runner import run_jobs
from verifield.model.errors import Outage, SetupError, VerifieldError
from verifield.settings import Settings
from verifield.stages import Services
from verifield.store import keys
from verifield.store.uses import delete_content, note_uses
from workers import home, records
from workers.fleet import Fleet
from workers.messages import JobStatus, Manifest

AT_ONCE = 2
"""So that one long document doesn't hold up all others."""
FLEET_PATIENCE = 30
"""Seconds for which a fleet that was there may be restarting."""
LOOK_SECONDS = 1
_OURS, _LOCK = "served/", "serve-lock"
_PRIORITIES = ("high", "normal", "low")

log = structlog.get_logger()


class _Stopped(Exception):
    pass


class _Served(Fleet):
    """Marks the runs that it accepts, since a store may also hold those of a fleet that this server can't see."""

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self.wanted = threading.Event()

    def submit(self, manifest: Manifest) -> None:
        self._mark(manifest.ticket)
        super().submit(manifest)
        self.wanted.set()

    def retry(self, job_id: str) -> bool:
        self._mark(f"{job_id}.{records.manifest_of(self.store, job_id).run + 1}")
        try:
            return super().retry(job_id)
        finally:
            self.wanted.set()

    def _mark(self, ticket: str) -> None:
        if not self.settings.redis_url:
            home.home(self.settings).put(_OURS + ticket, b"")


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

    def step(self, stop: threading.Event) -> float:
        """Starts what is waiting, if no fleet will."""
        self._wanted.clear()
        self._look_for_fleet()
        self._running = {ticket: run for ticket, run in self._running.items() if run[1].is_alive()}
        for manifest in self._waiting() if self._is_the_only_server() else []:
            # The same file twice at once would be read twice.
            is_twin = any(other.job.document_id == manifest.job.document_id for other, _ in self._running.values())
            if self.is_local and len(self._running) < AT_ONCE and not is_twin:
                thread = threading.Thread(target=self._run, args=(manifest, stop), daemon=True)
                self._running[manifest.ticket] = manifest, thread
                thread.start()
        self._wanted.wait(LOOK_SECONDS)
        return 0.02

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

    def _waiting(self) -> list[Manifest]:
        store, waiting = self.fleet.store, []
        for mark in self._home.keys(_OURS) if len(self._running) < AT_ONCE else []:
            if (ticket := Path(mark).name) in self._running:
                continue
            if manifest := store.find(keys.QUEUE + ticket, Manifest):
                waiting.append(manifest)
            elif time.time() - self._home.local_path(mark).stat().st_mtime > FLEET_PATIENCE:  # not just being accepted
                self._home.delete(mark)
        return sorted(waiting, key=lambda each: (_PRIORITIES.index(each.priority), each.submitted_at))

    def _run(self, manifest: Manifest, stop: threading.Event) -> None:
        store, job = self.fleet.store, manifest.job

        def is_open() -> bool:
            return store.exists(keys.QUEUE + manifest.ticket)

        def on_progress(done: int, pages: int) -> None:
            self._progress[job.id] = done, pages
            if stop.is_set() or not is_open():
                raise _Stopped

        try:
            stored = records.find_manifest(store, job.id)
            if (stored is None or stored.run < manifest.run) and is_open():  # the server died while it accepted it
                records.accept(store, manifest)
            self._progress[job.id] = 0, 0
            with suppress(_Stopped):
                ((_, result),) = run_jobs([lambda: job], self._services, on_progress)
                note_uses(store, result)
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
