"""python -m benchmarks.fleet PART...: measures the fleet, on an otherwise idle machine.

throughput  pages a second against `extract`, with real OCR on generated scans
fairness    one real scan's time behind a document of 2,000 pages, against its time alone
scaling     pages a second from 1 to 32 OCR slots, with a stand-in that sleeps in place of a GPU
rate        the calls of three verify workers, as the server counts them
recovery    a job's time when its worker is killed, with default settings
cost        each service's processor time for a real scanned page, and what the page leaves in the store
polling     one poll of a bucket with 100,000 objects that are all known
"""

import argparse
import json
import signal
import statistics
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from unittest.mock import patch
from urllib.parse import parse_qs
from wsgiref.simple_server import WSGIRequestHandler, make_server

import psutil
import pymupdf

import verifield
from benchmarks.generate import dense, statement
from benchmarks.rig import reader
from benchmarks.rig.fleet import ROOT, Rig, configured, essence
from benchmarks.rig.processes import Process, until
from benchmarks.rig.servers import Redis
from producers.admission import Admission, InboxMessage
from producers.s3 import Poller
from tests.llm.stand_in import StandIn
from verifield.settings.core import usable_cores
from verifield.store.address import S3Address
from workers.pools import Pool

Figures = dict[str, Any]
GPU_SECONDS = 2.0


@contextmanager
def running(folder: Path, variables: dict[str, str] | None = None, **settings: object) -> Iterator[Rig]:
    with Redis(folder) as redis, configured(folder, variables, redis_url=redis.url, **settings), Rig(folder) as rig:
        rig.processes["redis"] = redis
        yield rig


def scans(count: int, pages: int, first_seed: int = 0) -> list[Path]:
    """Made once, and kept."""
    (folder := ROOT / ".cache" / "fleet-scans").mkdir(parents=True, exist_ok=True)
    files = {seed: folder / f"{seed}-{pages}.pdf" for seed in range(first_seed, first_seed + count)}
    for seed, file in files.items():
        if not file.exists():
            file.write_bytes(statement(dense(seed), seed, pages=pages).scanned("good").pdf)
    return list(files.values())


def warm_up(rig: Rig) -> None:
    rig.wait(list(map(rig.client.submit, scans(2 * usable_cores(), 1, 1000))))


def throughput(folder: Path) -> Figures:
    files, pages = scans(6, 4), 24
    with configured(folder, store=folder / "local"):
        list(verifield.extract_many(scans(2 * usable_cores(), 1, 1000)))
        started = time.monotonic()
        expected = dict(verifield.extract_many(files))
        local = pages / (time.monotonic() - started)
    with running(folder) as rig:
        rig.start("flower", "flower")
        rig.start_all()
        warm_up(rig)
        started = time.monotonic()
        results = rig.wait(list(map(rig.client.submit, files)))
        fleet = pages / (time.monotonic() - started)
    equal = all(essence(result) == essence(expected[file]) for file, result in zip(files, results, strict=True))
    return {"extract": local, "fleet": fleet, "ratio": fleet / local, "equal": equal}


def fairness(folder: Path) -> Figures:
    def seconds(file: Path) -> float:
        started = time.monotonic()
        rig.client.wait(rig.client.submit(file))
        return time.monotonic() - started

    small, huge, page = scans(8, 1, 2000), pymupdf.open(), pymupdf.open(scans(1, 1, 3000)[0])
    for number in range(2000):  # one scan, shifted a little each time so that no page comes from the cache
        sheet = huge.new_page(width=page[0].rect.width + number % 45, height=page[0].rect.height + number // 45)
        sheet.show_pdf_page(page[0].rect, page)
    huge.save(folder / "huge.pdf")
    with running(folder) as rig:
        rig.start_all()
        warm_up(rig)
        idle = statistics.median(map(seconds, small[:3]))
        job = rig.client.submit(folder / "huge.pdf")
        until(lambda: rig.client.fleet.ledger.backlogs()[Pool.OCR].waiting > 20)
        behind = list(map(seconds, small[3:]))
        status = rig.client.status(job)
    waiting = status.pages - status.pages_done
    return {"idle": idle, "behind": statistics.median(behind), "worst_ratio": max(behind) / idle, "waiting": waiting}


def scaling(folder: Path) -> Figures:
    rates = {}
    with running(folder, {"STAND_IN_SECONDS": str(GPU_SECONDS)}, ocr_engine="stand-in-gpu") as rig:
        rig.start_all(ocr=1)
        rig.wait([rig.submit(reader.scan(seed)) for seed in (-1, -2)])
        for slots in (1, 8, 32):
            rig.processes["ocr"].kill()
            worker = rig.start(f"ocr-{slots}", "worker", "ocr", "--concurrency", slots)
            rig.processes["ocr"] = worker
            rig.wait([rig.submit(reader.scan(-10 * slots))])
            documents = [reader.scan(100 * slots + seed, 10) for seed in range(slots)]
            started = time.monotonic()
            rig.wait(list(map(rig.submit, documents)))
            rates[slots] = 10 * slots / (time.monotonic() - started)
    return {f"{slots} slots": {"rate": rate, "of_linear": rate / slots / rates[1]} for slots, rate in rates.items()}


def rate(folder: Path) -> Figures:
    limit = 600
    with StandIn() as model, running(folder, model.environ, ocr_engine="stand-in", llm_calls_per_minute=limit) as rig:
        rig.start_all(verify_workers=3)
        rig.wait([rig.submit(reader.scan(seed, 100)) for seed in range(7)])
        by_worker = [
            rig.processes[name].log.read_text().count("work_done") for name in ("verify", "verify1", "verify2")
        ]
    times = [request.at for request in model.requests]
    busiest = {span: max(sum(start <= at < start + span for at in times) for start in times) for span in (1, 10, 60)}
    return {"limit_a_minute": limit, "most_calls_in_seconds": busiest, "by_worker": by_worker}


def recovery(folder: Path) -> Figures:
    with running(folder, {"STAND_IN_SECONDS": "1"}, ocr_engine="stand-in") as rig:
        rig.start_all(ocr=1)
        rig.wait([rig.submit(reader.scan(0))])
        figures, worker = {}, rig.processes["ocr"]
        for seed, victim in enumerate(("child", "worker"), 1):
            job = rig.submit(reader.scan(seed))
            until(lambda: rig.client.fleet.ledger.backlogs()[Pool.OCR].running)
            started = time.monotonic()
            if victim == "child":
                worker.children()[0].kill()
            else:
                worker.kill()
                worker.start()
            rig.wait([job])
            figures[f"seconds_after_killing_a_{victim}"] = time.monotonic() - started
    return figures


def cost(folder: Path) -> Figures:
    def spent(process: Process) -> float:
        return sum(sum(one.cpu_times()[:2]) for one in (psutil.Process(process.popen.pid), *process.children()))

    files, pages = scans(3, 4), 12
    with StandIn() as model, running(folder, model.environ) as rig:
        rig.start_all()
        warm_up(rig)
        watched, store = rig.processes, folder / "store"
        before, stored = {name: spent(process) for name, process in watched.items()}, set(store.rglob("*"))
        results = rig.wait(list(map(rig.client.submit, files)))
        milliseconds = {name: 1000 * (spent(process) - before[name]) / pages for name, process in watched.items()}
        new = [file for file in set(store.rglob("*")) - stored if file.is_file()]
    return {
        "cpu_ms_a_page": milliseconds,
        "calls_a_page": sum(result.usage.vision_calls + result.usage.llm_calls for result in results) / pages,
        "objects_a_page": len(new) / pages,
        "kb_a_page": sum(file.stat().st_size for file in new) / pages / 1000,
    }


def polling(folder: Path) -> Figures:
    """The bucket is a stand-in that only lists, since filling a real one would take many minutes."""
    pages = [_listing_page(number, 100) for number in range(100)]

    def list_objects(environ: dict[str, Any], respond: Any) -> list[bytes]:
        respond("200 OK", [])
        return [pages[int(parse_qs(environ["QUERY_STRING"]).get("continuation-token", ["0"])[0])]]

    with make_server("127.0.0.1", 0, list_objects) as server, patch.object(WSGIRequestHandler, "log_message") as asked:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        with running(folder, {"AWS_ENDPOINT_URL": f"http://127.0.0.1:{server.server_port}"}) as rig:
            poller = Poller(Admission(rig.client, "s3"), S3Address("inbox"), InboxMessage.model_construct(uri=""))
            with patch.object(poller, "_take", lambda _, mark: poller._seen.add(mark)):
                poller.poll()
            started, before = time.thread_time(), asked.call_count
            rest = poller.poll()
            figures = {"cpu_seconds": time.thread_time() - started, "seconds_to_next_poll": rest}
        server.shutdown()
    return figures | {"objects": len(poller._seen), "requests": asked.call_count - before}


def _listing_page(number: int, pages: int) -> bytes:
    about = f'<LastModified>2026-01-01T00:00:00.000Z</LastModified><ETag>"{"0" * 32}"</ETag><Size>9</Size>'
    objects = "".join(f"<Contents><Key>{number}/{index}.pdf</Key>{about}</Contents>" for index in range(1000))
    more = f"<IsTruncated>true</IsTruncated><NextContinuationToken>{number + 1}</NextContinuationToken>"
    return f"<ListBucketResult>{objects}{more if number + 1 < pages else ''}</ListBucketResult>".encode()


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the fleet is stopped too
    parts = {part.__name__: part for part in (throughput, fairness, scaling, rate, recovery, cost, polling)}
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("parts", nargs="+", choices=parts)
    for name in parser.parse_args().parts:
        with tempfile.TemporaryDirectory() as folder:
            rounded = json.loads(json.dumps(parts[name](Path(folder))), parse_float=lambda text: round(float(text), 3))
        print(name, json.dumps(rounded), flush=True)


if __name__ == "__main__":
    main()
