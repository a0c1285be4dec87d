"""Every engine reads the same page in the same way."""

from functools import cache

import numpy as np
import pytest

from tests.engines import pages
from verifield.model.errors import BadInput
from verifield.ocr.frames import TOP, Frames
from verifield.ocr.readers import open_reader
from verifield.settings import Settings

ENGINES = {
    "openvino": ("native", {"ocr_engine": "native"}),
    "onnxruntime": ("native", {"ocr_engine": "native", "ocr_runtime": "onnxruntime"}),
    "paddle": ("paddle", {"ocr_engine": "paddle"}),
    "modal-paddle": ("paddle", {"ocr_engine": "modal"}),
    "modal-native": ("native", {"ocr_engine": "modal", "modal_engine": "native"}),
}


@cache
def local_reader(name):
    return open_reader(Settings.load(**ENGINES[name][1]))


@cache
def native_container():
    from modal_gpu.app import Ocr

    return Ocr()


@pytest.fixture(params=ENGINES)
def name(request):
    return request.param


@pytest.fixture
def reader(name, request, monkeypatch):
    if not name.startswith("modal"):
        return local_reader(name)
    cloud = request.getfixturevalue("cloud")
    if name == "modal-native":
        monkeypatch.setenv("VERIFIELD_MODAL_ENGINE", "native")
        cloud.container = native_container()
    return open_reader(Settings.load())


@cache
def reference(turn):
    return pages.boxes(local_reader("openvino").read(pages.scan(turn)))


def edges(box):
    return [box.x, box.y, box.right, box.bottom]


@pytest.mark.parametrize("turn", [0, 90, 180])
def test_texts_and_boxes_agree(reader, turn):
    reading = reader.read(pages.scan(turn))
    assert pages.texts(reading) == sorted(pages.LINES)
    for text, box in pages.boxes(reading).items():
        assert edges(box) == pytest.approx(edges(reference(turn)[text]), abs=2)
        assert (box.x + box.width / 2, box.y + box.height / 2) == pytest.approx(pages.centre(text, turn), abs=2)


def test_a_blank_page_has_no_lines(reader):
    assert reader.read(pages.scan(texts=())).lines == []


def test_only_the_regions_asked_for_are_read(reader):
    assert pages.texts(reader.read(pages.amount_region())) == ["$643.24"]


def test_a_colour_page_gives_words_evidence_and_the_engines_true_name(reader, name):
    reading = reader.read(pages.scan(colour=True))
    assert (reading.engine, reading.model) == (ENGINES[name][0], "PP-OCRv6_small")
    assert reading.fingerprint == reader.fingerprints()[0]
    line = next(line for line in reading.lines if line.text == "Invoice 20481")
    assert [edge for word in line.words for edge in (word.x, word.x + word.width)] == pytest.approx(
        [16, 51, 54, 85], abs=3
    )
    frames = Frames.unpack(line.frames)
    assert frames.text == line.text
    assert frames.codes.shape[1] == TOP
    assert (np.diff(frames.probabilities) <= 0).all()
    assert frames.log_likelihood("Invoice 20481") > -0.5 > -5 > frames.log_likelihood("Invoice 20431")


def test_an_image_that_cannot_be_decoded_is_bad_input(reader):
    with pytest.raises(BadInput, match="can't be decoded"):
        reader.read(pages.scan().model_copy(update={"image": b"not an image"}))


def test_each_way_of_reading_is_cached_apart():
    assert len({local_reader(name).fingerprints()[0] for name in ("openvino", "onnxruntime", "paddle")}) == 3
