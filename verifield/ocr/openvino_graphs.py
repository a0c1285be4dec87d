"""Reshapes PP-OCR's graphs for speed. Nodes are found by their kind and shape, as exports differ in their names."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import openvino as ov
import openvino.opset13 as ops
from numpy.typing import NDArray

from verifield.ocr.frames import TOP

VERSION = 1
RIVALRY_LIMIT = -14.0
"""A frame is scored against every class once a scout's logit comes this near the best."""
SCOUT_STEP = 40


@dataclass(frozen=True)
class Shortlist:
    """The classes scored for every frame: Western text, then scouts that stand for all other classes."""

    classes: NDArray[np.intp]
    common_count: int


def shortlist(alphabet: NDArray[np.uint32]) -> Shortlist:
    is_common = (alphabet < 0x180) | ((alphabet >= 0x2010) & (alphabet < 0x20C0))
    common = np.flatnonzero(is_common)
    return Shortlist(np.concatenate([common, np.flatnonzero(~is_common)[::SCOUT_STEP]]), len(common))


def detector(core: Any, model: Any, int8: bool) -> Any:
    _simplify(model)
    if int8:
        from verifield.ocr.quantize import quantize
        from verifield.ocr.specimens import specimen_pages

        quantize(core, model, specimen_pages(), lambda kernel: kernel[1] >= 12)
    return model


def recognizer(core: Any, model: Any, int8: bool) -> Any:
    _simplify(model)
    if int8:
        from verifield.ocr.quantize import quantize
        from verifield.ocr.specimens import specimen_lines

        quantize(core, model, specimen_lines(), lambda kernel: kernel[1] >= 24)
    return model


def encoder_part(model: Any) -> Any:
    """The recogniser up to its output layer, for lines of any height."""
    product = _output_product(model)
    features = product.input_value(0)
    if product.get_attributes()["transpose_a"]:
        features = ops.transpose(features, [0, 2, 1]).output(0)
    encoder = ov.Model([features], model.get_parameters()).clone()
    pool = next(node for node in encoder.get_ordered_ops() if node.get_type_name() == "AvgPool")
    step = pool.get_attributes()["kernel"][1]
    one_row = ops.reduce_mean(pool.input_value(0), [2], keep_dims=True)
    pool.output(0).replace(ops.avg_pool(one_row, [1, step], [0, 0], [0, 0], [1, step], True).output(0))
    encoder.reshape([1, 3, -1, -1])
    return encoder


def output_layers(model: Any, listed: Shortlist) -> tuple[Any, Any]:
    """From features to the likeliest classes: among the shortlist, with the scouts' rivalry; and among all."""
    product = _output_product(model)
    weights = product.input_value(1).get_node().get_data()
    weights = weights if product.get_attributes()["transpose_b"] else weights.T
    (addition,) = (target.get_node() for target in product.output(0).get_target_inputs())
    bias = next(n for v in addition.input_values() if (n := v.get_node()).get_type_name() == "Constant").get_data()

    def layer(classes: NDArray[np.intp], common_count: int | None) -> Any:
        features = ops.parameter([-1, weights.shape[1]], np.float32)
        logits = ops.add(ops.matmul(features, weights[classes], False, True), bias.ravel()[classes][None])
        top = ops.topk(ops.softmax(logits, 1), TOP, 1, "max", "value")
        outputs = [top.output(1), top.output(0)]
        if common_count is not None:
            scouts = ops.slice(logits, [common_count], [len(classes)], [1], [1])
            outputs.append(ops.subtract(ops.reduce_max(scouts, 1), ops.reduce_max(logits, 1)).output(0))
        return ov.Model(outputs, [features])

    return layer(listed.classes, listed.common_count), layer(np.arange(len(weights)), None)


def _output_product(model: Any) -> Any:
    return [node for node in model.get_ordered_ops() if node.get_type_name() == "MatMul"][-1]


def _simplify(model: Any) -> None:
    """Folds constants and batch norms, as OpenVINO's converter does, so that each convolution holds its weights."""
    from openvino._offline_transformations import apply_moc_transformations

    apply_moc_transformations(model, cf=True)
