"""Lines that share a strip, and the other rewrites of the networks, on the real models."""

from itertools import chain

import numpy as np
import openvino as ov
import openvino.opset13 as ops
import pytest
from hypothesis import given
from hypothesis import strategies as st

from verifield.ocr import openvino_graphs as graphs
from verifield.ocr.model_files import find_model
from verifield.ocr.native import NativeEngine
from verifield.ocr.openvino_nodes import insert_after, kind
from verifield.ocr.specimens import specimen_lines, specimen_pages
from verifield.ocr.strips import GAP, STRIP_WIDTHS, lay_out, strip_of
from verifield.ocr.tensors import FRAME_WIDTH
from verifield.settings import Settings

CORE = ov.Core()
line_widths = st.lists(st.integers(1, 300).map(lambda frames: frames * FRAME_WIDTH), max_size=30)


def published(part):
    return CORE.read_model(find_model(f"PP-OCRv6_small_{part}", Settings.load().models).weights)


def in_full_precision(model):
    return CORE.compile_model(model, "CPU", {"INFERENCE_PRECISION_HINT": "f32"})


@given(line_widths)
def test_each_line_lies_whole_in_one_strip_and_touches_no_other(widths):
    lines = [np.full((3, 2, width), index + 1, np.float32) for index, width in enumerate(widths)]
    layout = lay_out(widths)

    assert sorted(chain(*layout)) == list(range(len(widths)))
    for indexes in layout:
        strip = strip_of(lines, indexes)
        assert strip.pixels.shape[-1] in STRIP_WIDTHS or len(indexes) == 1
        assert (strip.pixels == np.repeat(strip.owners + 1, FRAME_WIDTH)).all()
        assert [(strip.owners == index).sum() * FRAME_WIDTH for index in indexes] == [widths[i] for i in indexes]
        left, right = strip.owners[:-1], strip.owners[1:]
        assert ((left == right) | (left == GAP) | (right == GAP)).all()


def test_lines_in_a_strip_score_as_the_published_network_scores_them_alone():
    lines = [line[..., :width] for line, width in zip(specimen_lines(), (32, 320, 48, 104, 160), strict=False)]
    strip = strip_of(lines, range(len(lines)))
    together = in_full_precision(graphs.recognizer(CORE, published("rec"), int8=False))([strip.pixels, strip.owners])
    alone = in_full_precision(published("rec"))

    for index, line in enumerate(lines):
        assert np.abs(together[0][0][strip.owners == index] - alone([line[None]])[0][0]).max() < 0.002


def test_at_the_default_precision_a_line_reads_the_same_whatever_its_neighbours():
    runtime, lines = NativeEngine(Settings.load()).runtime, specimen_lines()[:12]

    for line, (classes, chances) in zip(lines, runtime.top_classes(lines), strict=True):
        ((classes_alone, chances_alone),) = runtime.top_classes([line])
        is_sure = chances_alone[:, 0] > 0.8
        assert (classes[is_sure, 0] == classes_alone[is_sure, 0]).all()
        assert np.abs(chances[:, 0] - chances_alone[:, 0]).mean() < 0.02


def test_a_network_that_looks_sideways_in_another_way_is_given_no_strips():
    model = published("rec")
    last_convolution = [node for node in model.get_ordered_ops() if kind(node) == "Convolution"][-1]
    insert_after(last_convolution, lambda values: ops.add(values, ops.reduce_max(values, [3], True)))

    assert len(graphs.recognizer(CORE, model, int8=False).inputs) == 1


@pytest.mark.parametrize("page", specimen_pages()[:2])
def test_the_rewritten_detector_gives_the_published_one_s_map(page):
    rewritten = graphs.detector(CORE, published("det"), int8=False)

    assert "ConvolutionBackpropData" not in map(kind, rewritten.get_ordered_ops())
    ours, theirs = (in_full_precision(model)([page[None]])[0] for model in (rewritten, published("det")))
    assert theirs.max() > 0.9
    assert np.abs(ours - theirs).max() < 0.001
