"""What runs on the GPU, as far as it can be tried without one."""

import sys
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

from modal_gpu import container as containers
from modal_gpu import protocol
from modal_gpu.batching import Batcher
from modal_gpu.container import Container
from modal_gpu.protocol import Reply
from tests.engines import pages
from verifield.ocr.frames import TOP, Frames
from verifield.ocr.native import NativeEngine
from verifield.ocr.runtime import GPU_BATCH_COLUMNS, batches_by_width
from verifield.settings import Settings


@pytest.fixture
def native():
    return Settings.load(modal_engine="native", modal_cpu=1)


def read(container, settings, requests):
    batch = {"recipe": protocol.recipe(settings), "pages": [request.model_dump() for request in requests]}
    return Reply.model_validate(container.read(batch)).pages


@pytest.mark.parametrize("engine", ["native", "paddle"])
def test_a_container_without_a_gpu_says_so_for_every_page_and_in_its_log(engine, monkeypatch, caplog):
    from modal_gpu.app import Ocr

    no_gpu = SimpleNamespace(is_compiled_with_cuda=lambda: True, cuda=SimpleNamespace(device_count=lambda: 0))
    monkeypatch.setitem(sys.modules, "paddle", SimpleNamespace(device=no_gpu))
    monkeypatch.setattr("modal.is_local", lambda: False)
    monkeypatch.setenv("VERIFIELD_MODAL_ENGINE", engine)
    (fault,) = read(SimpleNamespace(read=Ocr().read.local), Settings.load(), [pages.scan()])
    assert (fault.kind, fault.code) == ("setup", "modal_on_cpu")
    assert "no usable GPU" in fault.message
    assert "no usable GPU" in caplog.text


def test_an_engine_that_reads_nothing_is_refused_rather_than_giving_blank_pages(native, monkeypatch):
    blank = Frames(np.zeros((9, TOP), np.uint32), np.zeros((9, TOP), np.float32))
    monkeypatch.setattr(NativeEngine, "recognize", lambda _, crops: [blank] * len(crops))
    (fault,) = read(Container(native, needs_gpu=False), native, [pages.scan()])
    assert (fault.kind, fault.code) == ("setup", "modal_misreads")


def test_crops_of_several_pages_share_a_batch_and_read_as_they_do_alone(native, monkeypatch):
    requests = [pages.numbered(n) for n in range(3)]
    container = Container(native, needs_gpu=False)
    alone = [read(container, native, [request])[0] for request in requests]

    sizes = []

    def noting(widths, _):
        for batch in batches_by_width(widths, on_gpu=True):
            sizes.append(len(batch))
            yield batch

    monkeypatch.setattr("verifield.ocr.onnx_runtime.batches_by_width", noting)
    monkeypatch.setattr(container._engine, "_crops", Batcher(container._engine._recognize_all, 3, 1, linger=1))
    together = read(container, native, requests)
    assert max(sizes) > 1
    for one, other in zip(alone, together, strict=True):
        assert [(line.text, line.polygon) for line in one.lines] == [(line.text, line.polygon) for line in other.lines]
        assert one.lines[0].score == pytest.approx(other.lines[0].score, abs=1e-3)


def test_a_fault_in_one_page_spares_the_others_and_quotes_nothing(native, monkeypatch):
    container, real = Container(native, needs_gpu=False), containers.read_page

    def failing(engine, request):
        if request.image == pages.numbered(1).image:
            raise ValueError("Invoice 7101")
        return real(engine, request)

    monkeypatch.setattr(containers, "read_page", failing)
    good, bad = read(container, native, [pages.numbered(0), pages.numbered(1)])
    assert pages.texts(good) == ["Invoice 7100"]
    assert (bad.code, container.worn_out) == ("internal_error", False)
    assert "7101" not in bad.message


def test_a_gpu_that_stops_working_blames_no_page(native, monkeypatch):
    container = Container(native, needs_gpu=False)
    monkeypatch.setattr(NativeEngine, "detect", lambda *_: 1 / 0)
    (fault,) = read(container, native, [pages.numbered(0)])
    assert (fault.kind, container.worn_out) == ("outage", True)


@given(st.lists(st.sampled_from([32, 320, 4096, 20_000]), max_size=40))
def test_each_line_is_in_one_batch_of_one_width_and_bounded_size(widths):
    batches = list(batches_by_width(widths, on_gpu=True))
    assert sorted(index for batch in batches for index in batch) == list(range(len(widths)))
    for batch in batches:
        (width,) = {widths[index] for index in batch}
        assert len(batch) == 1 or len(batch) * width <= GPU_BATCH_COLUMNS


@hypothesis_settings(max_examples=25)
@given(count=st.integers(1, 40), size=st.integers(1, 8), slots=st.integers(1, 3))
def test_a_batcher_sends_each_item_once_and_answers_the_thread_that_asked(count, size, slots):
    sent = []

    def send(items):
        sent.append(list(items))
        return [-item for item in items]

    with ThreadPoolExecutor(16) as pool:
        answers = list(pool.map(Batcher(send, size, slots, linger=0.001).together, range(count)))
    assert answers == [-item for item in range(count)]
    assert sorted(item for batch in sent for item in batch) == list(range(count))
    assert max(map(len, sent)) <= size
