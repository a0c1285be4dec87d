"""Child processes for the work that a bad file can crash or hang.

They are started afresh, not forked, and never import the caller's main module, so any script or notebook can use them.
A child ends by itself when its parent does, since its input then closes.
"""

import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from verifield.model.errors import BadInput, VerifieldError

# Each child has one core; the allocator's settings keep memory level over pages of differing sizes, without
# handing it back and faulting it in again for each.
CHILD_ENVIRONMENT = {
    "OPENBLAS_NUM_THREADS": "1",
    "OPENCV_FOR_THREADS_NUM": "1",
    "MALLOC_ARENA_MAX": "2",
    "MALLOC_MMAP_THRESHOLD_": "4000000",
    "MALLOC_TRIM_THRESHOLD_": "32000000",
}


class Crashed(BadInput):
    pass


class Sandbox:
    """One child at a time, started on first use and again after it dies."""

    def __init__(self) -> None:
        self._child: subprocess.Popen[bytes] | None = None

    def run[T](self, function: Callable[..., T], *arguments: Any, timeout: float | None) -> T:
        child = self._child if self._child and self._child.poll() is None else self._start()
        assert child.stdin and child.stdout
        overdue = threading.Event()

        def stop() -> None:
            overdue.set()
            child.kill()

        timer = threading.Timer(timeout or threading.TIMEOUT_MAX, stop)
        timer.daemon = True
        timer.start()
        try:
            child.stdin.write(pickle.dumps((function, arguments)))
            child.stdin.flush()
            reply: T | VerifieldError = pickle.load(child.stdout)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            self.close()
            remedy = "Print the file to a new PDF, or scan it again"
            if overdue.is_set():
                raise BadInput("timed_out", f"It took over {timeout:g} s. {remedy}, or raise page_timeout.") from None
            raise Crashed("crashed", f"It crashed the process, or used up its memory. {remedy}.") from None
        finally:
            timer.cancel()
        if isinstance(reply, VerifieldError):
            raise reply
        return reply

    def close(self) -> None:
        child, self._child = self._child, None
        if child:
            child.kill()
            with suppress(OSError), child:
                pass

    def _start(self) -> subprocess.Popen[bytes]:
        self.close()
        environment = CHILD_ENVIRONMENT | os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
        command = [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"]
        self._child = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment)
        return self._child


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl-C ends
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a library prints mustn't mix with the replies
    with suppress(EOFError, BrokenPipeError):
        while True:
            function, arguments = pickle.load(sys.stdin.buffer)
            replies.write(pickle.dumps(_call(function, arguments)))
            replies.flush()
    os._exit(0)


def _call(function: Callable[..., object], arguments: tuple[Any, ...]) -> object:
    try:
        return function(*arguments)
    except VerifieldError as error:
        return error
    except Exception as error:
        return VerifieldError.unexpected(error)
