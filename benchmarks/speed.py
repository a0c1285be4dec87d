"""`make bench`: Verifield beside its peers, in one run, each in a fresh process with all cores."""

import argparse
import multiprocessing
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from benchmarks.generate import dense, statement
from benchmarks.peers import PEERS, run_peer
from benchmarks.rig.processes import VERIFIELD
from modal_gpu.cost import dollars_per_thousand_pages
from verifield.api import extract_files
from verifield.evaluate.figures import Tally
from verifield.evaluate.truth import labelled_documents
from verifield.local.executor import release_processes
from verifield.model.job import Options
from verifield.model.result import Result
from verifield.settings import Settings
from verifield.stages import Services

Run = Callable[[list[Path], Path], tuple[float, list[Result]]]
NO_MODEL = {"VERIFIELD_LLM_API_KEY": "", "VERIFIELD_LLM_URL": ""}
PAGES_A_FILE = 4
FIRST_SEED = 7000
"""Apart from the seeds that anything was tuned or fitted on."""
DIGITAL_FILES = 25
SETS = ("scans", "digital", "embedded", "corpus")
TITLES = {
    "scans": "Dense statements, scanned at 200 dpi",
    "digital": "Dense statements, born digital",
    "embedded": "Dense statements, born digital with embedded fonts",
    "corpus": "The corpus",
}


def run_library(engine: str | None, files: list[Path], warm_up: Path) -> tuple[float, list[Result]]:
    """From file to stored result, with the models already loaded."""
    with tempfile.TemporaryDirectory() as store:
        services = Services(Settings.load(store=store, ocr_engine=engine).without_llm())
        list(extract_files([warm_up], Options(), services))
        gpu_seconds = getattr(services.reader, "gpu_seconds", None) if services.settings.ocr_engine == "modal" else None
        started = time.perf_counter()
        results = dict(extract_files(files, Options(), services))
        seconds = time.perf_counter() - started
        if gpu_seconds is not None and (pages := sum(result.usage.ocr_pages for result in results.values())):
            worked = getattr(services.reader, "gpu_seconds", 0.0) - gpu_seconds
            print(f"Modal: ${dollars_per_thousand_pages(worked, pages, services.settings):.3f} per 1,000 pages")
        release_processes()
    return seconds, [results[file] for file in files]


def run_command(engine: str | None, files: list[Path], warm_up: Path) -> tuple[float, list[Result]]:
    """The whole command, start-up included."""
    with tempfile.TemporaryDirectory() as scratch:
        command = [*VERIFIELD, "extract", *map(str, files), "--quiet"]
        command += ["--store", f"{scratch}/store", "--out", scratch, *(["--engine", engine] if engine else [])]
        started = time.perf_counter()
        subprocess.run(command, check=False, env=os.environ | NO_MODEL)
        seconds = time.perf_counter() - started
        return seconds, [Result.model_validate_json(Path(scratch, f"{file.stem}.json").read_bytes()) for file in files]


def measure(run: Run, files: list[Path], warm_up: Path) -> tuple[float, str]:
    """Pages a second, and the other cells of the table's row."""
    seconds, results = run(files, warm_up)
    if failed := next((result.error for result in results if result.error), None):
        raise SystemExit(failed.message)
    tally, truths = Tally(), labelled_documents(files)
    for file, result in zip(files, results, strict=True):
        tally.add(result, truths[file])
    counts, pages = tally.counts, sum(len(result.pages) for result in results)
    peak = max(resource.getrusage(who).ru_maxrss for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    megabytes = peak / (1e6 if sys.platform == "darwin" else 1e3)
    return pages / seconds, f"{pages} | {counts['exact'] / max(counts['lines'], 1):.2%} | {megabytes:,.0f} MB"


def compare(title: str, entries: list[tuple[str, Run, list[Path]]], warm_up: Path, rounds: int = 1) -> None:
    """The readers take turns, since a shared machine's speed drifts. Each is judged by its median."""
    measured: dict[str, list[tuple[float, str]]] = {name: [] for name, _, _ in entries}
    for name, run, files in entries * rounds:
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
            measured[name].append(fresh.submit(measure, run, files, warm_up).result())
    print(f"\n{title}\n\n| Reader | Pages/s | First row is | Pages | Lines exact | Largest process |\n|{'---|' * 6}")
    ours = 0.0
    for name, runs in measured.items():
        speed, cells = statistics.median_low(runs)
        ours = ours or speed
        each = f" ({', '.join(f'{speed:.2f}' for speed, _ in runs)})" if rounds > 1 else ""
        print(f"| {name} | {speed:.2f}{each} | {ours / speed:.2f}× | {cells} |", flush=True)


def generate(folder: Path, kind: str, count: int, first_seed: int = FIRST_SEED) -> list[Path]:
    documents = (
        statement(dense(seed), seed, pages=PAGES_A_FILE, embed_fonts=kind == "embedded")
        for seed in range(first_seed, first_seed + count)
    )
    return [(one.scanned("good") if kind == "scans" else one).save(folder, f"{kind}-{one.seed}") for one in documents]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, help="a folder of documents with truth files, such as SROIE's receipts")
    parser.add_argument("--sets", nargs="+", choices=SETS, default=SETS)
    parser.add_argument("--pages", type=int, default=20, help="scanned pages to generate")
    parser.add_argument("--engine", help="Verifield's OCR engine")
    parser.add_argument("--peers", nargs="*", choices=("rapidocr", "paddleocr"), default=("rapidocr",))
    parser.add_argument("--rounds", type=int, default=1, help="turns for each reader")
    parser.add_argument("--warm", action="store_true", help="also time Verifield with its models already loaded")
    arguments = parser.parse_args()
    peers = [name for name, peer in PEERS.items() if peer.__name__ in arguments.peers]

    for kind in arguments.sets:
        if kind == "corpus" and not arguments.corpus:
            continue
        with tempfile.TemporaryDirectory() as scratch:
            folder, is_scanned = Path(scratch), kind in ("scans", "corpus")
            (warm_up,) = generate(folder, "scans" if is_scanned else kind, 1, FIRST_SEED - 1)
            if kind == "corpus":
                files = list(labelled_documents([arguments.corpus]))
            else:
                files = generate(folder, kind, -(-arguments.pages // PAGES_A_FILE) if is_scanned else DIGITAL_FILES)
            entries: list[tuple[str, Run, list[Path]]] = [
                ("Verifield, the whole command", partial(run_command, arguments.engine), files)
            ]
            if arguments.warm:
                entries.insert(0, ("Verifield, file to result", partial(run_library, arguments.engine), files))
            # The peers read a born-digital page as slowly as a scan, so one file is enough to time them.
            entries += [(name, partial(run_peer, name), files if is_scanned else files[:1]) for name in peers]
            compare(TITLES[kind], entries, warm_up, arguments.rounds)


if __name__ == "__main__":
    main()
