"""The server's own metrics. The fleet's are served by its sweeper."""

from prometheus_client import CollectorRegistry, Gauge, Histogram, generate_latest

from verifield.review.index import Index


class Metrics:
    def __init__(self, index: Index) -> None:
        self._index, self._registry = index, CollectorRegistry()
        self._requests = Histogram(
            "verifield_http_request_seconds", "Time to answer.", ["route", "status"], registry=self._registry
        )
        self._documents = Gauge("verifield_documents", "Documents in the store.", ["status"], registry=self._registry)
        self._items = Gauge("verifield_review_items", "Items in the review queue.", registry=self._registry)

    def count_request(self, route: str, status: int, seconds: float) -> None:
        self._requests.labels(route, status).observe(seconds)

    def exposition(self) -> bytes:
        documents, items = self._index.counts()
        for status, count in documents.items():
            self._documents.labels(status).set(count)
        self._items.set(items)
        return generate_latest(self._registry)
