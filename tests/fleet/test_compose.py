"""docker-compose.yml, with no Docker: each service's own command and health check run here, on loopback.

SeaweedFS and `docker-compose` are used if they are on the PATH. Without SeaweedFS, S3 is moto.
"""

import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import httpx
import pytest
import yaml

from benchmarks.rig import servers
from benchmarks.rig.fleet import ROOT, Rig, configured, essence
from benchmarks.rig.processes import Process, until
from verifield import Result, extract
from verifield.settings import Settings
from verifield.store.address import S3Address

SERVICES = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
OURS = [name for name, service in SERVICES.items() if "build" in service and name != "buckets"]
SCAN = ROOT / "samples" / "statement-scan.pdf"
SECRETS = {
    "REDIS_PASSWORD": "for-redis",
    "S3_ACCESS_KEY": servers.AWS["AWS_ACCESS_KEY_ID"],
    "S3_SECRET_KEY": servers.AWS["AWS_SECRET_ACCESS_KEY"],
    "FLOWER_PASSWORD": "for-flower",
    "API_TOKEN": "for-the-api",
}


class Deployment(ExitStack):
    """Only addresses differ from the containers', and only through the environment."""

    def __init__(self, folder):
        super().__init__()
        self.folder = folder
        self.redis_port, self.s3_port, *weed_ports = servers.free_ports(2 + len(servers.WEED_PORTS))
        weed_flags = [f"-{name}={port}" for name, port in zip(servers.WEED_PORTS, weed_ports, strict=True)]
        self.overrides = {
            "serve": {"XDG_DATA_HOME": str(folder / "data")},
            "redis": {"PORT": str(self.redis_port)},
            "s3": {"PORT": str(self.s3_port), "WEED_FLAGS": " ".join(f for f in weed_flags if "-s3.port=" not in f)},
        }

    def environment(self, name):
        given = {key: self._local(value) for key, value in SERVICES[name]["environment"].items()}
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        return os.environ | given | self.overrides.get(name, {}) | {"PATH": path}

    def command(self, words):
        return [word.replace("$$", "$") for word in words]

    def start(self, name):
        (home := self.folder / name).mkdir()
        command = self.command(SERVICES[name].get("entrypoint") or SERVICES[name]["command"])
        self.enter_context(Process(command, home / "log", self.environment(name)))

    def is_healthy(self, name):
        kind, *check = self.command(SERVICES[name]["healthcheck"]["test"])
        check = ["sh", "-c", *check] if kind == "CMD-SHELL" else check
        return subprocess.run(check, env=self.environment(name), capture_output=True).returncode == 0

    def _local(self, value):
        value = re.sub(r"\$\{(\w+):\?[^}]*\}", lambda found: SECRETS[found[1]], value).replace("0.0.0.0", "127.0.0.1")
        return value.replace("redis:6379", f"127.0.0.1:{self.redis_port}").replace(
            "s3:8333", f"127.0.0.1:{self.s3_port}"
        )


@pytest.fixture(scope="module")
def deployment(folder):
    with configured(folder), Deployment(folder) as deployed:
        if shutil.which("weed"):
            deployed.start("s3")
            until(lambda: deployed.is_healthy("s3"))
        else:
            deployed.s3_port = int(deployed.enter_context(servers.s3_server(folder)).rpartition(":")[2])
        deployed.start("redis")
        until(lambda: deployed.is_healthy("redis"))
        subprocess.run(SERVICES["buckets"]["command"], env=deployed.environment("buckets"), cwd=ROOT, check=True)
        os.environ.update(deployed.environment("ocr"))
        assert not deployed.is_healthy("ocr")
        for name in OURS:
            deployed.start(name)
        Rig(folder).await_members(len(OURS) - 2)
        yield deployed


def test_every_service_reports_healthy(deployment):
    for name in OURS:
        until(lambda name=name: deployment.is_healthy(name))


def test_a_scan_dropped_into_the_bucket_comes_out_as_extract_gives_it(deployment, tmp_path):
    s3, rig = servers.aws_client("s3", os.environ["AWS_ENDPOINT_URL"]), Rig(tmp_path)
    s3.put_object(Bucket="inbox", Key="march/scan.pdf", Body=SCAN.read_bytes())
    expected = extract(SCAN, store=str(tmp_path / "store"), processes=1)
    ((_, event),) = until(lambda: rig.client.events(wait=1), 240)

    address = S3Address.parse(event.result_uri)
    result = Result.model_validate_json(s3.get_object(Bucket=address.bucket, Key=address.key)["Body"].read())
    assert result.usage.ocr_pages == 1 and essence(result) == essence(expected)
    assert s3.head_object(Bucket="verifield", Key=result.pages[0].image_key)["ContentType"].startswith("image/")

    api = httpx.Client(headers={"authorization": f"Bearer {SECRETS['API_TOKEN']}"})
    listed = f"http://127.0.0.1:{os.environ['VERIFIELD_API_PORT']}/v1/documents"
    assert [entry["name"] for entry in until(lambda: api.get(listed).json()["documents"])] == ["scan.pdf"]

    flower = httpx.Client(auth=("verifield", SECRETS["FLOWER_PASSWORD"]))
    url = f"http://127.0.0.1:{os.environ['VERIFIELD_FLOWER_PORT']}/api/tasks"
    tasks = until(lambda: f"job={event.job_id} stage=assemble" in (text := flower.get(url).text) and text)
    shown = tasks + "".join((deployment.folder / name / "log").read_text() for name in OURS)
    phrases = [block.text for block in result.blocks().values() if len(block.text) > 10]
    assert len(phrases) > 10 and not [
        text for text in (*phrases, "for-redis", "for-flower", "for-the-api") if text in shown
    ]


def test_nothing_is_exposed_run_as_root_or_kept_from_scaling():
    for name, service in SERVICES.items():
        assert all(port.startswith("127.0.0.1:") for port in service.get("ports", []))
        assert "build" in service or service["user"] not in ("root", "0")
        assert name == "buckets" or service["healthcheck"]["test"]
    assert not any(
        SERVICES[pool].keys() & {"ports", "container_name"} for pool in ("prepare", "ocr", "verify", "assemble")
    )
    assert "\nUSER 10001\n" in (ROOT / "ops" / "Dockerfile").read_text()


@pytest.mark.skipif(not shutil.which("docker-compose"), reason="needs docker-compose")
def test_the_file_is_valid_only_with_secrets(tmp_path):
    shutil.copy(ROOT / "docker-compose.yml", tmp_path)
    check = ["docker-compose", "config", "--format", "json"]
    assert "make-env.sh" in subprocess.run(check, cwd=tmp_path, capture_output=True, text=True).stderr
    subprocess.run(["sh", ROOT / "ops" / "make-env.sh"], cwd=tmp_path, check=True)
    assert json.loads(subprocess.check_output(check, cwd=tmp_path))["services"].keys() == SERVICES.keys()
    assert (tmp_path / ".env").stat().st_mode & 0o077 == 0


def test_the_alert_rules_are_valid_and_each_is_in_the_runbook():
    subprocess.run(["promtool", "check", "rules", rules := ROOT / "ops" / "alerts.yml"], check=True)
    runbook = (ROOT / "docs" / "runbook.md").read_text()
    assert [name for name in re.findall(r"alert: (\w+)", rules.read_text()) if name not in runbook] == []


def test_the_profiles_load():
    engines = {profile.stem: Settings.load(profile).ocr_engine for profile in (ROOT / "config").glob("*.toml")}
    assert engines == {"production": "modal", "one-machine": "native"}
