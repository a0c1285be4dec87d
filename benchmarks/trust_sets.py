"""The generated scans on which the risk model is fitted, and those on which it is measured."""

from itertools import cycle, islice
from pathlib import Path

from benchmarks.generate import LAYOUTS, statement


def write_scans(folder: Path, qualities: list[str], count: int, first_seed: int) -> Path:
    """One-page statements of 22 rows, going round the layouts and the qualities."""
    kinds = islice(zip(cycle(LAYOUTS.items()), cycle(qualities)), count)
    for seed, ((name, layout), quality) in enumerate(kinds, first_seed):
        if not (folder / f"{quality}-{name}-{seed}.pdf").exists():
            statement(layout, seed, rows=22).scanned(quality).save(folder, f"{quality}-{name}-{seed}")
    return folder
