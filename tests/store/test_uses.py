import pytest

from verifield.store import keys
from verifield.store.folder import FolderStore
from verifield.store.uses import DocumentStore, delete_content

DOCUMENT, READING = "a" * 64, keys.reading("b" * 64)


@pytest.mark.parametrize("writes_before", [1, 2])
def test_a_deletion_in_the_middle_of_a_write_leaves_nothing_for_the_next_to_miss(tmp_path, writes_before):
    class Interrupted(FolderStore):
        writes = 0

        def put(self, key, content):
            super().put(key, content)
            self.writes += 1
            if self.writes == writes_before:
                delete_content(self, DOCUMENT)

    store = Interrupted(tmp_path)
    DocumentStore(store, DOCUMENT).put(READING, b"text")
    delete_content(store, DOCUMENT)
    assert list(store.keys("v1/")) == []
