"""Runs services as child processes, starts again any that dies, and stops them in order."""

import ctypes
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import structlog

STEADY_SECONDS = 30
"""A service that dies sooner than this waits longer each time before it is started again."""

log = structlog.get_logger()


@dataclass
class Service:
    name: str
    command: Sequence[str]
    environment: dict[str, str]
    process: subprocess.Popen[bytes] | None = None
    _due: float = 0.0
    _deaths: int = 0

    def keep_running(self) -> None:
        now = time.monotonic()
        if self.process is None and now >= self._due:
            # In a session of its own, so that Ctrl-C reaches only the supervisor, which then stops things in order.
            self.process = subprocess.Popen(
                self.command,
                env=self.environment,
                stdin=subprocess.DEVNULL,
                start_new_session=True,
                preexec_fn=_end_with_parent,
            )
            self._due = now
            log.info("service_started", service=self.name, pid=self.process.pid)
        elif self.process and self.process.poll() is not None:
            log.error("service_died", service=self.name, status=self.process.returncode)
            self.kill()
            self._deaths = self._deaths + 1 if now - self._due < STEADY_SECONDS else 1
            self._due = now + min(self._deaths - 1, 15)

    def kill(self) -> None:
        """With all its own children."""
        if self.process:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()
            self.process = None


def supervise(services: Sequence[Service], stop: threading.Event, seconds: float = float("inf")) -> None:
    until = time.monotonic() + seconds
    while time.monotonic() < until and not stop.is_set():
        for service in services:
            service.keep_running()
        stop.wait(0.1)


def drain(services: Sequence[Service], seconds: float, hurry: threading.Event) -> None:
    """Lets them finish what they have begun, for so long or until `hurry` is set."""
    processes = [service.process for service in services if service.process]
    for process in processes:
        process.terminate()
    until = time.monotonic() + seconds
    while any(process.poll() is None for process in processes) and time.monotonic() < until and not hurry.wait(0.05):
        pass
    for service in services:
        service.kill()


_libc = ctypes.CDLL(None)


def _end_with_parent() -> None:
    if sys.platform == "linux":
        _libc.prctl(1, signal.SIGTERM)  # PR_SET_PDEATHSIG
