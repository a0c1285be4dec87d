"""What the routes work with, and the threads that keep it going."""

import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress
from functools import lru_cache, partial
from typing import Annotated, Any

from fastapi import Depends, Request

from producers.http import work
from producers.http.runner import Runner
from verifield import results
from verifield.local.sandbox import Sandbox
from verifield.model.errors import UsageError
from verifield.model.result import Result
from verifield.review.documents import Line
from verifield.review.index import Index
from verifield.review.indexer import Indexer
from verifield.settings import Settings
from verifield.store import keys, open_store
from workers import home, records
from workers.fleet import Fleet
from workers.loops import repeat

LONG_PAGES, LONG_AT_ONCE = 100, 2
IDLE_SECONDS = 10
"""Between looks at the store's journal while nobody asks for a list."""
FRESH_SECONDS = 0.5
"""How stale a list may be, and how long a request waits for a fresher one."""


class Backend:
    def __init__(self, settings: Settings) -> None:
        self.settings, self.store = settings, open_store(settings)
        self.runner, self.index = Runner(settings), Index(home.home(settings).root)
        self.indexer = Indexer(self.store, self.index, self.announce)
        self._stop, self._asked, self._passed = threading.Event(), threading.Event(), threading.Condition()
        self._fresh_at = -float("inf")
        self._announcing, self._risky_work, self._sandbox = threading.Lock(), threading.Lock(), Sandbox()
        self._long_work = threading.Semaphore(LONG_AT_ONCE)
        self._image_keys = lru_cache(maxsize=64)(self._load_image_keys)

        def run_jobs() -> float:
            return self.runner.step(self._stop)

        self._threads = [
            threading.Thread(target=partial(repeat, step, self._stop), daemon=True) for step in (self._index, run_jobs)
        ]

    def start(self) -> None:
        for thread in self._threads:
            thread.start()

    def close(self) -> None:
        """Jobs in hand stay in the store's queue, for the next start."""
        self._stop.set()
        self._asked.set()
        self.runner.wake()
        for thread in self._threads:
            thread.join(5)
        self.runner.close()
        self._sandbox.close()
        self.index.close()

    def freshen(self) -> bool:
        """Has the index catch up. False if it is still at it."""
        since = time.monotonic() - FRESH_SECONDS
        with self._passed:
            if self._fresh_at < since:
                self._asked.set()
            return self._passed.wait_for(lambda: self._fresh_at >= since, FRESH_SECONDS)

    def announce(self, line: Line, result: Result) -> None:
        """Makes a reviewer's revision the ending of each job that has an earlier one. Safe to repeat."""
        store = self.store
        with self._announcing:
            for job_id in records.jobs_of(store, line.document_id):
                manifest = records.find_manifest(store, job_id)
                if manifest is None or manifest.job.options.key != line.options_key:
                    continue
                ending = records.ending_of(store, manifest)
                if ending and not ending.error and ending.revision and ending.revision < result.revision:
                    key = keys.result(line.document_id, line.options_key, result.revision)
                    with suppress(UsageError):  # it was retried or purged just now
                        self.perform(result, work.announce, self._fleet_for(result), manifest.job, key)

    def image(self, result_key: str, page_number: int) -> tuple[str, bytes]:
        for _ in range(2):
            if (key := self._image_keys(result_key).get(page_number)) is None:
                break
            if content := self.store.get(key):
                return key, content
            self._image_keys.cache_clear()  # the file was deleted, and then read again
        raise UsageError("no_such_page", "The result has no picture of that page.")

    def perform[T](self, seen: Result, task: Callable[..., T], *arguments: Any, risky: bool = False) -> T:
        """Calls `task(store, ...)` for the result with that outline.

        A long document gets a process of its own, whose memory goes with it. Risky work could crash the server.
        """
        pages = _pages(seen)
        timeout = self.settings.page_timeout + pages
        in_child: Callable[[], T] = partial(work.with_store, self.settings, task, *arguments)
        if pages > LONG_PAGES:
            with self._long_work, closing(Sandbox()) as sandbox:
                return sandbox.run(in_child, timeout=timeout)
        if risky:
            with self._risky_work:
                return self._sandbox.run(in_child, timeout=timeout)
        return task(self.store, *arguments)

    def delete(self, document_id: str, job_id: str | None = None) -> None:
        """One job, or else the file with all of them."""
        store, fleet = self.store, self.runner.fleet
        job_ids = {job_id} if job_id else set(records.jobs_of(store, document_id))
        if job_id:
            fleet.purge(job_id)
        else:
            fleet.purge_document(document_id)
        if self.runner.is_local:  # no sweeper will take these events, which hold the file's name
            for key in [key for key in store.keys(keys.OUTBOX) if key.removeprefix(keys.OUTBOX)[:32] in job_ids]:
                store.delete(key)
        self.indexer.refresh(document_id)

    def _fleet_for(self, seen: Result) -> Callable[[], Fleet]:
        """A child process makes its own connections."""
        fleet = self.runner.fleet
        return partial(type(fleet), self.settings) if _pages(seen) > LONG_PAGES else lambda: fleet

    def _index(self) -> float:
        self._asked.clear()
        began = time.monotonic()
        self.indexer.catch_up(self._stop)
        with self._passed:
            self._fresh_at = began
            self._passed.notify_all()
        if not self._stop.is_set():
            self._asked.wait(IDLE_SECONDS)
        return 0

    def _load_image_keys(self, result_key: str) -> dict[int, str | None]:
        return {
            page.page_number: page.image_key for page in results.load(self.store, result_key, doubts_only=True).pages
        }


def _pages(result: Result) -> int:
    return len(result.provenance.pages) if result.provenance else 0


async def _backend(request: Request) -> Backend:
    backend: Backend = request.app.state.backend
    return backend


Back = Annotated[Backend, Depends(_backend)]
