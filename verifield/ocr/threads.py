"""Puts a limit on a call that has none of its own."""

from collections.abc import Callable
from concurrent.futures import Future
from threading import Thread


def in_background[T](call: Callable[[], T]) -> Future[T]:
    """Unlike an executor's, this thread can be abandoned: the process doesn't wait for it at exit."""
    outcome: Future[T] = Future()

    def run() -> None:
        try:
            outcome.set_result(call())
        except BaseException as error:
            outcome.set_exception(error)

    Thread(target=run, daemon=True).start()
    return outcome
