"""Child processes that are ended by their own ids, and waiting for things to happen."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

VERIFIELD = [sys.executable, "-m", "verifield"]


def until[T](condition: Callable[[], T], seconds: float = 120, ignoring: Any = ()) -> T:
    deadline = time.monotonic() + seconds
    while True:
        with suppress(ignoring):
            if found := condition():
                return found
        if time.monotonic() > deadline:
            raise TimeoutError(f"Not within {seconds} s: {condition}")
        time.sleep(0.05)


class Process:
    """Runs from the start. Its output is added to `log`."""

    def __init__(self, command: Sequence[object], log: Path, environment: Mapping[str, str] | None = None) -> None:
        self.command, self.log, self.environment = list(map(str, command)), log, environment
        self.start()

    def start(self) -> None:
        with self.log.open("ab") as log:
            self.popen = subprocess.Popen(
                self.command,
                env=self.environment,
                cwd=self.log.parent,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    def children(self) -> list[psutil.Process]:
        return psutil.Process(self.popen.pid).children(recursive=True) if self.popen.poll() is None else []

    def kill(self) -> None:
        children = self.children()
        if self.popen.poll() is None:
            os.killpg(self.popen.pid, signal.SIGKILL)
        for child in children:
            with suppress(psutil.NoSuchProcess):
                child.kill()
        self.popen.wait()

    def __enter__(self) -> "Process":
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()
