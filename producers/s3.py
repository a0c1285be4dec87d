"""`verifield ingest s3`: polls a prefix."""

import time
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import PurePosixPath

from producers.admission import Admission, InboxMessage
from verifield.intake import is_clutter
from verifield.model.base import digest
from verifield.store import keys
from verifield.store.address import S3Address
from verifield.store.bucket import list_objects

AT_ONCE = 8
REST = 10
"""Times as long as a listing took, so that polling a large bucket stays a small load."""


class Poller:
    """An object that was dealt with costs nothing but its line in the listing, also after a restart or a purge."""

    def __init__(self, admission: Admission, watched: S3Address, template: InboxMessage) -> None:
        self._admission, self._template = admission, template
        self._watched = S3Address(watched.bucket, watched.folder)
        self._store = admission.client.fleet.store
        # By bucket, so that watching a wider or narrower prefix takes nothing in again.
        self._marks = keys.ingested(watched.bucket)

    def poll(self) -> float:
        """Returns the seconds until the next poll."""
        settings, seen, started = self._admission.settings, self._seen, time.monotonic()
        listed = ((found, digest(found.key, version)[:32]) for found, version in list_objects(self._watched))
        new = [(found, mark) for found, mark in listed if mark not in seen and not is_clutter(found, settings.store)]
        rest = max(settings.poll_seconds, REST * (time.monotonic() - started))
        with ThreadPoolExecutor(AT_ONCE) as threads:
            list(threads.map(lambda pair: self._take(*pair), new))
        return rest

    @cached_property
    def _seen(self) -> set[str]:
        return {PurePosixPath(key).name for key in self._store.keys(self._marks)}

    def _take(self, address: S3Address, mark: str) -> None:
        # A refusal isn't marked in the store: once permissions or limits are mended, a restart takes the object in.
        with self._admission.refusals_noted(uri=str(address)):
            self._admission.admit(self._template.model_copy(update={"uri": str(address)}))
            self._store.put(self._marks + mark, b"")
        self._seen.add(mark)
