"""Guards what the paddle engine assumes of PaddleOCR, and the languages that it opens up."""

import shutil
import subprocess
import sys
import tomllib
from functools import cache
from importlib.metadata import version

import numpy as np
import pytest
import yaml
from bidi.algorithm import get_display
from hypothesis import given
from hypothesis import strategies as st

from tests.conftest import ROOT
from tests.engines import pages
from verifield.model.errors import SetupError, UsageError
from verifield.model.reading import PageReading
from verifield.ocr.frames import TOP, Frames
from verifield.ocr.lines import Line
from verifield.ocr.native import NativeEngine
from verifield.ocr.paddle_engine import PaddleEngine, _import_paddleocr
from verifield.ocr.pixels import decode_image
from verifield.ocr.readers import open_reader
from verifield.ocr.right_to_left import in_reading_order
from verifield.settings import Settings
from verifield.settings.engines import SCRIPTS


@cache
def engine():
    return PaddleEngine(Settings.load())


def crops():
    image = decode_image(pages.scan().image)
    invoice, amount = image[46:88, 38:244], image[135:177, 434:562]  # shorter ones the native engine pads
    return [invoice, amount, np.hstack([invoice] * 2)]


def test_the_installed_packages_are_the_pinned_ones():
    extra = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]["paddle"]
    assert {f"{name}=={version(name)}" for name in ("paddleocr", "paddlex")} <= set(extra)


def test_the_frames_are_those_that_the_native_engine_gives():
    native = NativeEngine(Settings.load(ocr_runtime="onnxruntime"))
    for ours, theirs in zip(engine().recognize(crops()), native.recognize(crops()), strict=True):
        assert ours.codes[:, 0].tolist() == theirs.codes[:, 0].tolist()
        assert ours.probabilities == pytest.approx(theirs.probabilities, abs=1e-3)


def test_batches_as_on_a_gpu_keep_their_order(monkeypatch):
    invoice, amount, _ = crops()
    engine().recognize([amount])
    monkeypatch.setattr(engine(), "_on_gpu", True)
    frames = engine().recognize([invoice, amount, np.full_like(invoice, 255), amount])
    assert [line.text for line in frames] == ["Invoice 20481", "$643.24", "", "$643.24"]


def test_the_detector_is_shown_the_image_at_its_own_size(monkeypatch):
    predictor, shapes = engine()._detector.paddlex_predictor, []

    def many_cores(x):
        shapes.append(x[0].shape)
        text_map = np.zeros((1, 1, *x[0].shape[2:]), np.float32)
        for row in range(10, 90, 10):
            for column in range(10, 4100, 20):
                text_map[0, 0, row : row + 3, column : column + 10] = 1
        return [text_map]

    monkeypatch.setattr(predictor, "runner", many_cores)
    assert len(engine().detect(np.full((100, 4200), 255, np.uint8))) == 8 * 205
    assert shapes == [(1, 3, 128, 4224)]


def test_opening_the_readers_loads_nothing_heavy():
    script = """
import sys, modal_gpu.commands
from verifield.ocr.readers import open_reader
from verifield.settings import Settings
print([open_reader(Settings(ocr_engine=name)).remote_slots for name in ("paddle", "modal")])
print({"numpy", "cv2", "modal", "paddleocr", "onnxruntime", "openvino"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).splitlines() == ["[0, 64]", "set()"]


@pytest.mark.parametrize(
    ("settings", "extra"),
    [
        ({"ocr_engine": "paddle"}, "paddle"),
        ({"ocr_engine": "modal"}, "modal"),
        ({"ocr_runtime": "onnxruntime"}, "onnx"),
    ],
)
def test_a_missing_extra_names_its_install_command(settings, extra, monkeypatch):
    monkeypatch.setattr("verifield.ocr.extras.find_spec", lambda name: None)
    with pytest.raises(SetupError, match=rf'pip install "\.\[{extra}\]"'):
        open_reader(Settings.load(**settings)).fingerprints()


def test_languages_choose_the_models_that_paddleocr_would():
    choose = _import_paddleocr().PaddleOCR._get_ocr_model_names
    from paddleocr._utils import langs

    codes = {code for name in dir(langs) if name.endswith("_LANGS") for code in getattr(langs, name)}
    for code in codes | {"ch", "chinese_cht", "en", "japan", "korean", "th", "el", "te", "ta"}:
        assert Settings(ocr_engine="paddle", ocr_language=code, model_size="medium").model_names == choose(
            None, code, None
        )


@pytest.mark.parametrize(
    ("typed", "script"),
    [("RU", "eslav"), ("ko-KR", "korean"), (" Cyrillic", "cyrillic"), ("de_DE", None), ("sr-Latn-RS", None)],
)
def test_a_language_may_be_typed_in_the_usual_ways(typed, script):
    assert SCRIPTS[Settings.load(ocr_engine="paddle", ocr_language=typed).ocr_language] == script


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"ocr_language": "ru"}, "Set ocr_engine to paddle"),
        ({"ocr_language": "ru", "ocr_engine": "modal", "modal_engine": "native"}, "Set modal_engine to paddle"),
        ({"ocr_language": "he", "ocr_engine": "paddle"}, "no model reads it"),
    ],
)
def test_a_script_that_the_engine_cannot_read_is_refused(settings, message):
    with pytest.raises(UsageError, match=message):
        Settings.load(**settings)


def test_arabic_comes_out_in_the_order_that_paddleocr_gives(settings, tmp_path):
    """The weights are PP-OCRv6's under the Arabic models' names, with a dictionary that swaps letters."""
    swaps = dict(zip("Invoice", "ةروتافل", strict=True))
    for part, name in (("det", "PP-OCRv5_server_det"), ("rec", "arabic_PP-OCRv5_mobile_rec")):
        folder = shutil.copytree(settings.models / f"PP-OCRv6_small_{part}_onnx", tmp_path / f"{name}_onnx")
        description = yaml.load((folder / "inference.yml").read_bytes(), yaml.CSafeLoader)
        description["Global"]["model_name"] = name
        if letters := description["PostProcess"].get("character_dict"):
            letters[:] = [swaps.get(letter, letter) for letter in letters]
        (folder / "inference.yml").write_text(yaml.dump(description, Dumper=yaml.CSafeDumper))
    reading = open_reader(Settings.load(ocr_engine="paddle", ocr_language="ar", models=tmp_path)).read(
        pages.numbered(0)
    )
    assert reading.model == "arabic_PP-OCRv5_mobile"
    assert pages.texts(reading) == [get_display("".join(swaps.values()) + " 7100")]


def reordered(seen):
    codes = np.zeros((2 * len(seen) + 1, TOP), np.uint32)
    codes[1::2, 0] = [ord(letter) for letter in seen]
    frames = Frames(codes, np.tile(np.eye(1, TOP, dtype=np.float32), (len(codes), 1)))
    quad = np.array([[0, 0], [200, 0], [200, 10], [0, 10]], np.float32)
    line = Line(quad, frames).in_points(np.ones(2, np.float32), np.array([200, 10], np.float32))
    return in_reading_order(PageReading(engine="paddle", model="", fingerprint="", lines=[line])).lines[0]


def test_an_amount_in_an_arabic_line_keeps_its_digits_and_its_place():
    line = reordered("1,234.50 " + "المجموع"[::-1])
    assert line.text == "المجموع 1,234.50"
    total, amount = line.words
    assert amount.x + amount.width <= total.x


@given(st.lists(st.text("لمبا012.,-()ab", min_size=1, max_size=6), min_size=1, max_size=4).map(" ".join))
def test_the_text_its_words_and_its_frames_agree_in_any_mix_of_directions(seen):
    line = reordered(seen)
    assert line.text == (seen if seen.isascii() else " ".join(get_display(seen).split()))
    assert Frames.unpack(line.frames).text == line.text == " ".join(word.text for word in line.words)
