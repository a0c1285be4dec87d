"""A journal in the store of which documents have changed, so that an index keeps up without a scan.

It is written only while an index reads it, and holds nothing but ids.
"""

import uuid
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

from verifield.store import Store, keys

KEPT = timedelta(days=7)
"""For how long after an index last asked the journal is written, and its entries are kept."""
_MINUTE, _DAY = timedelta(minutes=1), timedelta(days=1)


def note(store: Store, document_id: str) -> None:
    """Call it after the change."""
    if is_written(store):
        store.put(f"{keys.CHANGES}{datetime.now(UTC):%Y%m%d/%H%M}/{document_id}.{uuid.uuid4().hex[:12]}", b"")


def is_written(store: Store) -> bool:
    until = store.get(keys.CHANGES_WANTED)
    return until is not None and datetime.fromisoformat(until.decode()) > datetime.now(UTC)


def ask_for(store: Store) -> None:
    store.put(keys.CHANGES_WANTED, (datetime.now(UTC) + KEPT).isoformat().encode())


def since(store: Store, start: datetime) -> Iterator[str]:
    """The entries from then on, and perhaps some earlier ones."""
    end = datetime.now(UTC)
    step, form = (_MINUTE, "%Y%m%d/%H%M") if end - start < 5 * _MINUTE else (_DAY, "%Y%m%d")
    for folder in dict.fromkeys(f"{min(end, start + n * step):{form}}" for n in range((end - start) // step + 2)):
        yield from store.keys(f"{keys.CHANGES}{folder}/")


def document_of(entry: str) -> str:
    return entry.rpartition("/")[2].partition(".")[0]


def horizon() -> str:
    """Entries that sort before this have expired."""
    return f"{keys.CHANGES}{datetime.now(UTC) - KEPT:%Y%m%d}"
