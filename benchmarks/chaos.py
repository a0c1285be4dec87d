"""python -m benchmarks.chaos [--weed PROGRAM]: sends documents through a fleet while everything around it fails.

Redis, the workers and the S3 server are real. OCR and the model are stand-ins that count what they are asked.
"""

import argparse
import json
import os
import random
import signal
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import psutil
import redis

import verifield
from benchmarks.rig import reader
from benchmarks.rig.fleet import Rig, configured, essence, pages_read
from benchmarks.rig.processes import until
from benchmarks.rig.servers import Redis, Relay, s3_server
from benchmarks.rig.webhook import Webhook
from tests.llm import stand_in
from verifield.model.base import digest
from verifield.model.errors import VerifieldError
from workers.pools import Pool

CALL_SECONDS = 0.3
POISON_PAGE = 2
SLACK = 1.0
"""Seconds between a reply leaving the server and its being in the store."""


@dataclass
class Report:
    documents: int
    pages: int
    seconds: float = 0
    faults: Counter[str] = field(default_factory=Counter)
    stuck: int = 0
    different: int = 0
    unannounced: int = 0
    poison: str = ""
    poison_tries: int = 0
    calls: int = 0
    calls_throttled: int = 0
    calls_sent_twice: int = 0
    calls_sent_twice_without_cause: int = 0
    pages_read_twice: int = 0
    keys_left_in_ledger: int = 0

    @property
    def passed(self) -> bool:
        wrong = self.stuck + self.different + self.unannounced + self.calls_sent_twice_without_cause
        return not wrong and not self.keys_left_in_ledger and f"page {POISON_PAGE}." in self.poison


class Model:
    """Answers each question the same way, and notes when."""

    def __init__(self) -> None:
        self.storm_until, self.throttled, self.seconds = 0.0, 0, 0.0
        self.answered: dict[str, list[float]] = {}

    def __call__(self, request: stand_in.Request) -> stand_in.Reply:
        if time.monotonic() < self.storm_until:
            self.throttled += 1
            return stand_in.error(429, retry_after=random.choice([None, 1]))
        self.answered.setdefault(digest(request.body), []).append(request.at)
        return replace(stand_in.completion(stand_in.reads(lambda _: reader.TEXT)(request)), delay=self.seconds)


class Saboteur:
    def __init__(self, rig: Rig, server: Redis, relay: Relay, model: Model, outage: float) -> None:
        self._rig, self._redis, self._relay, self._model, self._outage = rig, server, relay, model, outage
        self._restarting = threading.Lock()
        self.done: Counter[str] = Counter()
        self.cuts: list[tuple[float, float]] = []
        """When something that a call in flight depends on was killed or away."""

    def plan(self, rounds: int) -> list[tuple[Callable[..., None], tuple[str, ...]]]:
        children = [(self.kill_child, (pool,)) for pool in (Pool.OCR, Pool.PREPARE, Pool.ASSEMBLE)]
        workers = [(self.kill_worker, (name,)) for name in (*Pool, "sweeper")]
        faults = [*children, *workers, (self.restart_redis, ())] * rounds
        faults += [(fault, ()) for fault in (self.wipe_redis, self.cut_s3, self.storm)]
        random.Random(0).shuffle(faults)
        return faults

    def kill_child(self, name: str) -> None:
        with suppress(psutil.NoSuchProcess):
            until(self._rig.processes[name].children)[0].kill()

    def kill_worker(self, name: str) -> None:
        process = self._rig.processes[name]
        with self._restarting:
            process.kill()
            if name == Pool.VERIFY:
                self.cuts.append((time.monotonic(), time.monotonic()))
            starts = process.log.read_text().count('_ready"')
            process.start()
        until(lambda: process.log.read_text().count('_ready"') > starts)

    def supervise(self, stop: threading.Event) -> None:
        """As `up` and Docker do. Celery exits if a child is killed while the worker is still starting."""
        while not stop.wait(0.5):
            with self._restarting:
                for process in self._rig.processes.values():
                    if process.popen.poll() is not None:
                        self.done["worker_exited"] += 1
                        process.start()

    def restart_redis(self, wipe: bool = False) -> None:
        self._redis.kill()
        started = time.monotonic()
        if wipe:
            self._redis.wipe()
        time.sleep(1)
        self._redis.start()
        if wipe:
            self.cuts.append((started, time.monotonic()))

    def wipe_redis(self) -> None:
        self.restart_redis(wipe=True)

    def cut_s3(self) -> None:
        self._relay.is_cut = True
        time.sleep(self._outage)
        self._relay.is_cut = False

    def storm(self) -> None:
        self._model.storm_until = time.monotonic() + 60
        before = self._model.throttled
        with suppress(TimeoutError):
            until(lambda: self._model.throttled > before, 60)
        self._model.storm_until = time.monotonic() + self._outage

    def garble_messages(self, stop: threading.Event) -> None:
        """Doubles queued messages, and drops a few."""
        while not stop.wait(0.1):
            with suppress(redis.RedisError):
                pool = random.choice(list(Pool)).value
                if random.random() < 0.2:
                    self.done["dropped_message"] += self._redis.client.rpop(pool) is not None
                elif message := self._redis.client.lindex(pool, -1):
                    self._redis.client.rpush(pool, message)
                    self.done["doubled_message"] += 1


def run(folder: Path, documents: int, rounds: int, outage: float, weed: str | None, **settings: Any) -> Report:
    lengths = [1 + seed % 4 for seed in range(documents)]
    files = [folder / f"{seed}.tif" for seed in range(documents)]
    for seed, file in enumerate(files):
        file.write_bytes(reader.scan(seed, lengths[seed]))
    (poison := folder / "poison.tif").write_bytes(reader.scan(-1, 3, {POISON_PAGE: reader.POISON}))
    report, model = Report(documents, sum(lengths)), Model()

    with ExitStack() as stack:
        llm = stack.enter_context(stand_in.StandIn(model))
        announced = stack.enter_context(Webhook())
        with configured(folder, llm.environ, ocr_engine="stand-in"):
            undisturbed = {file: essence(result) for file, result in verifield.extract_many(files)}
        (folder / "pages-read").unlink()
        model.answered, model.seconds = {}, CALL_SECONDS

        server = stack.enter_context(Redis(folder))
        relay = stack.enter_context(Relay(stack.enter_context(s3_server(folder, weed))))
        variables = {"AWS_ENDPOINT_URL": relay.endpoint, "STAND_IN_SECONDS": "0.2", "XDG_CACHE_HOME": str(folder)}
        settings |= {"store": "s3://verifield/chaos", "redis_url": server.url, "ocr_engine": "stand-in"}
        stack.enter_context(configured(folder, llm.environ | announced.environ | variables, **settings))
        rig = stack.enter_context(Rig(folder))
        rig.start_all(ocr=2)

        started, saboteur = time.monotonic(), Saboteur(rig, server, relay, model, outage)
        threads = stack.enter_context(ThreadPoolExecutor())
        stack.callback((calm := threading.Event()).set)
        for chore in (saboteur.garble_messages, saboteur.supervise):
            threads.submit(chore, calm)
        jobs, plan = {poison: rig.client.submit(poison)}, saboteur.plan(rounds)
        for index, (fault, arguments) in enumerate(plan):
            jobs |= {file: rig.client.submit(file) for file in files[index :: len(plan)]}
            _await_work(rig, llm, *arguments)
            fault(*arguments)
            saboteur.done[fault.__name__] += 1
        with suppress(TimeoutError):
            list(rig.client.as_completed(jobs.values(), 200))
            until(lambda: set(jobs.values()) <= announced.job_ids() and not _ledger_keys(server), 90)
        report.seconds, report.faults = round(time.monotonic() - started), saboteur.done

        results = {file: rig.client.result(job_id) for file, job_id in jobs.items()}
        report.stuck = sum(result is None for result in results.values())
        report.poison = failed.error.message if (failed := results.pop(poison)) and failed.error else ""
        report.different = sum(
            bool(result) and essence(result) != undisturbed[file] for file, result in results.items()
        )
        report.unannounced = len(set(jobs.values()) - announced.job_ids())
        report.keys_left_in_ledger = len(_ledger_keys(server))
    _count_repeats(report, model, saboteur.cuts, pages_read(folder))
    return report


def _await_work(rig: Rig, llm: stand_in.StandIn, target: str = "") -> None:
    """So that a fault strikes work in hand: the target's, or else a model call."""
    with suppress(TimeoutError):
        if target in (Pool.PREPARE, Pool.OCR, Pool.ASSEMBLE):
            until(lambda: rig.client.fleet.ledger.backlogs()[Pool(target)].running, 10, ignoring=VerifieldError)
        else:
            until(lambda: llm.in_flight, 10)


def _ledger_keys(server: Redis) -> list[str]:
    kinds = ("job", "items", "outcomes", "ready", "waiting", "later", "twins", "subjects", "held", "leases")
    return [key for kind in kinds for key in server.client.keys(f"verifield:{kind}*")]


def _count_repeats(report: Report, model: Model, cuts: list[tuple[float, float]], reads: Counter[str]) -> None:
    repeated = [at for times in model.answered.values() for at in times[:-1]]
    report.calls, report.calls_throttled, report.calls_sent_twice = len(model.answered), model.throttled, len(repeated)
    report.calls_sent_twice_without_cause = sum(
        not any(start - CALL_SECONDS - SLACK <= at <= end + SLACK for start, end in cuts) for at in repeated
    )
    report.poison_tries = sum(count for page, count in reads.items() if page.endswith(f" {reader.POISON}"))
    report.pages_read_twice = sum(count - 1 for page, count in reads.items() if page.endswith(f" {reader.WIDTH}"))


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the fleet is stopped too
    parser = argparse.ArgumentParser(prog="python -m benchmarks.chaos", description=__doc__)
    parser.add_argument("--weed", type=os.path.abspath, help="SeaweedFS's program; without it, S3 is moto")
    parser.add_argument("--documents", type=int, default=200)
    parser.add_argument("--rounds", type=int, default=3, help="how often each kill and restart happens")
    parser.add_argument("--outage", type=float, default=20, help="seconds of S3's outage, and of the 429s")
    parser.add_argument("--keep", type=Path, help="a new folder for the logs and data")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        folder.mkdir(exist_ok=not options.keep)
        report = run(folder.absolute(), options.documents, options.rounds, options.outage, options.weed)
    print(json.dumps(vars(report) | {"passed": report.passed}, indent=2))
    raise SystemExit(not report.passed)


if __name__ == "__main__":
    main()
