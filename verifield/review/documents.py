"""Documents as people see them: a file with one set of options, and its latest result."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime

from verifield import results
from verifield.model.base import Record
from verifield.model.errors import UsageError
from verifield.model.job import Failure
from verifield.model.result import DocumentStatus, Result
from verifield.review.queue import Item, awaits_model, open_items
from verifield.store import Store, keys
from verifield.store.base import NotStored

ID_PATTERN = "^[0-9a-f]{64}-[0-9a-f]{16}$"


@dataclass(frozen=True, slots=True)
class Line:
    """A line of revisions."""

    document_id: str
    options_key: str

    @staticmethod
    def parse(text: str) -> "Line":
        if not re.fullmatch(ID_PATTERN, text):
            raise no_such_document()
        return Line(*text.split("-"))

    def __str__(self) -> str:
        return f"{self.document_id}-{self.options_key}"

    def key(self, store: Store, revision: int | None = None) -> str:
        """Of that revision. By default, of the latest, or of the latest failure if there is nothing else."""
        if revision is not None:
            if not store.exists(key := keys.result(self.document_id, self.options_key, revision)):
                raise UsageError("no_such_revision", "The document has no revision of that number.")
            return key
        if latest := results.latest_revision(store, self.document_id, self.options_key):
            return keys.result(self.document_id, self.options_key, latest)
        for options_key, job_id in reversed(results.stored_at(store, self.document_id)):
            if options_key == self.options_key and store.exists(key := keys.failure(self.document_id, job_id)):
                return key
        raise no_such_document()


class Entry(Record):
    """A row of the list of documents."""

    id: str
    document_id: str
    name: str
    reference: str | None
    status: DocumentStatus
    revision: int
    """0 if it has only failed."""
    document_type: str | None
    pages: int
    open_items: int
    awaiting_model: bool
    error: Failure | None
    updated_at: datetime


Summary = tuple[Entry, list[Item]]


def no_such_document() -> UsageError:
    return UsageError("no_such_document", "This store has no result for that document. Check the id, and --store.")


def latest_results(store: Store, document_id: str) -> Iterator[tuple[Line, Result, datetime]]:
    """One for each set of options, with the time when it was stored. Of its values, it has only the doubtful ones."""
    times = results.stored_at(store, document_id)
    revised = (key.split("/")[-2] for key in store.keys(keys.all_revisions(document_id)))
    for options_key in sorted({*revised, *(options_key for options_key, _ in times)}):
        line = Line(document_id, options_key)
        try:
            result = results.load(store, line.key(store), doubts_only=True)
        except (UsageError, NotStored):  # its jobs were purged
            continue
        yield line, result, times.get((options_key, results.stamp_name(result))) or datetime.now(UTC)


def summarize(line: Line, result: Result, stored_at: datetime) -> Summary:
    items = list(open_items(str(line), result))
    entry = Entry(
        id=str(line),
        document_id=line.document_id,
        name=result.source.name,
        reference=result.reference,
        status=result.status,
        revision=0 if result.error else result.revision,
        document_type=result.document_type,
        pages=len(result.pages),
        open_items=len(items),
        awaiting_model=awaits_model(result),
        error=result.error,
        updated_at=stored_at,
    )
    return entry, items


def all_documents(store: Store) -> list[str]:
    """Scans the store."""
    return list(dict.fromkeys(key.split("/")[2] for key in store.keys(keys.DOCUMENTS)))
