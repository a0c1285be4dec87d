"""Keeps an index level with the store, whoever writes to that."""

import threading
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import structlog
from pydantic import ValidationError

from verifield.model.result import Result
from verifield.review import changes
from verifield.review.documents import Line, Summary, all_documents, latest_results, summarize
from verifield.review.index import Index
from verifield.store import Store, keys

SLACK = timedelta(seconds=90)
"""For writers whose clocks are behind. The hourly pass over the whole journal makes up for worse."""
HOUR = 3600
AT_ONCE, BATCH = 4, 100

log = structlog.get_logger()


class Indexer:
    def __init__(self, store: Store, index: Index, on_reviewed: Callable[[Line, Result], None]) -> None:
        """`on_reviewed` is told of each revision by a reviewer, at least once."""
        self._store, self._index, self._on_reviewed = store, index, on_reviewed
        self._thorough_at = -float("inf")

    def refresh(self, document_id: str) -> None:
        summaries = self._summaries(document_id)
        self._index.replace({document_id: summaries})

    def catch_up(self, stop: threading.Event) -> None:
        """Scans the store only if the index is new, or was left for longer than the journal goes back."""
        store, began, last = self._store, datetime.now(UTC), self._index.caught_up_at()
        has_gap = last is None or began - last > changes.KEPT - timedelta(days=1)
        if has_gap or time.monotonic() - self._thorough_at > HOUR:
            has_gap = has_gap or not changes.is_written(store)
            changes.ask_for(store)
            entries = list(store.keys(keys.CHANGES))
            thorough_at = time.monotonic()
        else:
            assert last is not None
            entries, thorough_at = list(changes.since(store, last - SLACK)), self._thorough_at
        new, horizon = self._index.unseen(entries), changes.horizon()
        changed = {*all_documents(store), *self._index.document_ids()} if has_gap else map(changes.document_of, new)
        if self._refresh_all(changed, stop):
            for expired in (entry for entry in entries if entry < horizon):
                store.delete(expired)
            self._index.note_seen(new, began, horizon)
            self._thorough_at = thorough_at

    def _refresh_all(self, document_ids: Iterable[str], stop: threading.Event) -> bool:
        """Whatever changes meanwhile is in the journal, so a row that this leaves stale is soon put right."""
        waiting = sorted(set(document_ids))
        with ThreadPoolExecutor(AT_ONCE) as threads:
            for start in range(0, len(waiting), BATCH):
                if stop.is_set():
                    return False
                batch = waiting[start : start + BATCH]
                self._index.replace(dict(zip(batch, list(threads.map(self._summaries, batch)), strict=True)))
        return True

    def _summaries(self, document_id: str) -> list[Summary]:
        summaries = []
        try:
            for line, result, stored_at in latest_results(self._store, document_id):
                summaries.append(summarize(line, result, stored_at))
                if result.decisions and result.job_id is None:
                    self._on_reviewed(line, result)
        except ValidationError:
            log.error("result_unreadable", document=document_id)
        return summaries
