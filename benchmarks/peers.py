"""Other OCR tools, on the same weights and page images as Verifield. Only their OCR is timed, once they are warm."""

import os
import time
from collections.abc import Callable, Iterable
from pathlib import Path

import cv2
import numpy as np

from verifield.model.geometry import Box
from verifield.model.page import Page, Status, TextBlock
from verifield.model.result import DocumentStatus, Result, Source
from verifield.ocr.model_files import find_model
from verifield.ocr.pixels import Image, Quads
from verifield.pages.document import open_document, prepare_page
from verifield.settings import Settings

Peer = Callable[[Image], Iterable[tuple[Quads, str, float]]]
THE_USUAL_RULE = 0.95


def rapidocr(settings: Settings) -> Peer:
    from rapidocr import EngineType, RapidOCR

    detector, recognizer = (find_model(name, settings.models) for name in settings.model_names)
    options = {"Global.use_cls": False, "Global.log_level": "error"}
    options |= {f"{part}.engine_type": EngineType.OPENVINO for part in ("Det", "Cls", "Rec")}
    ocr = RapidOCR(
        params=options | {"Det.model_path": str(detector.weights), "Rec.model_path": str(recognizer.weights)}
    )

    def read(image: Image) -> Iterable[tuple[Quads, str, float]]:
        found = ocr(image)
        return zip(found.boxes, found.txts, found.scores, strict=True) if found.txts else []

    return read


def paddleocr(settings: Settings) -> Peer:
    os.environ["PADDLE_PDX_DISABLE_MODEL_SOURCE_CHECK"] = "True"
    from paddleocr import PaddleOCR

    detector, recognizer = settings.model_names
    ocr = PaddleOCR(
        engine="onnxruntime",
        engine_config={"intra_op_num_threads": settings.processes},
        text_detection_model_name=detector,
        text_detection_model_dir=str(find_model(detector, settings.models).folder),
        text_recognition_model_name=recognizer,
        text_recognition_model_dir=str(find_model(recognizer, settings.models).folder),
        use_doc_orientation_classify=False,
        use_doc_unwarping=False,
        use_textline_orientation=False,
    )

    def read(image: Image) -> Iterable[tuple[Quads, str, float]]:
        (found,) = ocr.predict(image)
        return zip(found["rec_polys"], found["rec_texts"], found["rec_scores"], strict=True)

    return read


PEERS = {"RapidOCR on OpenVINO": rapidocr, "PaddleOCR on ONNX Runtime": paddleocr}


def run_peer(name: str, files: list[Path], warm_up: Path) -> tuple[float, list[Result]]:
    settings = Settings.load()
    read = PEERS[name](settings)
    read(next(iter(_images(warm_up, settings))))
    seconds, results = 0.0, []
    for file in files:
        pages = []
        for number, image in enumerate(_images(file, settings), 1):
            started = time.perf_counter()
            lines = list(read(image))
            seconds += time.perf_counter() - started
            blocks = [_block(f"p{number}b{index}", *line) for index, line in enumerate(lines, 1)]
            pages.append(Page(page_number=number, width=image.shape[1], height=image.shape[0], text_blocks=blocks))
        results.append(
            Result(document_id="", source=Source(name=file.name), status=DocumentStatus.ACCEPTED, pages=pages)
        )
    return seconds, results


def _images(file: Path, settings: Settings) -> Iterable[Image]:
    for index in range(open_document(file, None, settings).page_count):
        encoded = prepare_page(file, index + 1, None, settings).image
        yield np.asarray(cv2.imdecode(np.frombuffer(encoded, np.uint8), cv2.IMREAD_COLOR), np.uint8)


def _block(block_id: str, quad: Quads, text: str, score: float) -> TextBlock:
    box = Box.around(quad.tolist())
    status = Status.ACCEPTED if score >= THE_USUAL_RULE else Status.NEEDS_REVIEW
    return TextBlock(
        block_id, text, box.x, box.y, box.width, box.height, box.corners(), [], float(score), status=status
    )
