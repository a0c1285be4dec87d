"""Lets many threads, each with one item, share calls that take a list."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from threading import Condition, Semaphore


@dataclass
class _Batch[Item, Output]:
    items: list[Item] = field(default_factory=list)
    outputs: Future[Sequence[Output]] = field(default_factory=Future)


class Batcher[Item, Output]:
    """The first thread in a batch sends it. It goes on filling while it waits for a slot, so load makes it larger."""

    def __init__(self, send: Callable[[list[Item]], Sequence[Output]], size: int, slots: int, linger: float) -> None:
        self._send, self._size, self._linger = send, size, linger
        self._slots = Semaphore(slots)
        self._closing = Condition()
        self._open: _Batch[Item, Output] | None = None

    def together(self, item: Item) -> Output:
        with self._closing:
            batch = self._open = self._open or _Batch()
            index = len(batch.items)
            batch.items.append(item)
            if len(batch.items) == self._size:
                self._close(batch)
            if index == 0:
                self._closing.wait_for(lambda: self._open is not batch, self._linger)
        if index == 0:
            self._lead(batch)
        return batch.outputs.result()[index]

    def alone(self, item: Item) -> Output:
        with self._slots:
            return self._send([item])[0]

    def _lead(self, batch: _Batch[Item, Output]) -> None:
        try:
            with self._slots:
                self._close(batch)
                batch.outputs.set_result(self._send(batch.items))
        except BaseException as error:
            self._close(batch)
            batch.outputs.set_exception(error)

    def _close(self, batch: _Batch[Item, Output]) -> None:
        with self._closing:
            if self._open is batch:
                self._open = None
                self._closing.notify_all()
