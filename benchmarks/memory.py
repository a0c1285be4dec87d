"""python -m benchmarks.memory: the memory of `extract`'s processes over many scanned pages of differing sizes."""

import argparse
import random
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pymupdf

from benchmarks.rig.processes import VERIFIELD

PARTS = 5


def write_scans(path: Path, count: int) -> None:
    """Few lines to a page, so that the run is quick. It is the sizes that make an engine's memory grow."""
    chance = random.Random(0)
    with pymupdf.open() as printed, pymupdf.open() as scans:
        for number in range(count):
            size = {"width": chance.uniform(300, 850), "height": chance.uniform(300, 1200)}
            page = printed.new_page(**size)
            for _ in range(3):
                place = chance.uniform(10, size["width"] - 250), chance.uniform(20, size["height"] - 10)
                page.insert_text(place, f"Page {number} " + "total due " * chance.randint(0, 3))
            picture = page.get_pixmap(dpi=chance.choice((120, 150, 200)), colorspace=pymupdf.csGRAY)
            scans.new_page(**size).insert_image(page.rect, stream=picture.tobytes("jpg"))
        scans.save(path)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.memory", description=__doc__)
    parser.add_argument("--pages", type=int, default=500)
    count = parser.parse_args().pages
    with tempfile.TemporaryDirectory() as folder:
        write_scans(scan := Path(folder, "scan.pdf"), count)
        command = [*VERIFIELD, "extract", str(scan), "--quiet"]
        run, largest = (
            psutil.Popen([*command, "--out", folder, "--store", f"{folder}/store"], stdout=subprocess.DEVNULL),
            [],
        )
        while run.poll() is None:
            with suppress(psutil.Error):
                largest.append(max(process.memory_info().rss for process in (run, *run.children())))
            time.sleep(0.05)
    peaks = (max(largest[len(largest) * part // PARTS : len(largest) * (part + 1) // PARTS]) for part in range(PARTS))
    print(
        f"Exit status {run.returncode}. The largest process in each fifth of the run:",
        *(f"{peak >> 20} MB" for peak in peaks),
    )


if __name__ == "__main__":
    main()
