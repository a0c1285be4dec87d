"""The server, in the test's process or in its own."""

import os
import re
from contextlib import contextmanager

import httpx
from starlette.testclient import TestClient

from benchmarks.rig.processes import VERIFIELD, Process, until
from producers.http.app import make_app
from producers.http.tokens import Tokens
from verifield.settings import Settings

TOKENS = {"ada": "token-of-ada", "ben": "token-of-ben"}


def bearer(token):
    return {"authorization": f"Bearer {token}"}


@contextmanager
def served(**flags):
    settings = Settings.load(api_tokens=TOKENS, processes=1, **flags)
    with TestClient(make_app(settings, Tokens(settings)), headers=bearer(TOKENS["ada"])) as client:
        yield client


@contextmanager
def serve_command(log, **environment):
    """Gives a client with the token that was shown, if any was. The server is killed at the end."""
    command = [*VERIFIELD, "serve", "--port", 0]
    with Process(command, log, os.environ | environment):
        url, token = until(lambda: re.search(r"(http://\S+?/)(?:#token=(\S+))?\n", log.read_text())).groups()
        with httpx.Client(base_url=url, headers=bearer(token), timeout=120, trust_env=False) as client:
            yield client


def upload(client, content, name="scan.tif", wait=120, headers=None, **form):
    return client.post(f"/v1/jobs?wait={wait}", files={"file": (name, content)}, data=form, headers=headers)


def decide(client, document, revision, *actions, headers=None):
    body = {"revision": revision, "actions": actions}
    return client.post(f"/v1/documents/{document}/decisions", json=body, headers=headers)


def refusal(reply):
    return reply.status_code, reply.json()["error"]["code"]
