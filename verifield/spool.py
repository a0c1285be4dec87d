"""Keeps what a long document has too much of out of memory."""

import pickle
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile, SpooledTemporaryFile

IN_MEMORY = 4 << 20
"""Bytes. Most documents never touch the disk."""


class Spool[T]:
    """Its file is private and has no name, and goes when the spool does."""

    def __init__(self) -> None:
        self._file = SpooledTemporaryFile(IN_MEMORY)  # noqa: SIM115
        weakref.finalize(self, self._file.close)

    def put(self, value: T) -> int:
        """Returns its place."""
        place = self._file.seek(0, 2)
        self._file.write(pickle.dumps(value))
        return place

    def get(self, place: int) -> T:
        self._file.seek(place)
        value: T = pickle.load(self._file)
        return value


@contextmanager
def temporary_path() -> Iterator[Path]:
    """Of an empty, private file. Whoever has it open at the end can go on reading it."""
    with NamedTemporaryFile(prefix="verifield-") as file:
        yield Path(file.name)
