"""The list of documents and the review queue, in SQLite. It holds nothing that the store doesn't."""

import base64
import sqlite3
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from verifield.model.errors import SetupError, UsageError
from verifield.model.result import DocumentStatus
from verifield.review.documents import Entry, Summary
from verifield.review.queue import Item

INDEX_FILE = "index-1.sqlite"
"""The number changes with the tables, or with what their rows hold."""

_PLACE = TypeAdapter(tuple[float | str, str])


class Index:
    """Safe to share between threads. Each page of a listing costs the same however many rows there are."""

    def __init__(self, folder: Path) -> None:
        self._path, self._lock = folder / INDEX_FILE, threading.Lock()
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._path.touch(mode=0o600)
        self._db = sqlite3.connect(self._path, timeout=30, check_same_thread=False)
        with self._open() as db:
            db.executescript(Path(__file__).with_suffix(".sql").read_text())

    def close(self) -> None:
        with self._lock:
            self._db.close()

    def replace(self, files: Mapping[str, Sequence[Summary]]) -> None:
        """Takes all that each file has now, by its id."""
        with self._open() as db:
            for document_id, summaries in files.items():
                db.execute("DELETE FROM documents WHERE id BETWEEN ? AND ?", (document_id, f"{document_id}~"))
                for entry, items in summaries:
                    row = entry.id, entry.status, entry.name.casefold(), entry.updated_at.timestamp()
                    db.execute("INSERT INTO documents VALUES (?, ?, ?, ?, ?)", (*row, entry.model_dump_json()))
                    rows = (
                        (f"{entry.id}.{n:08}", entry.id, not entry.awaiting_model, item.rank, item.model_dump_json())
                        for n, item in enumerate(items)
                    )
                    db.executemany("INSERT INTO items VALUES (?, ?, ?, ?, ?)", rows)

    def entry(self, document: str) -> Entry | None:
        found = self._all("SELECT body FROM documents WHERE id = ?", document)
        return Entry.model_validate_json(found[0][0]) if found else None

    def documents(
        self, status: str | None = None, name: str = "", limit: int = 50, after: str | None = None
    ) -> tuple[list[Entry], str | None]:
        """The latest first, or by name if the start of one is given. Also gives the `after` of the next page."""
        filters = {
            "status = ?": status,
            "name >= ?": name.casefold(),
            "name < ?": name and f"{name.casefold()}\U0010ffff",
        }
        bodies, following = self._page("documents", filters, "name" if name else "updated", not name, limit, after)
        return list(map(Entry.model_validate_json, bodies)), following

    def queue(
        self, document: str | None = None, limit: int = 50, after: str | None = None
    ) -> tuple[list[Item], str | None]:
        filters = {"document = ?": document, "queued = ?": not document}
        bodies, following = self._page("items", filters, "rank", False, limit, after)
        return list(map(Item.model_validate_json, bodies)), following

    def counts(self) -> tuple[dict[str, int], int]:
        """The documents by status, and the items in the queue."""
        counts = dict(self._all("SELECT name, count FROM counts"))
        return {status.value: counts.get(status, 0) for status in DocumentStatus}, counts.get("items", 0)

    def document_ids(self) -> set[str]:
        return {document.partition("-")[0] for (document,) in self._all("SELECT id FROM documents")}

    def caught_up_at(self) -> datetime | None:
        found = self._all("SELECT caught_up FROM progress")
        return datetime.fromtimestamp(found[0][0], UTC) if found else None

    def unseen(self, entries: Iterable[str]) -> list[str]:
        return [entry for entry in entries if not self._all("SELECT 1 FROM seen WHERE entry = ?", entry)]

    def note_seen(self, entries: Iterable[str], at: datetime, expired: str) -> None:
        with self._open() as db:
            db.executemany("INSERT OR IGNORE INTO seen VALUES (?)", zip(entries, strict=True))
            db.execute("DELETE FROM seen WHERE entry < ?", (expired,))
            db.execute("INSERT OR REPLACE INTO progress VALUES (1, ?)", (at.timestamp(),))

    def _page(
        self, table: str, filters: Mapping[str, object], order: str, backwards: bool, limit: int, after: str | None
    ) -> tuple[list[str], str | None]:
        conditions = [condition for condition, value in filters.items() if value]
        values = [value for value in filters.values() if value]
        if after:
            conditions.insert(0, f"({order}, id) {'<' if backwards else '>'} (?, ?)")
            values[:0] = _place(after)
        direction = "DESC" if backwards else "ASC"
        rows = self._all(
            f"SELECT {order}, id, body FROM {table} WHERE {' AND '.join(conditions) or 1} "
            f"ORDER BY {order} {direction}, id {direction} LIMIT ?",
            *values,
            limit + 1,
        )
        following = base64.urlsafe_b64encode(_PLACE.dump_json(rows[limit - 1][:2])).decode() if rows[limit:] else None
        return [body for *_, body in rows[:limit]], following

    def _all(self, query: str, *values: object) -> list[Any]:
        with self._open() as db:
            return db.execute(query, values).fetchall()

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        try:
            with self._lock, self._db:
                yield self._db
        except sqlite3.DatabaseError as error:
            remedy = "Stop the server and delete that file: it is rebuilt from the store"
            raise SetupError("index_unusable", f"Can't use the index {self._path}: {error}. {remedy}.") from error


def _place(after: str) -> tuple[float | str, str]:
    try:
        return _PLACE.validate_json(base64.urlsafe_b64decode(after))
    except ValueError:
        raise UsageError("bad_request", "`after` must be the `next` of the page before.") from None
