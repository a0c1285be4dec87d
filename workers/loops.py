"""For services that repeat one step until they are told to stop."""

import signal
import threading
from collections.abc import Callable

import structlog

from verifield.model.errors import Outage

log = structlog.get_logger()


def stop_signal() -> threading.Event:
    """Set by SIGTERM or Ctrl-C."""
    stop = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        # From a thread, since the handler may interrupt code that holds the event's lock.
        signal.signal(number, lambda *_: threading.Thread(target=stop.set).start())
    return stop


def repeat(step: Callable[[], float], stop: threading.Event) -> None:
    """The step gives the seconds until the next. No error ends the loop."""
    pause, failures = 0.0, 0
    while not stop.wait(pause):
        try:
            pause, failures = step(), 0
        except Exception as error:
            (log.warning if isinstance(error, Outage) else log.error)("step_failed", step=step.__name__, exc_info=True)
            failures += 1
            pause = min(failures, 5 if isinstance(error, Outage) else 60)
