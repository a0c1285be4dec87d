"""Which documents use each image, reading, question and answer, so that deleting one takes all that is its alone."""

from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from verifield.store import keys
from verifield.store.base import Store


class DocumentStore(Store):
    """The store as one document's work sees it.

    A use is noted before the write, so no crash leaves a stray, and again after it, in case a deletion came between.
    """

    def __init__(self, store: Store, document_id: str) -> None:
        self._store, self._document_id = store, document_id

    @staticmethod
    def of(store: Store, document_id: str) -> "DocumentStore":
        return store if isinstance(store, DocumentStore) else DocumentStore(store, document_id)

    def get(self, key: str) -> bytes | None:
        content = self._store.get(key)
        # Any other shared key was written or looked for by this document before it is read.
        if content is not None and key == keys.answer(question_id := Path(key).stem):
            self.note(key, keys.question(question_id))
        return content

    def open(self, key: str) -> BinaryIO:
        return self._store.open(key)

    def exists(self, key: str) -> bool:
        if found := self._store.exists(key):
            self.note(key)
        return found

    def put(self, key: str, content: bytes | Path) -> None:
        self.note(key)
        self._store.put(key, content)
        self.note(key)

    def create(self, key: str, content: bytes | Path) -> bool:
        self.note(key)
        is_new = self._store.create(key, content)
        self.note(key)
        return is_new

    def keys(self, prefix: str) -> Iterator[str]:
        return self._store.keys(prefix)

    def delete(self, key: str) -> None:
        self._store.delete(key)

    def uri(self, key: str) -> str:
        return self._store.uri(key)

    def local_path(self, key: str) -> Path:
        return self._store.local_path(key)

    def note(self, *used: str) -> None:
        for key in used:
            if key.startswith(keys.SHARED):
                for mark in (keys.users(key) + self._document_id, keys.uses(self._document_id) + keys.flat(key)):
                    if not self._store.exists(mark):
                        self._store.put(mark, b"")


def delete_content(store: Store, document_id: str) -> None:
    """Removes the file, its pages and results, and all shared content that no other document uses. Safe to repeat."""
    uses = keys.uses(document_id)
    for use in list(store.keys(uses)):
        key = keys.unflat(Path(use).name)
        _release(store, key, document_id)
        store.delete(use)
        _release(store, key, document_id)  # work in flight may have written it since, and relied on that note
    for key in list(store.keys(keys.document(document_id))):
        if not key.startswith(uses):  # such a note is new, and leads the deletion that follows its work
            store.delete(key)
    store.drop_drafts(keys.document(document_id))


def _release(store: Store, key: str, document_id: str) -> None:
    store.delete(keys.users(key) + document_id)
    if any(store.keys(keys.users(key))):
        return
    store.drop_drafts(key)
    if (content := store.get(key)) is not None:
        store.delete(key)
        if any(store.keys(keys.users(key))):  # another document took it up just now
            store.put(key, content)
