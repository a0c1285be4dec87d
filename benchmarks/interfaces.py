"""python -m benchmarks.interfaces: each interface and export, on small and large inputs, with time and memory.

Cold includes starting the interface, on an empty store. Warm is other documents of the same kind after that, and
cached is the first ones again. Large inputs have no warm run, since starting is next to nothing of their time.
"""

import argparse
import re
import signal
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from benchmarks.rig.doors import DOORS, run


@contextmanager
def largest_process() -> Iterator[list[int]]:
    """Holds the most memory, in MB, that any process below this one has had."""
    peak, stop = [0], threading.Event()

    def watch() -> None:
        while not stop.wait(0.1):
            for process in psutil.Process().children(recursive=True):
                with suppress(psutil.Error):
                    peak[0] = max(peak[0], process.memory_info().rss // 10**6)

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield peak
    finally:
        stop.set()


def time_door(name: str, folders: list[Path], scratch: Path) -> str:
    """The table's cell: seconds for each folder in turn, the first with the start, and the largest process."""
    seconds, started = [], time.perf_counter()
    with largest_process() as peak, DOORS[name](scratch) as read:
        for number, folder in enumerate(folders):
            (out := scratch / f"out-{number}").mkdir()
            read(folder, out)
            seconds.append(time.perf_counter() - started)
            _require_results(folder, out)
            started = time.perf_counter()
    return f"{' / '.join(map(_rounded, seconds))} s, {peak[0]:,} MB"


def time_export(format: str, folder: Path, scratch: Path) -> str:
    started = time.perf_counter()
    with largest_process() as peak, tempfile.TemporaryDirectory(dir=scratch) as out:
        run("extract", folder, "--out", out, "--format", format)
        return f"{_rounded(time.perf_counter() - started)} s, {peak[0]:,} MB"


def _require_results(folder: Path, out: Path) -> None:
    for path in folder.iterdir():
        with (out / f"{path.stem}.json").open("rb") as file:
            status = re.search(rb'"status": ?"(\w+)"', file.read(4096))
        if not status or status[1] == b"failed":
            raise SystemExit(f"{path} has no result.")


def _rounded(seconds: float) -> str:
    return f"{seconds:.{0 if seconds >= 10 else 1 if seconds >= 1 else 2}f}"


def _row(*cells: object) -> str:
    return f"| {' | '.join(map(str, cells))} |"


def main() -> None:
    # Not at the top: the Python interface's own process loads this module, and its start is timed.
    from benchmarks.rig.fleet import configured
    from benchmarks.workloads import KINDS, Workload
    from verifield.export import FORMATS

    parser = argparse.ArgumentParser(prog="python -m benchmarks.interfaces", description=__doc__)
    parser.add_argument("--interfaces", nargs="+", choices=DOORS, default=list(DOORS))
    parser.add_argument("--kinds", nargs="+", choices=KINDS, default=KINDS)
    parser.add_argument("--pages", nargs="*", type=int, default=(1, 20, 2000), help="sizes of one file")
    parser.add_argument("--files", nargs="*", type=int, default=(1000,), help="numbers of small files")
    parser.add_argument("--exports", action="store_true", help="also time each format, after the CLI's runs")
    arguments = parser.parse_args()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the servers are stopped too

    sizes = [(1, pages) for pages in arguments.pages] + [(files, 1) for files in arguments.files]
    exports = []
    print(_row("Cold / warm / cached", *arguments.interfaces), "|---" * (len(arguments.interfaces) + 1) + "|", sep="\n")
    for workload in (Workload(kind, *size) for size in sizes for kind in arguments.kinds):
        folders = [workload.folder(edition) for edition in ((0, 1, 0) if workload.is_small else (0, 0))]
        cells = []
        for name in arguments.interfaces:
            with tempfile.TemporaryDirectory() as folder, configured(scratch := Path(folder)):
                cells.append(time_door(name, folders, scratch))
                if name == "CLI" and arguments.exports:
                    exports.append(_row(workload, *(time_export(format, folders[0], scratch) for format in FORMATS)))
        print(_row(workload, *cells), flush=True)
    if exports:
        print("", _row("Cached, with the export", *FORMATS), "|---" * (len(FORMATS) + 1) + "|", *exports, sep="\n")


if __name__ == "__main__":
    main()
