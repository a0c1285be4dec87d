"""Each interface, used as its docs say. Entering one starts it, and gives a function from a folder to JSON files."""

import multiprocessing
import os
import subprocess
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import httpx

from benchmarks.rig.processes import VERIFIELD, Process, until

Read = Callable[[Path, Path], object]


def run(*arguments: object) -> None:
    subprocess.run([*VERIFIELD, *map(str, arguments), "--quiet"], check=True)


@contextmanager
def python(scratch: Path) -> Iterator[Read]:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as program:
        yield lambda folder, out: program.submit(_extract_many, folder, out).result()


def _extract_many(folder: Path, out: Path) -> None:
    import verifield
    from verifield.export import as_json

    for path, result in verifield.extract_many(folder):
        with (out / f"{path.stem}.json").open("wb") as file:
            as_json.export(result, None, file)


@contextmanager
def cli(scratch: Path) -> Iterator[Read]:
    yield lambda folder, out: run("extract", folder, "--out", out)


@contextmanager
def http(scratch: Path) -> Iterator[Read]:
    def read(folder: Path, out: Path) -> None:
        jobs = {}
        for path in sorted(folder.iterdir()):
            with path.open("rb") as file:
                jobs[path] = api.post("/v1/jobs", files={"file": file}).raise_for_status().headers["location"]
        for path, job in jobs.items():
            until(lambda job=job: api.get(f"{job}?wait=600").json()["ending"], 7200)
            with api.stream("GET", f"{job}/result") as reply, (out / f"{path.stem}.json").open("wb") as file:
                file.writelines(reply.raise_for_status().iter_bytes())

    with _serving("serve", scratch) as api:
        yield read


@contextmanager
def fleet(scratch: Path) -> Iterator[Read]:
    with _serving("up", scratch):
        yield lambda folder, out: run("submit", folder, "--wait", "--out", out)


@contextmanager
def _serving(command: str, scratch: Path) -> Iterator[httpx.Client]:
    url, token = f"http://127.0.0.1:{os.environ['VERIFIELD_API_PORT']}", os.urandom(16).hex()
    with (
        Process([*VERIFIELD, command], scratch / "log", os.environ | {"VERIFIELD_API_TOKEN": token}),
        httpx.Client(base_url=url, headers={"authorization": f"Bearer {token}"}, timeout=700, trust_env=False) as api,
    ):
        until(lambda: api.get("/health").is_success, ignoring=httpx.TransportError)
        yield api


DOORS = {"Python": python, "CLI": cli, "HTTP": http, "Fleet": fleet}
