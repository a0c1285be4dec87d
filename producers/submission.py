"""`verifield submit`: sends files, and may wait for their results."""

import sys
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from producers.client import Client
from verifield.cli.summary import printable
from verifield.intake import Input, as_path, display_name
from verifield.local.runner import Progress, unstored_failure
from verifield.model.errors import BadInput, Outage, SetupError, VerifieldError
from verifield.model.job import Failure
from verifield.model.result import Result
from workers.members import SWEEPER
from workers.pools import Pool

AT_ONCE = 4
PATIENCE = 30
"""Seconds before a wait with no workers is remarked on."""

Sent = tuple[Input, str | BadInput]


def send(files: Sequence[Input], submit: Callable[[Input], str]) -> Iterator[Sent]:
    """Each file with its job's id, or why it was refused."""

    def attempt(file: Input) -> Sent:
        try:
            return file, submit(file)
        except BadInput as error:
            return file, error

    threads = ThreadPoolExecutor(AT_ONCE)
    try:
        yield from threads.map(attempt, files)
    finally:
        threads.shutdown(cancel_futures=True)


def print_ids(sent: Iterator[Sent]) -> int:
    """Returns the exit status."""
    status = 0
    for file, job in sent:
        if isinstance(job, str):
            print(job, printable(str(file)), sep="  ", flush=True)
        else:
            print(printable(f"{file}: failed. {job.message}"), file=sys.stderr)
            status = 1
    return status


def await_results(client: Client, sent: Iterator[Sent], progress: Progress | None) -> Iterator[tuple[Path, Result]]:
    files: dict[str, Input] = {}
    for file, job in sent:
        if isinstance(job, str):
            files[job] = file
        else:
            yield as_path(file), unstored_failure("", display_name(file), Failure.of(job))
    watch = _Watch(client, progress)
    for job_id in client.as_completed(files, on_poll=watch.update):
        result = _result(client, job_id, display_name(files[job_id]))
        watch.pages_ended += max(1, len(result.pages))
        yield as_path(files[job_id]), result
        del result  # before the next is loaded


def _result(client: Client, job_id: str, name: str) -> Result:
    while True:
        try:
            return client.wait(job_id)
        except Outage:
            time.sleep(1)
        except SetupError:
            raise
        except VerifieldError as error:  # cancelled or purged
            return unstored_failure("", name, Failure.of(error))


class _Watch:
    """Shows progress, and says so if the wait can't end."""

    MOST_ASKED = 200

    def __init__(self, client: Client, progress: Progress | None) -> None:
        self._fleet, self._progress = client.fleet, progress
        self._warn_at = time.monotonic() + PATIENCE
        self.pages_ended = 0

    def update(self, tickets: list[str]) -> None:
        if self._progress:
            counts = list(map(self._fleet.ledger.progress, tickets[: self.MOST_ASKED]))
            total = len(tickets) + sum(max(0, pages - 1) for _, pages in counts)
            self._progress(self.pages_ended + sum(done for done, _ in counts), self.pages_ended + total)
        if time.monotonic() > self._warn_at:
            self._warn_at, alive = float("inf"), self._fleet.members.count()
            if missing := [role for role in (*Pool, SWEEPER) if not alive[role]]:
                print(f"verifield: Waiting, but nothing runs as {', '.join(missing)}. Start them.", file=sys.stderr)
