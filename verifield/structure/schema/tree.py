"""Puts the values together as `data`, with each list's entries in printed order."""

from dataclasses import dataclass, field
from typing import Any

from verifield.model.data import Citation
from verifield.structure.builder import cite
from verifield.structure.pointers import pointer
from verifield.structure.schema.claims import Claim
from verifield.structure.schema.copying import as_json
from verifield.structure.schema.paths import Entry, Target
from verifield.structure.schema.places import position
from verifield.structure.schema.shape import Shape

_Node = dict[str | Entry, Any]
"""Its members are nodes, or claims."""


@dataclass(slots=True)
class Tree:
    data: Any = None
    citations: dict[str, Citation] = field(default_factory=dict)
    claims: dict[str, Claim] = field(default_factory=dict)
    """By pointer, like the citations."""
    missing: list[str] = field(default_factory=list)
    """Pointers to required values that weren't found, and to required lists that are empty."""
    absent: list[Target] = field(default_factory=list)
    """All the values outside any list that weren't found."""


def build(shape: Shape, claims: list[Claim]) -> Tree:
    root: _Node = {}
    for claim in claims:
        node = root
        for step in claim.target.path[:-1]:
            node = node.setdefault(step, {})
        node[claim.target.path[-1]] = claim
    tree = Tree()
    tree.data = _fill(tree, shape, root, (), True)
    return tree


def _fill(tree: Tree, shape: Shape, node: Any, path: tuple[str | int, ...], is_required: bool) -> Any:
    is_required = is_required and not shape.nullable
    if isinstance(node, Claim):
        tree.claims[pointer(path)] = node
        tree.citations[pointer(path)] = cite(node.runs, node.doubts, node.origin)
        return as_json(node.value, shape)
    is_in_a_list = any(isinstance(step, int) for step in path)
    if not node and shape.kind != "object":
        tree.missing += [pointer(path)] * (is_required and not (shape.item and is_in_a_list))
        tree.absent += [Target(tuple(map(str, path)), shape)] * (shape.is_value and not is_in_a_list)
        return [] if shape.item else None
    if shape.item:
        entries = _in_order(node, shape.item)
        return [_fill(tree, shape.item, entry, (*path, index), True) for index, entry in enumerate(entries)]
    is_there = bool(node) or is_required
    members = {}
    for name, part in shape.properties.items():
        value = _fill(tree, part, (node or {}).get(name), (*path, name), is_there and name in shape.required)
        if name in shape.required or value is not None or part.nullable:
            members[name] = value
    return members if is_there else None


def _in_order(entries: _Node, item: Shape) -> list[Any]:
    """An entry that has nothing but lists goes on with the one before it, whose chunk ended in their middle."""
    ordered: list[Any] = []
    for entry in sorted(entries.values(), key=_first_place):
        has_values = any(not part.item for part in item.properties.values())
        if ordered and has_values and all(item.properties[name].item for name in entry):
            for name, further in entry.items():
                ordered[-1].setdefault(name, {}).update(further)
        else:
            ordered.append(entry)
    return ordered


def _first_place(node: Any) -> tuple[bool, tuple[int, int, float]]:
    if isinstance(node, Claim):
        return node.is_ditto or node.origin != "printed", position(node.runs[0])
    return min(map(_first_place, node.values()))
