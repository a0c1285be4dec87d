"""`verifield up` and the operator's commands, as real processes. The tests share one fleet, and the last stops it."""

import json
import re
import signal
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import psutil
import pymupdf
import pytest
import redis

from benchmarks.rig import reader
from benchmarks.rig.fleet import ROOT, Rig, configured, essence, pages_read, verifield
from benchmarks.rig.processes import Process, until
from benchmarks.rig.reader import scan
from tests.llm import stand_in
from verifield import Result, extract
from workers import home
from workers.pools import Pool

SAMPLE = ROOT / "samples" / "statement.pdf"
PASSWORD = "open-sesame"
CALLS_A_SECOND, IN_FLIGHT = 5, 3


@pytest.fixture(scope="module")
def model():
    with stand_in.StandIn() as server:
        yield server


@pytest.fixture(scope="module")
def up(folder, model):
    settings = {"llm_calls_per_minute": 60 * CALLS_A_SECOND, "llm_concurrency": IN_FLIGHT, "work_attempts": 2}
    settings |= {"secrets": json.dumps({"bank": PASSWORD}), "ocr_engine": "stand-in"}
    with configured(folder, model.environ, **settings), Rig(folder) as rig:
        rig.start("up", "up", "--processes", 1)
        until(lambda: "The fleet is ready" in log(rig), 240)
        yield rig


def log(up):
    return up.processes["up"].log.read_text()


def service(up, word):
    children = psutil.Process(up.processes["up"].popen.pid).children()
    return next((child for child in children if word in " ".join(child.cmdline())), None)


def test_submit_writes_what_extract_gives(up, tmp_path):
    (broken := tmp_path / "broken.pdf").write_text("no PDF")
    done = verifield("submit", SAMPLE, broken, "--wait", "--out", tmp_path, "--reference", "loan 7")
    assert done.returncode == 1 and "broken.pdf: failed" in done.stderr
    result = Result.model_validate_json((tmp_path / "statement.json").read_bytes())
    assert result.reference == "loan 7"
    assert essence(result) == essence(extract(SAMPLE, store=str(tmp_path / "other")))


def test_an_upload_to_its_server_goes_through_the_fleet(up):
    url, token = until(lambda: re.findall(r"(http://\S+)#token=(\S+)", log(up)))[0]
    api = httpx.Client(base_url=url, headers={"authorization": f"Bearer {token}"}, timeout=150)
    job = api.post("/v1/jobs?wait=120", files={"file": SAMPLE.read_bytes()}).json()
    assert (api.get("/v1/me").json()["runner"], job["ending"]["revision"]) == ("fleet", 1)


def test_a_locked_file_opens_by_the_name_of_a_secret(up, tmp_path):
    pymupdf.open(SAMPLE).save(locked := tmp_path / "a.pdf", encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw=PASSWORD)
    refused = verifield("submit", locked, "--password", PASSWORD)
    assert refused.returncode == 2 and "--password-secret" in refused.stderr
    opened, closed = up.wait([up.client.submit(locked, password_secret=name) for name in ("bank", None)])
    assert opened.pages and closed.status == "failed"
    files = [file for file in up.folder.rglob("*") if file.is_file()]
    assert not any(PASSWORD.encode() in file.read_bytes() for file in files)


def test_redis_and_flower_need_a_password_that_only_the_owner_can_read(up):
    settings = up.client.fleet.settings
    url = urlsplit(home.redis_url(settings))
    with pytest.raises(redis.AuthenticationError):
        redis.Redis(url.hostname, url.port).ping()
    flower = f"http://127.0.0.1:{settings.flower_port}"
    assert until(lambda: httpx.get(flower), ignoring=httpx.TransportError).status_code == 401
    assert (up.folder / "store").stat().st_mode & 0o077 == 0
    children = up.processes["up"].children()
    visible = log(up) + " ".join(word for child in children for word in child.cmdline())
    assert url.password not in visible and home.flower_password(settings)[0] not in visible
    listening = {link.laddr.ip for child in children for link in child.net_connections() if link.status == "LISTEN"}
    assert listening == {"127.0.0.1"}


def test_a_poison_page_and_a_bug_fail_by_name_and_leak_no_text(up):
    poisoned, buggy = up.wait([up.submit(scan(1, 2, {2: width})) for width in (reader.POISON, reader.BUG)])
    assert (poisoned.error.code, buggy.error.code) == ("crashed", "internal_error")
    assert "page 2." in poisoned.error.message
    assert [count for page, count in pages_read(up.folder).items() if page.endswith(f" {reader.POISON}")] == [2]

    settings = up.client.fleet.settings
    flower = httpx.Client(auth=("verifield", home.flower_password(settings)[0]))
    url = f"http://127.0.0.1:{settings.flower_port}/api/tasks"
    tasks = until(lambda: "internal_error" in (text := flower.get(url).text) and text)
    assert buggy.job_id in tasks and reader.TEXT not in tasks + log(up)
    lines = [json.loads(line) for line in log(up).splitlines() if line.startswith("{")]
    assert any(line.get("job") == buggy.job_id and line.get("page") == 2 for line in lines)


def test_three_verify_workers_share_one_limit(up, model):
    up.start("second", "worker", "verify")
    plain = [Path(sys.executable).with_name("celery"), "-A", "workers", "worker", "-Q", "verify", "-c", 2]
    third = up.enter_context(Process(plain, up.folder / "third.log"))
    until(lambda: up.client.fleet.members.count()[Pool.VERIFY] == 3, 240)
    model.requests.clear()
    model.respond = lambda _: replace(stand_in.completion({"readings": []}), delay=len(model.requests) // 16)

    up.wait([up.submit(scan(2, 21))])

    times = [request.at for request in model.requests]
    # Over many calls, since on a loaded machine any one of them can arrive late.
    assert len(times) == 21 and times[15] - times[0] >= 15 / CALLS_A_SECOND - 1
    assert model.peak_concurrency <= IN_FLIGHT
    for process in (up.processes["second"], third):
        assert "work_done" in process.log.read_text()
        process.popen.terminate()
    assert [process.popen.wait(60) for process in (up.processes["second"], third)] == [0, 0]


def test_status_metrics_and_doctor(up):
    state = json.loads(verifield("status", "--json").stdout)
    assert state["openJobs"] == 0 and state["queues"]["ocr"]["workers"] == state["sweepers"] == 1
    assert "Latest failures" in verifield("status").stdout

    text = httpx.get(f"http://127.0.0.1:{up.client.fleet.settings.metrics_port}/metrics").text
    subprocess.run(["promtool", "check", "metrics"], input=text, text=True, check=True)
    values = dict(line.rsplit(" ", 1) for line in text.splitlines() if not line.startswith("#"))
    for name in ("cost_usd_total", "blocks_flagged_total", 'stage_seconds_count{stage="read"}'):
        assert float(values[f"verifield_{name}"]) > 0
    used = set(re.findall(r"verifield_\w+", (ROOT / "ops" / "alerts.yml").read_text())) - {"verifield_daily_cap_usd"}
    assert used <= {name.partition("{")[0] for name in values}

    doctor = verifield("doctor", "--live")
    assert doctor.returncode == 0 and "That cost $0.0007" in doctor.stdout, doctor.stdout + doctor.stderr


def test_retry_and_purge_from_the_command_line(up):
    (result,) = up.wait([job := up.submit(b"no document")])
    assert f"{job}  {result.source.name}: failed" in verifield("status", "--failed").stdout
    assert "queued again" in verifield("retry", job).stdout
    up.wait([job])
    until(lambda: f"{job}.2" in [event.event_id for _, event in up.client.events()])
    assert verifield("purge", result.document_id).returncode == 0
    assert job not in up.client.job_ids() and verifield("cancel", job).returncode == 2


def test_a_second_up_is_refused(up):
    second = verifield("up")
    assert second.returncode == 1 and "already runs" in second.stderr


def test_what_dies_is_started_again(up, model):
    model.respond = stand_in.reads({})
    for victim in [service(up, words) for words in ("redis-server", "worker assemble")]:
        victim.kill()
    assert up.wait([up.submit(scan(3))])[0].pages


def test_sigterm_lets_a_call_in_flight_finish_and_leaves_no_process(up, model):
    model.requests.clear()
    model.respond = lambda _: replace(stand_in.completion({"readings": []}), delay=3)
    store, process = up.client.fleet.store, up.processes["up"]
    answers, children = len(list(store.keys("v1/answers/"))), process.children()
    up.submit(scan(4))
    until(lambda: model.requests)
    process.popen.send_signal(signal.SIGTERM)
    assert process.popen.wait(120) == 0
    assert len(list(store.keys("v1/answers/"))) == answers + 1
    until(lambda: not any(child.is_running() and child.status() != "zombie" for child in children))
    doctor = verifield("doctor")
    assert doctor.returncode == 1 and "Start `verifield up`" in doctor.stdout
