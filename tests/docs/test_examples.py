"""Runs the manual's blocks of shell and Python as they stand, in a folder that has the files that they name."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import ExitStack
from itertools import groupby
from pathlib import Path

import pytest

from benchmarks.rig.processes import Process, until
from benchmarks.rig.servers import Redis, aws_client, free_ports, s3_server
from tests.docs.markdown import PAGES, ROOT, examples

NOT_RUN = {
    "make demo": "It installs packages. tests/pipeline runs its command.",
    "pip install": "It installs packages.",
    "make bench": "It takes minutes.",
    "python -m benchmarks.": "It takes minutes.",
    "python -m verifield.export.result_schema": "It writes to the checkout. tests/export compares its output.",
    "docker compose": "It needs Docker. tests/fleet runs each service's command.",
    "export VERIFIELD_LLM_": "It names a model's server. tests/llm has a stand-in.",
    "VERIFIELD_OCR_LANGUAGE=": "It needs weights that the tests lack.",
    "verifield audit truth": "It needs a reviewer's decisions. tests/review makes some, and runs it.",
}
"""A block that holds one of these is left out, for the reason given."""
KNOWN_LINE = re.compile(r"\. \.venv/bin/activate|(\w+=\$\()?verifield |curl .*//127\.0\.0\.1:8000/|redis-cli -u ")
SERVICES = {"verifield up": "The fleet is ready", "verifield serve": "Verifield is at", "verifield ingest": "started"}
"""Commands that keep running, and what each says once it is ready."""
ON_A_FLEET = [ROOT / "docs" / name for name in ("fleet.md", "runbook.md")]


def runnable(page):
    return [(language, text) for language, text in examples(page) if not any(part in text for part in NOT_RUN)]


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    folder = tmp_path_factory.mktemp("desk")
    shutil.copytree(ROOT / "samples", folder / "samples")
    for name in ("bills", ".venv/bin"):
        (folder / name).mkdir(parents=True)
    for name in ("october.pdf", "statement.pdf", "policy.pdf", "bills/a.pdf"):
        shutil.copy(ROOT / "samples" / "statement.pdf", folder / name)
    (folder / ".venv/bin/activate").touch()
    (folder / "policy.json").write_text('{"type": "object", "properties": {"holder": {"type": "string"}}}')
    (folder / ".curlrc").write_text("fail\nnoproxy = 127.0.0.1\n")
    return folder


@pytest.fixture
def follow(desk, monkeypatch):
    """Gives what the examples printed. All pages share a store, so that the scan is read once."""
    api, flower, metrics = free_ports(3)
    settings = {"store": desk / "store", "api_port": api, "flower_port": flower, "metrics_port": metrics}
    for name, value in (settings | {"api_token": "a-token", "processes": 1}).items():
        monkeypatch.setenv(f"VERIFIELD_{name.upper()}", str(value))
    monkeypatch.setenv("TOKEN", "a-token")
    monkeypatch.setenv("CURL_HOME", str(desk))
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    running = {}

    def run(*command):
        done = subprocess.run(command, cwd=desk, capture_output=True, text=True, check=False)
        assert done.returncode == 0, f"{command[-1]}\n{done.stdout}{done.stderr}"
        return done.stdout

    def start(service, line):
        if service not in running:
            running[service] = process = stack.enter_context(Process(["bash", "-c", line], desk / f"{service} {api}"))
            until(lambda: SERVICES[service] in process.log.read_text() or process.popen.poll() is not None, 240)
            assert process.popen.poll() is None, process.log.read_text()

    def follow(page):
        said = ""
        for language, text in runnable(page):
            if language == "python":
                said += run(sys.executable, "-c", text)
                continue
            assert all(map(KNOWN_LINE.match, text.splitlines())), f"List this in NOT_RUN or KNOWN_LINE:\n{text}"
            lines = text.replace("8000", str(api)).splitlines()
            for service, group in groupby(lines, lambda line: next(filter(line.startswith, SERVICES), None)):
                if service:
                    start(service, "\n".join(group))
                else:
                    said += run("bash", "-ec", "\n".join(group))
        return said

    with ExitStack() as stack:
        yield follow


@pytest.mark.parametrize("page", [p for p in PAGES if runnable(p) and p not in ON_A_FLEET], ids=lambda page: page.name)
def test_a_pages_examples_run(follow, page):
    assert follow(page)


def test_the_fleets_examples_run(follow, tmp_path, monkeypatch):
    with Redis(tmp_path) as redis, s3_server(tmp_path) as endpoint:
        monkeypatch.setenv("VERIFIELD_REDIS_URL", redis.url)
        monkeypatch.setenv("AWS_ENDPOINT_URL", endpoint)
        s3 = aws_client("s3", endpoint)
        s3.create_bucket(Bucket="my-inbox")
        s3.upload_file(ROOT / "samples" / "statement.pdf", "my-inbox", "scans/october.pdf")

        said = "".join(map(follow, ON_A_FLEET))

        assert "1 accepted, 1 needs_review" in said and "verifield:events" in said
        events = "verifield:events"
        until(lambda: '"s3://my-inbox/scans/october.pdf","status":"accepted"' in str(redis.client.xrange(events)))


def test_nothing_is_left_out_in_vain():
    text = "".join(text for page in PAGES for _, text in examples(page))
    assert [part for part in NOT_RUN if part not in text] == []
