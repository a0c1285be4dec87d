"""Reads pages on this machine's CPU while Modal is down, in a child process, so that the caller stays light."""

from threading import Lock

from verifield.local.executor import MOST_THREADS_A_PAGE, READ_PATIENCE
from verifield.local.sandbox import Sandbox
from verifield.model.prepared import PageRequest
from verifield.model.reading import PageReading
from verifield.ocr.engine import Reader
from verifield.ocr.readers import open_reader
from verifield.settings import Settings
from verifield.settings.engines import SCRIPTS


class Fallback:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._sandbox, self._turn = Sandbox(), Lock()

    def read(self, request: PageRequest) -> PageReading:
        with self._turn:
            timeout = READ_PATIENCE * self._settings.page_timeout
            return self._sandbox.run(_read, self._settings, request, timeout=timeout)


_child_reader: Reader | None = None


def _read(settings: Settings, request: PageRequest) -> PageReading:
    """Runs in the child. The native engine is the quicker on a CPU, and needs no extra."""
    global _child_reader
    if _child_reader is None:
        local = settings.model_copy(update={"ocr_engine": "paddle" if SCRIPTS[settings.ocr_language] else "native"})
        _child_reader = open_reader(local, min(MOST_THREADS_A_PAGE, settings.processes))
    return _child_reader.read(request)
