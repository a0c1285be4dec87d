"""Reshapes PP-OCR's graphs for speed. Nodes are found by their kind and shape, as exports differ in their names."""

from typing import Any

import numpy as np
import openvino as ov
import openvino.opset13 as ops
from numpy.typing import NDArray

from verifield.ocr.openvino_nodes import following, kind, mean_of_columns
from verifield.ocr.openvino_strips import for_strips, keeps_lines_apart

VERSION = 2


def detector(core: Any, model: Any, int8: bool) -> Any:
    _simplify(model)
    if int8:
        from verifield.ocr.quantize import quantize
        from verifield.ocr.specimens import specimen_pages

        quantize(core, model, specimen_pages(), lambda kernel: kernel[1] >= 12)
    _enlarge_last(model)
    return _with_fusable_nodes(model)


def recognizer(core: Any, model: Any, int8: bool) -> Any:
    """For lines of any height, and with a second input if it can read a strip of several."""
    _simplify(model)
    pool = next(node for node in model.get_ordered_ops() if kind(node) == "AvgPool")
    pool.output(0).replace(mean_of_columns(pool.input_value(0), pool.get_attributes()["kernel"][1]).output(0))
    model.reshape([1, 3, -1, -1])
    takes_strips = keeps_lines_apart(core, encoder_part(model))
    if int8:
        from verifield.ocr.quantize import quantize
        from verifield.ocr.specimens import specimen_lines

        quantize(core, model, specimen_lines(), lambda kernel: kernel[1] >= 24)
    return _with_fusable_nodes(for_strips(model) if takes_strips else model)


def encoder_part(model: Any) -> Any:
    """The recogniser up to its output layer."""
    product = _output_product(model)
    features = product.input_value(0)
    if product.get_attributes()["transpose_a"]:
        features = ops.transpose(features, [0, 2, 1]).output(0)
    return ov.Model([features], model.get_parameters()).clone()


def output_part(model: Any, classes: NDArray[np.intp]) -> Any:
    """The recogniser's output layer, from features to the logits of these classes."""
    product = _output_product(model)
    weights = product.input_value(1).get_node().get_data()
    weights = weights if product.get_attributes()["transpose_b"] else weights.T
    bias = next(node for value in following(product).input_values() if kind(node := value.get_node()) == "Constant")
    features = ops.parameter([-1, weights.shape[1]], np.float32)
    logits = ops.add(ops.matmul(features, weights[classes], False, True), bias.get_data().ravel()[classes][None])
    return ov.Model([logits], [features])


def _output_product(model: Any) -> Any:
    return [node for node in model.get_ordered_ops() if kind(node) == "MatMul"][-1]


def _enlarge_last(detector: Any) -> None:
    """Its head doubles the map twice. The same sums are five times faster on the small map, with one spreading."""
    head = [node for node in detector.get_ordered_ops() if kind(node) != "Constant"][-7:-1]
    doubling = "ConvolutionBackpropData"
    if [kind(node) for node in head] != [doubling, "Add", "Relu", doubling, "Add", "Sigmoid"]:
        return
    first, first_bias, second, second_bias = (head[at].input_value(1).get_node().get_data() for at in (0, 1, 3, 4))
    if first.shape[2:] != (2, 2) or second.shape[1:] != (1, 2, 2):
        return

    def layer(values: Any, weights: NDArray[np.float32], bias: NDArray[np.float32]) -> Any:
        weighted = ops.convolution(
            values, np.ascontiguousarray(weights[..., None, None]), [1, 1], [0, 0], [0, 0], [1, 1]
        )
        return ops.add(weighted, np.resize(bias, (1, len(weights), 1, 1)))

    quarters = ops.relu(layer(head[0].input_value(0), first.transpose(2, 3, 1, 0).reshape(-1, len(first)), first_bias))
    same = np.eye(2, dtype=np.float32)
    to_sixteenths = np.einsum("ay,bx,mcd->acbdyxm", same, same, second[:, 0]).reshape(16, -1)
    chances = ops.sigmoid(layer(quarters, to_sixteenths, second_bias))
    head[-1].output(0).replace(ops.depth_to_space(chances, "blocks_first", 4).output(0))


def _with_fusable_nodes(model: Any) -> Any:
    """The same values, from nodes that the runtime can merge with their neighbours."""
    for node in model.get_ordered_ops():
        if kind(node) == "HardSigmoid":
            values, slope, middle = node.input_values()
            node.output(0).replace(ops.clamp(ops.add(ops.multiply(values, slope), middle), 0, 1).output(0))
        elif kind(node) == "FakeQuantize":
            values = node.input_value(0)
            is_alone = len(values.get_target_inputs()) > 1 or kind(values.get_node()) == "Concat"
            if is_alone and values.get_partial_shape()[1].get_length() % 16 == 0:
                # Alone it takes three passes over the values, and merged with a step that does nothing, one.
                node.input(0).replace_source_output(ops.maximum(values, np.float32(-1e30)).output(0))
    model.validate_nodes_and_infer_types()
    return model


def _simplify(model: Any) -> None:
    """Folds constants and batch norms, as OpenVINO's converter does, so that each convolution holds its weights."""
    from openvino._offline_transformations import apply_moc_transformations

    apply_moc_transformations(model, cf=True)
