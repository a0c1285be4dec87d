"""Small tools for editing an OpenVINO graph."""

from collections.abc import Callable
from typing import Any

import openvino.opset13 as ops

TALLER_THAN_ANY = 64


def kind(node: Any) -> str:
    return str(node.get_type_name())


def following(node: Any) -> Any:
    """The node that takes this one's output, or None if several do."""
    targets = list(node.output(0).get_target_inputs())
    return targets[0].get_node() if len(targets) == 1 else None


def insert_after(node: Any, build: Callable[[Any], Any]) -> None:
    targets = node.output(0).get_target_inputs()
    output = build(node.output(0)).output(0)
    for target in targets:
        target.replace_source_output(output)


def mean_of_columns(values: Any, columns: int) -> Any:
    """One row from a line's values of any height. As a pooling it is several times faster than as a reduction."""
    window = [TALLER_THAN_ANY, columns]
    return ops.avg_pool(values, window, [0, 0], [TALLER_THAN_ANY - 1, 0], window, True)
