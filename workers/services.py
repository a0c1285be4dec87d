"""Starts a pool's worker, or Flower, in this process."""

import os
import socket
from contextlib import suppress

from verifield.local.sandbox import CHILD_ENVIRONMENT
from verifield.model.errors import Outage
from verifield.settings import Settings
from workers import home, logs
from workers.fleet import Fleet
from workers.pools import Pool


def run_worker(pool: Pool, settings: Settings, concurrency: int | None) -> None:
    os.environ.update(CHILD_ENVIRONMENT | os.environ)  # before numpy loads
    from verifield.ocr.readers import open_reader
    from workers.tasks import worker_app

    logs.configure()
    with suppress(Outage):
        Fleet(settings).members.count()
    # Work that only waits runs on threads; work that computes, or that a file can crash, in child processes.
    threads = settings.llm_concurrency if pool is Pool.VERIFY else 0
    if pool is Pool.OCR and settings.ocr_engine != "native":
        threads = open_reader(settings).remote_slots
    # Two at least where one long document could otherwise hold up all others.
    processes = settings.processes if pool is Pool.OCR else max(2, settings.processes // 2)
    options = {
        "queues": pool.value,
        "pool": "threads" if threads else "prefork",
        "concurrency": concurrency or threads or processes,
        "hostname": f"{pool}-{os.getpid()}@{socket.gethostname()}",
    }
    arguments = [f"--{name}={value}" for name, value in options.items()]
    worker_app(settings).start(["--quiet", "worker", *arguments, "--without-mingle", "--without-gossip"])


def run_flower(settings: Settings) -> None:
    from flower.options import options

    logs.configure()
    # Set here, since anyone can read a command line.
    options.basic_auth = [f"verifield:{home.flower_password(settings)[0]}"]
    flags = [f"--address={settings.monitor_host}", f"--port={settings.flower_port}", "--read-only=true"]
    # Flower would otherwise run any flowerconfig.py in the current folder.
    flags += [f"--conf={os.devnull}", "--logging=none", "--purge-offline-workers=600"]
    flags += ["--tasks-columns=name,uuid,state,result,exception,received,runtime,worker"]
    Fleet(settings).celery.start(["--quiet", "flower", *flags])
