import hashlib
import re
import shutil
from pathlib import Path

import onnx
import pytest

from tests.engines import pages
from verifield.model.errors import SetupError
from verifield.ocr import model_files
from verifield.ocr.model_files import PINS, find_model
from verifield.ocr.readers import open_reader
from verifield.settings import Settings
from verifield.settings.engines import SCRIPTS

NAME = "PP-OCRv6_small_det"


def publish(hub, monkeypatch, name, files):
    """At the pinned revision. The test's weights aren't PaddlePaddle's, so their checksum takes the pin's place."""
    pin = PINS[repository := f"{name}_onnx"]
    monkeypatch.setitem(pin, "sha256", hashlib.sha256(files["inference.onnx"]).hexdigest())
    hub.publish(repository, pin["revision"], files)


@pytest.fixture
def published(hub, monkeypatch):
    publish(hub, monkeypatch, NAME, {"inference.onnx": b"weights", "inference.yml": b"{}"})


def test_every_model_that_a_setting_can_name_is_pinned():
    for language, size in [*((language, "small") for language in SCRIPTS), ("en", "tiny"), ("en", "medium")]:
        for name in Settings.model_construct(ocr_language=language, model_size=size).model_names:
            assert re.fullmatch("[0-9a-f]{40} [0-9a-f]{64}", " ".join(model_files.pin(f"{name}_onnx")))


def test_the_pinned_revision_is_fetched_once_and_with_no_token(hub, published):
    assert find_model(NAME, None).weights.read_bytes() == b"weights"
    assert [path for path, _ in hub.requests if PINS[f"{NAME}_onnx"]["revision"] not in path] == []
    assert not any("hf_own" in str(headers) for _, headers in hub.requests)
    hub.requests.clear()
    assert find_model(NAME, None).weights.read_bytes() == b"weights"
    assert not hub.requests


def test_other_bytes_are_refused_and_the_advice_mends_it(hub, published):
    find_model(NAME, None).weights.write_bytes(b"damaged")
    with pytest.raises(SetupError, match="Delete that folder") as raised:
        find_model(NAME, None)
    shutil.rmtree(Path(re.search("model in (.*) can't", str(raised.value))[1]))
    assert find_model(NAME, None).weights.read_bytes() == b"weights"


@pytest.mark.parametrize("state", ["dead", "hanging", "refusing"])
def test_a_hub_out_of_reach_names_the_flag(hub, published, state, monkeypatch):
    monkeypatch.setattr(model_files, "HUB_PATIENCE_SECONDS", 0.3)
    {"dead": hub.stop, "hanging": hub.awake.clear, "refusing": hub.files.clear}[state]()
    with pytest.raises(SetupError, match="--models"):
        find_model(NAME, None)


@pytest.mark.parametrize("size", ["tiny", "medium"])
def test_the_size_chooses_the_repositories(hub, settings, size, monkeypatch):
    for part in ("det", "rec"):
        files = {path.name: path.read_bytes() for path in (settings.models / f"PP-OCRv6_small_{part}_onnx").iterdir()}
        publish(hub, monkeypatch, f"PP-OCRv6_{size}_{part}", files)
    monkeypatch.delenv("VERIFIELD_MODELS")
    reading = open_reader(Settings.load(model_size=size, ocr_runtime="onnxruntime")).read(pages.numbered(0))
    assert (reading.model, pages.texts(reading)) == (f"PP-OCRv6_{size}", ["Invoice 7100"])


def test_a_folder_without_the_model_says_what_it_must_hold(tmp_path):
    with pytest.raises(SetupError, match=rf"--models must hold {NAME}_onnx/"):
        find_model(NAME, tmp_path)


@pytest.mark.parametrize("choice", [{"ocr_runtime": "onnxruntime"}, {"ocr_engine": "paddle"}])
def test_weights_that_were_cut_short_name_their_folder(settings, tmp_path, choice):
    models = shutil.copytree(settings.models, tmp_path / "models")
    (models / f"{NAME}_onnx" / "inference.onnx").write_bytes(b"\x08\x07cut short")
    with pytest.raises(SetupError, match=f"{NAME}_onnx can't be loaded"):
        open_reader(Settings.load(models=models, **choice)).read(pages.numbered(0))


@pytest.mark.parametrize("runtime", ["openvino", "onnxruntime"])
def test_nothing_depends_on_the_names_in_an_export(settings, tmp_path, runtime, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    models = shutil.copytree(settings.models, tmp_path / "models")
    for weights in models.glob("*/inference.onnx"):
        model = onnx.load(weights)
        graph, names = model.graph, {"": ""}

        def renamed(name, names=names):
            return names.setdefault(name, f"n{len(names)}")

        for part in (*graph.input, *graph.output, *graph.initializer, *graph.value_info, *graph.node):
            part.name = renamed(part.name)
        for node in graph.node:
            node.input[:], node.output[:] = map(renamed, list(node.input)), map(renamed, list(node.output))
        del model.metadata_props[:]
        onnx.save(model, weights)
    reader = open_reader(Settings.load(models=models, ocr_runtime=runtime, precision="f32"))
    assert pages.texts(reader.read(pages.numbered(0))) == ["Invoice 7100"]
