import threading
from datetime import UTC, datetime, timedelta

import pytest

from tests.review.filing import SMUDGED, Filed, note
from verifield.model.errors import UsageError
from verifield.model.job import Failure
from verifield.review import changes
from verifield.review.index import INDEX_FILE, Index
from verifield.review.indexer import Indexer
from verifield.settings import Settings
from verifield.store import keys, open_store
from verifield.store.uses import delete_content


class Watched:
    def __init__(self, settings, folder):
        self.store, self.index, self.listed = open_store(settings), Index(folder), []
        every = self.store.keys
        self.store.keys = lambda prefix: self.listed.append(prefix) or every(prefix)
        self.indexer = Indexer(self.store, self.index, lambda *_: None)

    def names(self, **filters):
        self.indexer.catch_up(threading.Event())
        return [entry.name for entry in self.index.documents(**filters)[0]]


@pytest.fixture
def file(settings):
    return lambda name, *lines: Filed(settings, note(*lines), name, type="none")


def test_the_store_is_scanned_once_and_then_followed_across_restarts(settings, tmp_path, file):
    file("before.pdf")
    assert not any(open_store(settings).keys(keys.CHANGES))
    first = Watched(settings, tmp_path)
    assert first.names() == ["before.pdf"]
    file("while.pdf")
    assert first.names() == ["while.pdf", "before.pdf"]
    file("between.pdf")
    second = Watched(settings, tmp_path)
    assert second.names() == ["between.pdf", "while.pdf", "before.pdf"]
    assert (first.listed.count(keys.DOCUMENTS), second.listed.count(keys.DOCUMENTS)) == (1, 0)

    rebuilt = Watched(settings, tmp_path / "elsewhere")
    rebuilt.names()
    assert rebuilt.index.documents() == second.index.documents()


def test_an_index_that_outlived_the_journal_scans_again(settings, tmp_path, file):
    gone = file("gone.pdf")
    (watched := Watched(settings, tmp_path)).names()
    watched.store.put(keys.CHANGES_WANTED, (datetime.now(UTC) - timedelta(seconds=1)).isoformat().encode())
    watched.store.put(expired := f"{keys.CHANGES}20200101/0000/{'0' * 64}.1", b"")
    file("unnoted.pdf")
    delete_content(watched.store, gone.line.document_id)
    assert Watched(settings, tmp_path).names() == ["unnoted.pdf"]
    assert not watched.store.exists(expired)


def test_pages_cover_each_row_once(settings, tmp_path, file):
    for number in range(5):
        file(f"{'Ärger' if number % 2 else 'b%'}{number}.pdf", *[f"Fee:|{SMUDGED}"] * number)
    (watched := Watched(settings, tmp_path)).names()
    index = watched.index

    for listing in (index.documents, index.queue, lambda **page: index.documents(name="B%", **page)):
        rows, after = listing(limit=2)
        while after:
            more, after = listing(limit=2, after=after)
            rows += more
        assert rows == listing(limit=100)[0] != []
    assert index.counts() == ({"accepted": 1, "needs_review": 4, "rejected": 0, "failed": 0}, 10)
    assert watched.names(name="är") == ["Ärger1.pdf", "Ärger3.pdf"]
    assert watched.names(status="accepted") == ["b%0.pdf"]
    with pytest.raises(UsageError):
        index.queue(after="2")


def test_what_awaits_a_model_is_listed_but_not_queued(tmp_path):
    settings, down = Settings.load(llm_api_key="never-sent"), Failure(code="model_down", message="Down.")
    filed = Filed(settings, note(f"Fee:|{SMUDGED}"), model=lambda _: down, type="none")
    (watched := Watched(settings, tmp_path)).names()
    assert watched.index.entry(str(filed.line)).awaiting_model
    assert (watched.index.queue()[0], len(watched.index.queue(str(filed.line))[0])) == ([], 1)


def test_a_damaged_result_hides_no_other(settings, tmp_path, file):
    damaged, _ = file("damaged.pdf"), file("whole.pdf")
    damaged.store.put(damaged.line.key(damaged.store), b"{")
    assert Watched(settings, tmp_path).names() == ["whole.pdf"]


def test_a_deleted_document_leaves_no_text_in_the_index(settings, tmp_path, file):
    filed, watched = file("Quillfeather.pdf", f"Fee:|{SMUDGED}"), Watched(settings, tmp_path / "index")
    watched.names()
    assert b"35.50" in (tmp_path / "index" / INDEX_FILE).read_bytes()
    delete_content(filed.store, filed.line.document_id)
    changes.note(filed.store, filed.line.document_id)
    assert watched.names() == []
    left = b"".join(path.read_bytes() for path in (tmp_path / "index").iterdir()).lower()
    assert b"35.50" not in left and b"quillfeather" not in left


@pytest.mark.parametrize(
    "options", [{}, {"status": "accepted"}, {"name": "a"}, {"status": "accepted", "name": "a"}, None]
)
def test_no_listing_sorts_or_scans_a_table(tmp_path, options):
    index, queries = Index(tmp_path), []
    index._db.set_trace_callback(queries.append)
    after = "WzEuMCwiYSJd"
    index.queue(after=after) if options is None else index.documents(**options, after=after)
    plan = str(index._db.execute(f"EXPLAIN QUERY PLAN {queries[0]}").fetchall())
    assert "USING INDEX by_" in plan and "SCAN" not in plan and "TEMP" not in plan
