"""`verifield deploy`, through the real SDK, against a stand-in that records what Modal would be asked to build."""

import hashlib
import os
import shlex
import subprocess
import sys
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from modal_proto import api_pb2 as api
from packaging.utils import canonicalize_name

from modal_gpu.image import fetch_commands, pinned_packages
from tests.conftest import ROOT
from verifield.ocr.model_files import PADDLE, PINS, find_model
from verifield.settings import Settings

STRICT = """
import warnings, modal
for kind in (DeprecationWarning, modal.exception.DeprecationError):
    warnings.filterwarnings("error", category=kind, module="modal_gpu.*")
warnings.simplefilter("error", modal.exception.DeprecationError)
from verifield.cli import main
main()
"""


def deploy(*arguments):
    return subprocess.run([sys.executable, "-c", STRICT, "deploy", *arguments], capture_output=True, text=True)


def dockerfile(cloud):
    return [line for request in cloud.sent(api.ImageGetOrCreateRequest) for line in request.image.dockerfile_commands]


def shipped(cloud):
    mounts = cloud.sent(api.MountGetOrCreateRequest)
    return {file.filename: cloud.files[file.sha256_hex] for mount in mounts for file in mount.files}


def test_one_command_deploys_paddle_on_a_t4_and_reads_a_page(cloud, monkeypatch, tmp_path):
    monkeypatch.delenv("VERIFIELD_MODELS")
    monkeypatch.setenv("VERIFIELD_LLM_API_KEY", "sk-private")
    config = tmp_path / "production.toml"
    config.write_text('modal_paddle_index = "http://127.0.0.1:1/cu126/"\nmodal_max_containers = 7')
    done = deploy("--config", config)
    assert done.returncode == 0, done.stderr
    assert "verifield-ocr reads with paddle and PP-OCRv6_small on a T4" in done.stdout
    assert "Warning" not in done.stderr

    (function,) = (request.function for request in cloud.sent(api.FunctionCreateRequest))
    assert (function.module_name, function.resources.gpu_config.gpu_type) == ("modal_gpu.app", "T4")
    assert (function.autoscaler_settings.max_containers, function.autoscaler_settings.scaledown_window) == (7, 60)
    steps = "\n".join(dockerfile(cloud))
    for expected in ("paddlepaddle-gpu==3.2.0", "paddleocr==3.8.0", *PINS["PP-OCRv6_small_rec"].values()):
        assert expected in steps
    assert "sk-private" not in str(cloud.requests)

    files = shipped(cloud)
    assert {"/root/verifield/ocr/model_pins.toml", "/root/modal_gpu/requirements/paddle.txt"} <= set(files)
    assert not any(name.endswith(".pyc") for name in files)


def test_what_is_shipped_runs_with_only_the_pinned_packages(cloud, monkeypatch, tmp_path):
    """Lays out the image's files and settings as a container has them, and reads a page there."""
    monkeypatch.setenv("VERIFIELD_MODAL_ENGINE", "native")
    done = deploy("--no-check")
    assert done.returncode == 0, done.stderr
    assert not cloud.calls
    for name, content in shipped(cloud).items():
        (path := tmp_path / name.lstrip("/")).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    carried = dict(shlex.split(line)[1].split("=") for line in dockerfile(cloud) if line.startswith("ENV "))
    carried["VERIFIELD_MODELS"] = str(tmp_path) + carried["VERIFIELD_MODELS"]
    script = """
import sys, modal.experimental
with_the_sdk = set(sys.modules)
from modal_gpu import app, probe, protocol
batch = {"recipe": protocol.recipe(app._settings), "pages": [probe.probe_page().model_dump()]}
print(app.__file__, app.Ocr().read.local(batch)["pages"][0]["lines"][0]["text"], *set(sys.modules) - with_the_sdk)
"""
    environment = carried | {name: os.environ[name] for name in ("MODAL_CONFIG_PATH", "MODAL_SERVER_URL")}
    output = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path / "root", env=environment, text=True)
    source, text, *modules = output.split()
    assert (Path(source).is_relative_to(tmp_path), text) == (True, "20481573")
    pinned = {pin.partition("==")[0].removesuffix("-gpu") for pin in pinned_packages("native")} | {"verifield"}
    owners = packages_distributions()
    unpinned = {name for name in modules if name in owners and not pinned & set(map(canonicalize_name, owners[name]))}
    assert not unpinned, "Add these to modal_gpu/requirements/common.in, and run lock.sh"


@pytest.mark.parametrize(
    ("engine", "constraints"), [("paddle", "constraints-paddle.txt"), ("native", "constraints.txt")]
)
def test_the_images_use_the_versions_that_are_tested(engine, constraints):
    tested = dict(line.split()[0].split("==") for line in (ROOT / constraints).read_text().splitlines())
    pinned = dict(pin.split("==") for pin in pinned_packages(engine))
    assert {name: tested.get(name, version) for name, version in pinned.items()} == pinned


def test_the_build_fetches_the_pinned_weights_and_checks_them(hub, monkeypatch, tmp_path):
    name = Settings.load().model_names[0]
    monkeypatch.setitem(PINS[name], "sha256", hashlib.sha256(b"weights").hexdigest())
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}:{os.environ['PATH']}")
    hub.publish(name, PINS[name]["revision"], dict.fromkeys(PADDLE.files, b"weights"))
    commands = fetch_commands(name, PADDLE, str(tmp_path))
    subprocess.run(" && ".join(commands), shell=True, check=True)
    weights = find_model(name, tmp_path, PADDLE).weights
    assert weights.read_bytes() == b"weights"
    weights.write_bytes(b"others")
    assert subprocess.run(commands[-1], shell=True).returncode == 1


def test_deploying_paddle_without_its_index_names_the_setting(cloud):
    done = deploy()
    assert (done.returncode, cloud.requests) == (2, [])
    assert "VERIFIELD_MODAL_PADDLE_INDEX" in done.stderr
