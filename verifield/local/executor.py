"""Runs single pieces of work: in a child process where it computes, on a thread where it only waits."""

import atexit
import threading
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor

from verifield import stages
from verifield.local.sandbox import Crashed, Sandbox
from verifield.model.errors import BadInput, SetupError, VerifieldError
from verifield.model.job import Job, Outcome, Stage, Work
from verifield.settings import Settings

MOST_THREADS_A_PAGE = 4
FATAL_PAGES = 3
"""A file that crashes or hangs this often is given up, so that it can't hold the run for hours."""
READ_PATIENCE = 5
"""Times `page_timeout`: the first reading may have to fetch the models."""
LONG_ASSEMBLY = 200
"""After this many pieces of work, assembly gets a new process, which holds no models and leaves no heap behind."""

# Kept between runs, so that a program that extracts one file at a time loads the models once.
_idle_sandboxes: list[Sandbox] = []
_child_services: stages.Services | None = None


class Executor:
    def __init__(self, services: stages.Services) -> None:
        self._services, self._settings = services, services.settings
        remote_slots = 0 if self._settings.ocr_engine == "native" else services.reader.remote_slots
        self._threads = {Stage.ASK: self._settings.llm_concurrency} | (
            {Stage.READ: remote_slots} if remote_slots else {}
        )
        self._pools = {lane: ThreadPoolExecutor(self.width(lane)) for lane in (None, *self._threads)}
        self._busy: set[Sandbox] = set()
        self._closed = threading.Event()
        self._unfit: dict[Stage, SetupError] = {}
        self._fatal_pages: Counter[str] = Counter()

    def lane(self, stage: Stage) -> Stage | None:
        """None for the stages that share the child processes."""
        return stage if stage in self._threads else None

    def width(self, lane: Stage | None) -> int:
        return self._settings.processes if lane is None else self._threads[lane]

    def submit(self, work: Work, job: Job, so_far: Sequence[Outcome], pages_in_run: int) -> Future[Outcome]:
        """A run of few pages gives each page several cores."""
        threads = min(MOST_THREADS_A_PAGE, max(1, self._settings.processes // pages_in_run))
        return self._pools[self.lane(work.stage)].submit(self._outcome, work, job, so_far, threads)

    def finish(self) -> None:
        """Drops the work that hasn't begun, and waits for the rest, so that nothing is written afterwards."""
        for wait in (False, True):
            for pool in self._pools.values():
                pool.shutdown(wait, cancel_futures=True)

    def close(self) -> None:
        self._closed.set()
        for pool in self._pools.values():
            pool.shutdown(wait=False, cancel_futures=True)
        for sandbox in list(self._busy):
            sandbox.close()

    def _outcome(self, work: Work, job: Job, so_far: Sequence[Outcome], threads: int) -> Outcome:
        if work.stage in self._unfit:
            return stages.given_up(work, SetupError(*self._unfit[work.stage].args))
        if work.page and self._fatal_pages[job.id] >= FATAL_PAGES:
            return stages.given_up(work, BadInput("skipped", "Too many pages before it crashed or hung."))
        try:
            if self.lane(work.stage):
                return stages.perform(work, job, self._services)
            try:
                return self._in_child(work, job, so_far, threads)
            except Crashed:  # it may have been killed for another's memory
                return self._in_child(work, job, so_far, threads)
        except VerifieldError as error:
            if isinstance(error, SetupError) and work.stage in (Stage.READ, Stage.ASK):
                self._unfit[work.stage] = error
            self._fatal_pages[job.id] += error.code in ("crashed", "timed_out")
            return stages.given_up(work, error)
        except Exception as error:
            return stages.given_up(work, VerifieldError.unexpected(error))

    def _in_child(self, work: Work, job: Job, so_far: Sequence[Outcome], threads: int) -> Outcome:
        if self._closed.is_set():
            raise VerifieldError("cancelled", "The run was stopped.")
        try:
            sandbox = _idle_sandboxes.pop()
        except IndexError:
            sandbox = Sandbox()
        limit = self._settings.page_timeout
        timeout = {Stage.READ: READ_PATIENCE * limit, Stage.ASSEMBLE: limit + len(so_far)}.get(work.stage, limit)
        if is_long := len(so_far) > LONG_ASSEMBLY:
            sandbox.close()
        self._busy.add(sandbox)
        try:
            return sandbox.run(_perform, work, job, self._settings, so_far, threads, timeout=timeout)
        finally:
            if is_long:
                sandbox.close()
            self._busy.discard(sandbox)
            _idle_sandboxes.append(sandbox)


@atexit.register
def release_processes() -> None:
    """Ends the idle child processes, which frees their models' memory."""
    while _idle_sandboxes:
        _idle_sandboxes.pop().close()


def _perform(work: Work, job: Job, settings: Settings, so_far: Sequence[Outcome], threads: int) -> Outcome:
    """Runs in the child, which keeps its models for as long as the settings stay the same."""
    global _child_services
    kept = _child_services
    if kept is None or kept.settings != settings or (work.stage is Stage.READ and kept.threads != threads):
        _child_services = kept = stages.Services(settings, threads)
    return stages.perform(work, job, kept, so_far)
