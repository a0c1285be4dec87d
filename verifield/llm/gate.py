"""The gate that every model call passes, so that all callers share one set of limits."""

import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Protocol

from verifield.llm.errors import Throttled
from verifield.model.errors import Outage, SetupError
from verifield.settings.llm import LlmSettings

FAILURES_TO_SHUT = 20
SHUT_SECONDS = 30.0


class Gate(Protocol):
    @property
    def attempts(self) -> int:
        """How often `ask` tries while the model is down or busy. With 1 it never sleeps, and its caller retries."""

    def enter(self, timeout: float) -> AbstractContextManager[None]:
        """Holds a place for one HTTP attempt, which ends within `timeout` seconds of this call.

        It may wait that long, or raise `Outage` at once. `ask` passes that on and doesn't retry.
        Leaving must not raise, or an answer that is paid for would be lost.
        """

    def back_off(self, seconds: float) -> None:
        """The service wants no call from anyone for this long."""

    def spend(self, cost_usd: float) -> None:
        """An attempt was billed, whether or not it gave an answer."""


class LocalGate:
    """For the threads of one process.

    After many failures in a row it repeats the last one for a while, so that a dead model doesn't hold up each of
    2,000 pages in turn.
    """

    def __init__(self, settings: LlmSettings) -> None:
        self.attempts = settings.llm_attempts
        self._free = settings.llm_concurrency
        self._changed = threading.Condition()
        self._paused_until = 0.0
        self._failures = 0
        self._last_failure: tuple[float, Outage | SetupError] | None = None

    @contextmanager
    def enter(self, timeout: float) -> Iterator[None]:
        self._take_place(time.monotonic() + timeout)
        try:
            yield
        except Throttled:
            raise
        except (Outage, SetupError) as error:
            with self._changed:
                self._failures += 1
                self._last_failure = time.monotonic(), error
            raise
        else:
            with self._changed:
                self._failures = 0
        finally:
            with self._changed:
                self._free += 1
                self._changed.notify_all()

    def back_off(self, seconds: float) -> None:
        with self._changed:
            self._paused_until = max(self._paused_until, time.monotonic() + seconds)

    def spend(self, cost_usd: float) -> None:
        """One machine has no spending cap; results carry their own cost."""

    def _take_place(self, deadline: float) -> None:
        with self._changed:
            while True:
                now = time.monotonic()
                self._refuse_while_shut(now)
                pause = self._paused_until - now
                if pause <= 0 and self._free:
                    self._free -= 1
                    return
                if max(now, self._paused_until) >= deadline:
                    message = "The model is busy for longer than llm_deadline allows. Try again later."
                    raise Outage("model_busy", message, pause if pause > 0 else None)
                self._changed.wait(pause if pause > 0 else deadline - now)

    def _refuse_while_shut(self, now: float) -> None:
        if self._last_failure is None or self._failures < FAILURES_TO_SHUT:
            return
        failed_at, error = self._last_failure
        if (remaining := failed_at + SHUT_SECONDS - now) > 0:
            if isinstance(error, SetupError):
                raise SetupError(error.code, error.message)
            raise Outage(error.code, error.message, remaining)
