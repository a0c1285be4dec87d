"""`verifield up`: the whole fleet on one machine."""

import fcntl
import os
import sys
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from verifield.local.sandbox import CHILD_ENVIRONMENT
from verifield.model.errors import Outage, SetupError
from verifield.ocr.readers import open_reader
from verifield.settings import Settings
from verifield.store.folder import FolderStore
from workers import home, logs
from workers.doctor import check_store
from workers.fleet import Fleet
from workers.local_redis import free_port, local_redis
from workers.loops import stop_signal
from workers.members import SWEEPER
from workers.pools import Pool
from workers.supervisor import Service, drain, supervise

SERVICES = {pool.value: ["worker", pool.value] for pool in Pool} | {
    name: [name] for name in (SWEEPER, "flower", "serve")
}
"""Each one's arguments to `verifield`."""
REDIS_PATIENCE = 30


def run(config: Path | None, flags: Mapping[str, object]) -> None:
    settings = Settings.load(config, **flags)
    logs.configure()
    fleet = Fleet(settings)
    check_store(fleet)
    if settings.ocr_engine != "native":
        open_reader(settings)  # said once here, rather than by a worker that keeps dying
    folder, stop = home.home(settings), stop_signal()
    with _only_one(folder):
        redis = [] if settings.redis_url else [local_redis(folder)]
        ports = {
            name: free_port(getattr(settings, name), settings.monitor_host) for name in ("flower_port", "metrics_port")
        }
        ports["api_port"] = free_port(settings.api_port, settings.api_host)
        given = {"config": config, **flags, **ports}
        environment = CHILD_ENVIRONMENT | os.environ
        environment |= {f"VERIFIELD_{name.upper()}": str(value) for name, value in given.items() if value is not None}
        verifield = [sys.executable, "-P", "-m", "verifield"]
        services = [Service(name, [*verifield, *arguments], environment) for name, arguments in SERVICES.items()]
        try:
            _wait_for_redis(fleet, redis, stop)
            while not stop.is_set() and not _is_complete(fleet):
                supervise([*redis, *services], stop, 0.2)
            if not stop.is_set():
                _greet(settings, ports)
            supervise([*redis, *services], stop)
        finally:
            with suppress(OSError):  # the terminal may be gone
                print("Stopping once the work in hand is done. Ctrl-C again stops at once.", flush=True)
            drain(services, settings.page_timeout, stop_signal())
            drain(redis, 10, threading.Event())


@contextmanager
def _only_one(folder: FolderStore) -> Iterator[None]:
    folder.create("lock", b"")
    with folder.local_path("lock").open("rb") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            message = "`verifield up` already runs for this store. Add to it with `verifield worker POOL`."
            raise SetupError("already_up", message) from None
        yield


def _wait_for_redis(fleet: Fleet, redis: list[Service], stop: threading.Event) -> None:
    until = time.monotonic() + (REDIS_PATIENCE if redis else 0)
    while not stop.is_set():
        supervise(redis, stop, 0.05)
        try:
            fleet.members.count()
        except Outage:
            if time.monotonic() < until:
                continue
            if redis:
                message = f"Redis doesn't start. Its log is {home.home(fleet.settings).root / 'redis.log'}."
                raise SetupError("no_redis", message) from None
            raise
        return


def _is_complete(fleet: Fleet) -> bool:
    with suppress(Outage):
        return set(fleet.members.count()) >= {*Pool, SWEEPER}
    return False


def _greet(settings: Settings, ports: Mapping[str, int]) -> None:
    host, (_, password_file) = settings.monitor_host, home.flower_password(settings)
    password = f"password in {password_file}" if password_file else "the flower_password setting"
    print(
        "The fleet is ready. Send it documents with `verifield submit FILE --wait`.",
        f"  Store    {settings.store}",
        f"  Viewer   http://{settings.api_host}:{ports['api_port']}/ (also the HTTP API)",
        f"  Flower   http://{host}:{ports['flower_port']} (user verifield, {password})",
        f"  Metrics  http://{host}:{ports['metrics_port']}/metrics",
        sep="\n",
        flush=True,
    )
