"""Takes jobs through the pipeline, keeping every core busy and finishing the earliest job first."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from itertools import count

from verifield import results, stages
from verifield.local.executor import Executor
from verifield.model.job import Failure, Job, Outcome, Stage, Work
from verifield.model.result import DocumentStatus, Result, Source
from verifield.pipeline import Next, next_work

Submission = Callable[[], Job | Result]
"""Puts a file in the store when its turn comes. It gives a failed result for one that can't be."""
Progress = Callable[[int, int], None]
"""Told the pages done, and the pages known so far."""

AHEAD = 2
"""Work handed to each lane for every one it can run, so that none waits while a result is being written."""


class Stop(Exception):
    """Raised by a `Progress` to end the run early, once the work in flight is stored."""


@dataclass
class _Run:
    index: int
    job: Job
    outcomes: list[Outcome] = field(default_factory=list)
    outstanding: int = 0


def run_jobs(
    submissions: Sequence[Submission],
    services: stages.Services,
    progress: Progress | None = None,
    doubts_only: bool = False,
) -> Iterator[tuple[int, Result]]:
    """Each submission's index and result, as they finish."""
    with closing(Executor(services)) as executor:
        try:
            yield from _Scheduler(submissions, services, executor, progress, doubts_only).results()
        except Stop:
            executor.finish()


class _Scheduler:
    def __init__(
        self,
        submissions: Sequence[Submission],
        services: stages.Services,
        executor: Executor,
        progress: Progress | None,
        doubts_only: bool,
    ) -> None:
        self._services, self._executor, self._progress = services, executor, progress
        self._deliver = partial(results.delivered, services.store, doubts_only=doubts_only)
        self._unstarted = list(enumerate(submissions))[::-1]
        self._ready: dict[Stage | None, list[tuple[int, int, int, _Run, Work]]] = defaultdict(list)
        self._arrivals = count()
        self._running: dict[Future[Outcome], _Run] = {}
        self._in_lane: Counter[Stage | None] = Counter()
        self._twins: dict[str, list[tuple[_Run, Work]]] = {}
        self._pages_done, self._pages = 0, len(submissions)

    def results(self) -> Iterator[tuple[int, Result]]:
        while self._unstarted or self._running:
            if self._unstarted and self._has_room_for_a_job():
                yield from self._start(*self._unstarted.pop())
                continue
            for future in wait(self._running, return_when=FIRST_COMPLETED).done:
                run, outcome = self._running.pop(future), future.result()
                self._in_lane[self._executor.lane(outcome.work.stage)] -= 1
                for twin in self._twins.pop(outcome.work.subject, []):
                    self._queue(*twin)
                yield from self._finish(run, outcome)

    def _has_room_for_a_job(self) -> bool:
        return not any(self._ready.values()) and self._in_lane[None] < AHEAD * self._executor.width(None)

    def _start(self, index: int, submission: Submission) -> Iterator[tuple[int, Result]]:
        job = submission()
        if isinstance(job, Result):
            self._pages_done += 1
            yield index, job
            return
        run, first = _Run(index, job), next_work(None)
        if settled := stages.already_settled(first.now[0], job, self._services):
            yield from self._finish(run, settled)
        else:
            self._follow(run, first)

    def _finish(self, run: _Run, outcome: Outcome) -> Iterator[tuple[int, Result]]:
        work = outcome.work
        cannot_end = work.stage is Stage.ASSEMBLE and any(
            o.failure and o.work.stage is work.stage for o in run.outcomes
        )
        run.outcomes.append(outcome)
        run.outstanding -= 1
        self._count_pages(outcome)
        self._follow(run, Next() if cannot_end else next_work(outcome))
        if outcome.result_key:
            usage = results.total_usage(run.outcomes)
            yield run.index, self._deliver(run.job, outcome.result_key, usage)
        elif cannot_end and outcome.failure:
            yield run.index, unstored_failure(run.job.document_id, run.job.name, outcome.failure)

    def _follow(self, run: _Run, following: Next) -> None:
        works = following.now or ([following.when_idle] if following.when_idle and not run.outstanding else [])
        run.outstanding += len(works)
        for work in works:
            self._queue(run, work)
        self._dispatch()

    def _queue(self, run: _Run, work: Work) -> None:
        lane = self._executor.lane(work.stage)
        heapq.heappush(self._ready[lane], (run.index, work.page, next(self._arrivals), run, work))

    def _dispatch(self) -> None:
        for lane, ready in self._ready.items():
            while ready and self._in_lane[lane] < AHEAD * self._executor.width(lane):
                *_, run, work = heapq.heappop(ready)
                if work.subject in self._twins:  # the same page or question is under way; this one will find it stored
                    self._twins[work.subject].append((run, work))
                    continue
                if work.subject:
                    self._twins[work.subject] = []
                so_far = list(run.outcomes) if work.stage is Stage.ASSEMBLE else []
                self._running[self._executor.submit(work, run.job, so_far, self._pages)] = run
                self._in_lane[lane] += 1

    def _count_pages(self, outcome: Outcome) -> None:
        match outcome.work.stage:
            case Stage.OPEN if outcome.page_count:
                self._pages += outcome.page_count - 1
            case Stage.OPEN | Stage.PREPARE | Stage.READ if not outcome.to_read:
                self._pages_done += 1
        if self._progress:
            self._progress(self._pages_done, self._pages)


def unstored_failure(document_id: str, name: str, failure: Failure) -> Result:
    return Result(document_id=document_id, source=Source(name=name), status=DocumentStatus.FAILED, error=failure)
