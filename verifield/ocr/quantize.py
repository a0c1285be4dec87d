"""Turns a network's convolutions to int8, in about the time that a few pages take to read."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import openvino as ov
import openvino.opset13 as ops

from verifield.ocr.openvino_nodes import following, insert_after, kind
from verifield.ocr.runtime import Tensor

# Seven bits: with eight, CPUs without VNNI overflow as they add pairs of products.
WEIGHT_LIMIT = 63
SMOOTHING = 0.5


def quantize(core: Any, model: Any, samples: Sequence[Tensor], wanted: Callable[[list[int]], bool]) -> None:
    """`wanted` is given each kernel's shape. Convolutions over pooled values cost nothing, and stay as they are."""
    convolutions = [
        node
        for node in model.get_ordered_ops()
        if kind(node) == "Convolution"
        and kind(node.input_value(1).get_node()) == "Constant"
        and node.get_input_partial_shape(0)[3].is_dynamic
        and wanted(list(node.get_input_shape(1)))
    ]
    probe = _statistics(core, model, convolutions)
    measured = [probe([sample[None]]).to_tuple() for sample in samples]
    for index, convolution in enumerate(convolutions):
        lows, highs, means = np.stack([outputs[index] for outputs in measured], axis=1)
        _replace(convolution, lows.min(axis=0), highs.max(axis=0), means.mean(axis=0))
    model.validate_nodes_and_infer_types()


def _statistics(core: Any, model: Any, convolutions: list[Any]) -> Any:
    """A network that gives each channel's least, greatest and mean input to each convolution."""
    reductions = (ops.reduce_min, ops.reduce_max, ops.reduce_mean)
    outputs = [
        ops.concat([reduce(convolution.input_value(0), [2, 3]) for reduce in reductions], 0).output(0)
        for convolution in convolutions
    ]
    options = {"INFERENCE_PRECISION_HINT": "f32", "INFERENCE_NUM_THREADS": "1", "ENABLE_CPU_PINNING": False}
    return core.compile_model(ov.Model(outputs, model.get_parameters()).clone(), "CPU", options)


def _replace(convolution: Any, low: Tensor, high: Tensor, mean: Tensor) -> None:
    weights = convolution.input_value(1).get_node().get_data().astype(np.float64)
    padded = any(convolution.get_attributes()["pads_end"]) or convolution.get_attributes()["auto_pad"] != "explicit"
    if padded:  # the padding is 0 in bytes too, so 0 must be the byte 0
        if low.min() < 0:
            return
        low = np.zeros_like(low)

    # Each input channel gets its own range. A quiet one is spread over only some of the 256 levels, since the
    # weights that take up its scale have few bits to spare.
    spread = np.maximum(high - low, 1e-3)
    strength = np.maximum(np.abs(weights).max(axis=(0, 2, 3)), 1e-6)
    step = spread**SMOOTHING / strength ** (1 - SMOOTHING)
    step *= (spread / step).max() / 255
    if not padded:
        low = low - (255 * step - spread) / 2
        low = np.round(low / step) * step

    scaled = weights * step[None, :, None, None]
    unit = np.maximum(np.abs(scaled).max(axis=(1, 2, 3), keepdims=True), 1e-12) / WEIGHT_LIMIT
    whole = np.round(scaled / unit)
    # Puts back each range's offset, and the mean error of rounding the weights.
    offset = np.einsum("oihw,i->o", weights, mean) - np.einsum("oihw,i->o", whole * unit, (mean - low) / step)

    def per_channel(values: Any) -> Any:
        return ops.constant(np.asarray(values, np.float32).reshape(1, -1, 1, 1))

    ranges = (per_channel(edge) for edge in (low, low + 255 * step, [0], [255]))
    convolution.input(0).replace_source_output(ops.fake_quantize(convolution.input_value(0), *ranges, 256).output(0))
    restored = ops.multiply(ops.convert(ops.constant(whole.astype(np.int8)), "f32"), unit.astype(np.float32))
    convolution.input(1).replace_source_output(restored.output(0))
    _add_bias(convolution, per_channel(offset))


def _add_bias(convolution: Any, extra: Any) -> None:
    """Merged into the bias that follows, if one does, so that the runtime can still fuse the pair."""
    if (follower := following(convolution)) and kind(follower) == "Add":
        for bias in follower.inputs():
            if kind(constant := bias.get_source_output().get_node()) == "Constant":
                bias.replace_source_output(ops.constant(constant.get_data() + extra.get_data()).output(0))
                return
    insert_after(convolution, lambda weighted: ops.add(weighted, extra))
