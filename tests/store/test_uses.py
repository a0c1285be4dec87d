import random
import sys
import threading
from contextlib import suppress

import pytest

from verifield.store import keys
from verifield.store.folder import FolderStore
from verifield.store.uses import DocumentStore, delete_content

DOCUMENT, OTHER, READING = "a" * 64, "c" * 64, keys.reading("b" * 64)


def files_in(folder):
    return [path for path in folder.rglob("*") if path.is_file()]


class TakingTurns(FolderStore):
    """Lets the threads make one call at a time, in an order that the seed decides."""

    def __init__(self, root, seed):
        super().__init__(root)
        self._chance, self._turn, self._waiting = random.Random(seed), threading.Condition(), set()
        self._alive, self._chosen = set(), None

    def race(self, **actions):
        def run(name):
            try:
                actions[name]()
            finally:
                with self._turn:
                    self._alive.remove(name)
                    self._choose()

        self._alive = set(actions)
        threads = [threading.Thread(target=run, args=[name], name=name) for name in actions]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()

    def _choose(self):
        if self._alive and self._waiting == self._alive:
            if self._chosen not in self._alive or self._chance.random() < 0.3:
                self._chosen = self._chance.choice(sorted(self._alive))
            self._waiting.remove(self._chosen)
            self._turn.notify_all()

    def _path(self, key):
        name = threading.current_thread().name
        if name in self._alive and not self._is_writing(name):
            with self._turn:
                self._waiting.add(name)
                self._choose()
                self._turn.wait_for(lambda: name not in self._waiting)
        return super()._path(key)

    def _is_writing(self, name):
        return name == "work" and any(self.root.rglob(".*"))


def test_however_a_deletion_and_a_write_interleave_the_next_deletion_leaves_nothing(tmp_path):
    for seed in range(200):
        store = TakingTurns(tmp_path / str(seed), seed)
        store.put(keys.source(DOCUMENT), b"")
        store.race(
            work=lambda store=store: DocumentStore(store, DOCUMENT).put(READING, b""),
            deletion=lambda store=store: delete_content(store, DOCUMENT),
        )
        delete_content(store, DOCUMENT)
        assert (seed, files_in(store.root)) == (seed, [])


@pytest.mark.parametrize("key", [READING, keys.prepared(DOCUMENT, "recipe", 1)])
def test_a_deletion_takes_what_a_killed_writer_left(tmp_path, monkeypatch, key):
    store = FolderStore(tmp_path)
    with monkeypatch.context() as killed, suppress(SystemExit):
        killed.setattr("os.fsync", sys.exit)
        killed.setattr("pathlib.Path.unlink", lambda path, missing_ok: None)
        DocumentStore(store, DOCUMENT).put(key, b"text")
    assert any(file.read_bytes() == b"text" for file in files_in(tmp_path))
    delete_content(store, DOCUMENT)
    assert files_in(tmp_path) == []


def test_what_another_document_uses_stays(tmp_path):
    store = FolderStore(tmp_path)
    for document in (DOCUMENT, OTHER):
        DocumentStore(store, document).put(READING, b"text")
    delete_content(store, DOCUMENT)
    assert store.get(READING) == b"text"
