"""The Celery tasks, one for each pool, and what a worker's main process does for those that it runs."""

import os
import threading
import time
from contextlib import suppress
from functools import cache
from typing import Any

import structlog
from celery import Celery, Task, signals
from celery.exceptions import TimeLimitExceeded
from celery.worker import state
from celery.worker.request import Request

from verifield.model.errors import Outage, VerifieldError
from verifield.settings import Settings
from workers import logs
from workers.execution import Execution, WorkFailed
from workers.fleet import Fleet
from workers.members import ALIVE_SECONDS
from workers.pools import Pool

log = structlog.get_logger()


def renewal_seconds(settings: Settings) -> float:
    return min(settings.lease_seconds, ALIVE_SECONDS) / 4


def worker_app(settings: Settings) -> Celery:
    main = Fleet(settings)
    starting = threading.Lock()

    @cache
    def execution(pid: int) -> Execution:
        """Connections and models are never shared across a fork."""
        return Execution(Fleet(settings))

    class Watched(Request):
        """A child that dies or hangs gives its work back at once, without waiting for the lease."""

        def on_failure(self, exc_info: Any, send_failed_event: bool = True, return_ok: bool = False) -> None:
            if not return_ok:
                with suppress(VerifieldError):
                    main.ledger.abandon(self.id, "timed_out" if exc_info.type is TimeLimitExceeded else "crashed")
            super().on_failure(exc_info, send_failed_event, return_ok)

    def register(pool: Pool) -> None:
        options = {"time_limit": pool.time_limit(settings), "throws": (WorkFailed,), "Request": Watched}

        @main.celery.task(name=pool.task, bind=True, shared=False, **options)  # type: ignore[call-overload,untyped-decorator]
        def run(task: "Task[[], str]") -> str:
            try:
                with starting:
                    current = execution(os.getpid())
                return current.run_next(pool, str(task.request.id))
            except WorkFailed as failure:
                summary = str(failure)
            except Exception as error:
                known = error if isinstance(error, VerifieldError) else VerifieldError.unexpected(error)
                log.error("task_failed", code=known.code, detail=known.message)
                summary = known.code
            # Outside the handler, so that Celery and Flower never see the original, whose words may quote a document.
            raise WorkFailed(summary)

    for pool in Pool:
        register(pool)
    heartbeat = _Heartbeat(main)
    signals.setup_logging.connect(lambda **_: logs.configure(), weak=False)
    signals.worker_ready.connect(heartbeat.start, weak=False)
    signals.worker_shutdown.connect(heartbeat.stop, weak=False)
    return main.celery


class _Heartbeat:
    """Renews leases from the main process, since a child that renders a page may hold the GIL for minutes."""

    def __init__(self, fleet: Fleet) -> None:
        self._fleet = fleet
        self._stopped = threading.Event()

    def start(self, **_: Any) -> None:
        threading.Thread(target=self._beat, daemon=True).start()

    def stop(self, **_: Any) -> None:
        self._stopped.set()
        with suppress(VerifieldError):
            for pool in self._pools():
                self._fleet.members.leave(pool)

    def _pools(self) -> list[Pool]:
        return [pool for pool in Pool if pool in self._fleet.celery.amqp.queues.consume_from]

    def _beat(self) -> None:
        log.info("worker_ready", pools=self._pools())
        while not self._stopped.is_set():
            try:
                self._fleet.ledger.renew([request.id for request in _active_requests() if _is_alive(request)])
                for pool in self._pools():
                    self._fleet.members.report(pool)
                self._fleet.store.drop_stale_copies()
            except Outage as error:
                log.warning("leases_not_renewed", code=error.code)
            except Exception:
                log.exception("leases_not_renewed")
            self._stopped.wait(renewal_seconds(self._fleet.settings))


def _active_requests() -> list[Any]:
    while True:
        with suppress(RuntimeError):  # the set changed under us
            return list(state.active_requests)


def _is_alive(request: Any) -> bool:
    """Celery enforces no time limit on threads, and can lose track of a child while it reconnects."""
    try:
        os.kill(request.worker_pid or os.getpid(), 0)
    except ProcessLookupError:
        return False
    return bool(time.time() - (request.time_start or time.time()) < request.task.time_limit)
