"""python -m benchmarks.http: times the list and the queue, through HTTP on loopback, with few and many documents.

Rows go straight into the index, beside an empty store: a request reads only the index and the store's journal.
"""

import os
import random
import re
import statistics
import time
from collections.abc import Iterator
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx

from benchmarks.rig.processes import VERIFIELD, Process, until
from verifield.model.result import DocumentStatus
from verifield.review import changes
from verifield.review.documents import Entry, Summary
from verifield.review.index import Index
from verifield.review.queue import Item
from verifield.settings import Settings
from verifield.store import open_store
from workers.home import home

SIZES = (1_000, 100_000)
REQUESTS = 200
PATHS = {
    "list": "/v1/documents?limit=50",
    "list by status": "/v1/documents?limit=50&status=needs_review",
    "list by name": "/v1/documents?limit=50&name=statement",
    "queue": "/v1/queue?limit=50",
}


def invented(count: int) -> Iterator[Summary]:
    """A third need review, with three items each."""
    chance, now = random.Random(1), datetime.now(UTC)
    for number in range(count):
        document_id, name = f"{chance.getrandbits(256):064x}", f"statement-{chance.randrange(10**9)}.pdf"
        document = f"{document_id}-{'0' * 16}"
        items = [
            Item(document=document, name=name, revision=1, kind="block", subject=f"p1b{n}", confidence=chance.random())
            for n in range(3 * (number % 3 == 0))
        ]
        entry = Entry(
            id=document,
            document_id=document_id,
            name=name,
            reference=None,
            status=DocumentStatus.NEEDS_REVIEW if items else DocumentStatus.ACCEPTED,
            revision=1,
            document_type="bank-statement",
            pages=3,
            open_items=len(items),
            awaiting_model=False,
            error=None,
            updated_at=now - timedelta(seconds=number),
        )
        yield entry, items


def serve(stack: ExitStack, size: int) -> httpx.Client:
    folder = Path(stack.enter_context(TemporaryDirectory()))
    settings = Settings.load(store=str(folder))
    index = Index(home(settings).root)
    index.replace({entry.document_id: [(entry, items)] for entry, items in invented(size)})
    changes.ask_for(open_store(settings))
    index.note_seen([], datetime.now(UTC), "")
    index.close()
    environment = {name: value for name, value in os.environ.items() if not name.startswith("VERIFIELD_")}
    command = [*VERIFIELD, "serve", "--port", 0, "--store", folder]
    server = stack.enter_context(Process(command, folder / "log", environment))
    url, token = until(lambda: re.findall(r"(http://\S+)#token=(\S+)", server.log.read_text()))[0]
    headers = {"authorization": f"Bearer {token}"}
    client = stack.enter_context(httpx.Client(base_url=url, headers=headers, timeout=60, trust_env=False))
    assert sum(client.get("/v1/documents").json()["counts"].values()) == size
    return client


def median_milliseconds(clients: list[httpx.Client], path: str) -> list[float]:
    """Each walks through its pages, and starts again at the end. They take turns, so both meet the same load."""
    times: list[list[float]] = [[] for _ in clients]
    after = [""] * len(clients)
    for _ in range(REQUESTS):
        for number, client in enumerate(clients):
            began = time.perf_counter()
            reply = client.get(f"{path}&after={after[number]}").raise_for_status()
            times[number].append(1000 * (time.perf_counter() - began))
            after[number] = reply.json()["next"] or ""
    return list(map(statistics.median, times))


if __name__ == "__main__":
    with ExitStack() as resources:
        servers = [serve(resources, size) for size in SIZES]
        print(f"{'median ms':16}", *(f"{size:>9,}" for size in SIZES), "  ratio")
        for title, route in PATHS.items():
            few, many = median_milliseconds(servers, route)
            print(f"{title:16} {few:9.2f} {many:9.2f} {many / few:7.2f}")
