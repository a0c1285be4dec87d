"""python -m workers.health ROLE: succeeds if this host runs a live `flower`, `sweeper`, `ingest` or pool's worker."""

import sys

import httpx

from verifield.settings import Settings
from workers.fleet import Fleet


def is_healthy(role: str, settings: Settings) -> bool:
    if role == "flower":
        return httpx.get(f"http://127.0.0.1:{settings.flower_port}/healthcheck", trust_env=False).is_success
    return Fleet(settings).members.runs_here(role)


if __name__ == "__main__":
    sys.exit(not is_healthy(sys.argv[1], Settings.load()))
