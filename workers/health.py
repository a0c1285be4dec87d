"""python -m workers.health ROLE: succeeds if this host runs a live service or pool's worker of that name."""

import sys

import httpx

from verifield.settings import Settings
from workers.fleet import Fleet


def is_healthy(role: str, settings: Settings) -> bool:
    places = {"flower": f"{settings.flower_port}/healthcheck", "serve": f"{settings.api_port}/health"}
    if role in places:
        return httpx.get(f"http://127.0.0.1:{places[role]}", trust_env=False).is_success
    return Fleet(settings).members.runs_here(role)


if __name__ == "__main__":
    sys.exit(not is_healthy(sys.argv[1], Settings.load()))
