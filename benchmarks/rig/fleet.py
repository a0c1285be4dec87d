"""Workers as real processes, started with the commands that an operator uses."""

import os
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any
from unittest.mock import patch

from benchmarks.rig.processes import VERIFIELD, Process, until
from benchmarks.rig.servers import AWS, free_ports
from producers.client import Client
from verifield.local.executor import release_processes
from verifield.model.errors import VerifieldError
from verifield.model.result import Result
from verifield.results import OF_THE_RUN
from workers.pools import Pool

ROOT = Path(__file__).parents[2]
PLUGIN = Path(__file__).parent / "plugin"


def essence(result: Result) -> dict[str, Any]:
    return result.model_dump(mode="json", exclude=OF_THE_RUN)


@contextmanager
def configured(folder: Path, variables: Mapping[str, str] | None = None, **settings: object) -> Iterator[None]:
    """Sets up this process and those that it starts, with none of the user's own stores, keys or servers."""
    foreign = ("VERIFIELD_", "AWS_", "MODAL_", "CELERY_")
    kept = {name: os.environ[name] for name in os.environ if not name.startswith(foreign) or name == "VERIFIELD_MODELS"}
    ports = dict(zip(("flower_port", "metrics_port", "api_port"), free_ports(3), strict=True))
    settings = {"store": folder / "store", **ports} | settings
    given = {f"VERIFIELD_{name.upper()}": str(value) for name, value in settings.items()}
    paths = {"PYTHONPATH": f"{ROOT}{os.pathsep}{PLUGIN}", "STAND_IN_TALLY": str(folder / "pages-read")}
    with (
        patch.dict(os.environ, kept | AWS | paths | given | dict(variables or {}), clear=True),
        patch.object(sys, "path", [*sys.path, str(PLUGIN)]),
    ):
        release_processes()  # they have another environment
        yield
        release_processes()


def pages_read(folder: Path) -> Counter[str]:
    """How often a stand-in began each page, by its digest and width."""
    tally = folder / "pages-read"
    return Counter(tally.read_text().splitlines() if tally.exists() else [])


def verifield(*arguments: object) -> subprocess.CompletedProcess[str]:
    return subprocess.run([*VERIFIELD, *map(str, arguments)], capture_output=True, text=True, check=False)


class Rig(ExitStack):
    """A fleet with the settings that are in the environment."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.folder, self.client = folder, Client()
        self.processes: dict[str, Process] = {}

    def start(self, name: str, *arguments: object) -> Process:
        process = self.enter_context(Process([*VERIFIELD, *arguments], self.folder / f"{name}.log", dict(os.environ)))
        self.processes[name] = process
        return process

    def start_all(self, verify_workers: int = 1, **concurrency: int) -> None:
        for pool in Pool:
            flags = ["--concurrency", concurrency[pool]] if pool in concurrency else []
            for number in range(verify_workers if pool is Pool.VERIFY else 1):
                self.start(f"{pool}{number or ''}", "worker", pool, *flags)
        self.start("sweeper", "sweeper")
        self.await_members(len(Pool) + verify_workers)

    def await_members(self, count: int) -> None:
        until(lambda: self.client.fleet.members.count().total() >= count, 240, ignoring=VerifieldError)

    def submit(self, content: bytes, **options: Any) -> str:
        (file := self.folder / "scan.tif").write_bytes(content)
        return self.client.submit(file, **options)

    def wait(self, job_ids: list[str], timeout: float = 240) -> list[Result]:
        list(self.client.as_completed(job_ids, timeout))
        return list(map(self.client.wait, job_ids))
