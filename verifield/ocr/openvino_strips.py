"""Rebuilds the recogniser for a strip of several lines, so that no line sees its neighbours.

Three kinds of node look sideways: those with a window, the means over a whole line, and attention.
"""

from functools import cached_property
from typing import Any

import numpy as np
import openvino as ov
import openvino.opset13 as ops

from verifield.ocr.openvino_nodes import following, insert_after, kind, mean_of_columns
from verifield.ocr.strips import GAP, strip_of
from verifield.ocr.tensors import FRAME_WIDTH, LINE_HEIGHT

PROBE_FRAMES = 50
IGNORED = -1e4
"""Added to the attention that a frame pays to another line."""


def for_strips(recognizer: Any) -> Any:
    """A copy whose second input is `Strip.owners`."""
    model = recognizer.clone()
    model.reshape([1, 3, LINE_HEIGHT, PROBE_FRAMES * FRAME_WIDTH])
    nodes = [node for node in model.get_ordered_ops() if node.get_input_size() and node.get_input_shape(0)]
    columns_a_frame = [node.get_input_shape(0)[-1] // PROBE_FRAMES for node in nodes]
    model.reshape([1, 3, -1, -1])

    lines = _Lines()
    for node, columns in zip(nodes, columns_a_frame, strict=True):
        match kind(node):
            case "ScaledDotProductAttention":
                lines.confine_attention(node)
            case "ReduceMean" if node.input_value(1).get_node().get_data().tolist() == [2, 3]:
                lines.confine_mean(node, columns)
            case "Convolution" | "GroupConvolution":
                lines.confine_window(node, node.get_input_shape(1)[-1] // 2, columns)
            case "MaxPool":
                lines.confine_window(node, node.get_attributes()["kernel"][-1] // 2, columns)
    return ov.Model(model.get_results(), [*model.get_parameters(), lines.owners]).clone()


def keeps_lines_apart(core: Any, recognizer: Any) -> bool:
    """Whether lines read the same in a strip as alone. Another network may look sideways in a way unknown here."""
    chance = np.random.default_rng(0)
    lines = [chance.uniform(-1, 1, (3, LINE_HEIGHT, frames * FRAME_WIDTH)).astype(np.float32) for frames in (9, 4, 6)]
    strip, options = strip_of(lines, range(len(lines))), {"INFERENCE_PRECISION_HINT": "f32"}
    try:
        together = core.compile_model(for_strips(recognizer), "CPU", options)([strip.pixels, strip.owners])[0][0]
    except RuntimeError:
        return False
    alone = core.compile_model(recognizer, "CPU", options)
    return all(
        np.allclose(together[strip.owners == index], alone([line[None]])[0][0], atol=0.01)
        for index, line in enumerate(lines)
    )


class _Lines:
    def __init__(self) -> None:
        self.owners = ops.parameter([-1], np.int32)
        self._is_gap = ops.equal(self.owners, np.int32(GAP))
        self._together = ops.equal(ops.unsqueeze(self.owners, 0), ops.unsqueeze(self.owners, 1))
        self._masks: dict[tuple[int, int], Any] = {}
        self._cleared: dict[Any, Any] = {}

    def confine_attention(self, node: Any) -> None:
        node.input(3).replace_source_output(self._attention_mask.output(0))

    def confine_mean(self, node: Any, columns: int) -> None:
        """Each frame gets its own line's mean. What is worked out from that is spread over the frame's columns."""
        last = node
        while (step := following(last)) and step.get_output_partial_shape(0).is_static:
            last = step
        scale, width = np.array([columns], np.float32), np.array([3])
        insert_after(last, lambda frames: ops.interpolate(frames, scale, "nearest", "scales", axes=width))
        frames = ops.squeeze(mean_of_columns(node.input_value(0), columns), [0, 2])
        node.output(0).replace(ops.unsqueeze(ops.matmul(frames, self._averaging, False, False), [0, 2]).output(0))

    def confine_window(self, node: Any, reach: int, columns: int) -> None:
        """The gaps are cleared, so that they act as the padding does for a line alone."""
        entry = node.input(0)
        if not reach or kind(source := entry.get_source_output().get_node()) == "Parameter":
            return
        if kind(source) == "FakeQuantize":
            entry = source.input(0)
        cleared = self._without_gaps(entry.get_source_output(), columns)
        if reach > columns:  # the window would span the gap, so the gaps are widened for it
            places = ops.cum_sum(ops.select(self._is_gap, np.int32(reach), np.int32(1)), 0, exclusive=True)
            blank = ops.multiply(ops.tile(cleared, [1, 1, 1, reach]), np.float32(0))
            cleared = ops.scatter_update(blank, places, cleared, 3)
            insert_after(node, lambda widened: ops.gather(widened, places, 3))
        entry.replace_source_output(cleared.output(0))

    def _without_gaps(self, values: Any, columns: int) -> Any:
        shape = columns, values.get_partial_shape()[1].get_length()
        if shape not in self._masks:
            used = ops.unsqueeze(ops.select(self._is_gap, np.float32(0), np.float32(1)), 1)
            row = ops.reshape(ops.tile(used, [1, columns]), [1, 1, 1, -1], False)
            # Made by a convolution, it has the values' layout in memory. Else they would be reordered twice.
            ones = np.ones((shape[1], 1, 1, 1), np.float32)
            self._masks[shape] = ops.convolution(row, ones, [1, 1], [0, 0], [0, 0], [1, 1])
        if values not in self._cleared:
            self._cleared[values] = ops.multiply(values, self._masks[shape])
        return self._cleared[values]

    @cached_property
    def _attention_mask(self) -> Any:
        return ops.select(self._together, np.float32(0), np.float32(IGNORED))

    @cached_property
    def _averaging(self) -> Any:
        together = ops.convert(self._together, "f32")
        return ops.divide(together, ops.reduce_sum(together, 0, keep_dims=True))
