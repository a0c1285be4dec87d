"""Places in `data`, while the entries of its lists still have names instead of indexes."""

import re
from dataclasses import dataclass, replace
from typing import NamedTuple

from verifield.structure.pointers import pointer, steps_of
from verifield.structure.schema.copying import Unusable
from verifield.structure.schema.shape import Shape

_ROW = re.compile(r"t\d{1,6}r\d{1,7}|\*")


class Entry(NamedTuple):
    name: str
    """A table's row, or a number that holds within one chunk, or `*` for every entry."""


Path = tuple[str | Entry, ...]
EVERY = Entry("*")


@dataclass(frozen=True, slots=True)
class Target:
    path: Path
    shape: Shape
    chunk: int = 0

    @property
    def general(self) -> str:
        """As the LLM is asked for it: `/items/*/price`."""
        return pointer(["*" if isinstance(step, Entry) else step for step in self.path])

    @property
    def entry(self) -> Path:
        """The path of the innermost entry that it is in. Empty outside any list."""
        depths = [depth for depth, step in enumerate(self.path, 1) if isinstance(step, Entry)]
        return self.path[: max(depths, default=0)]

    @property
    def names(self) -> list[str]:
        """The properties on the way from its entry, or else its list's."""
        names = [step for step in self.path[len(self.entry) :] if isinstance(step, str)]
        return names or [step for step in self.path if isinstance(step, str)][-1:]

    def in_each_entry(self, field: str) -> "Target":
        """A field of this list's entries, however much of its path the LLM spelled out."""
        assert self.shape.item is not None
        target = Target((*self.path, EVERY), self.shape.item, self.chunk)
        return target if target.shape.is_value else _follow(target, field.rpartition("*/")[2])

    def in_entry(self, depth: int, name: str) -> "Target":
        return replace(self, path=(*self.path[:depth], Entry(name), *self.path[depth + 1 :]))


def resolve(shape: Shape, path: str, chunk: int) -> Target:
    return _follow(Target((), shape, chunk), path)


def _follow(target: Target, path: str) -> Target:
    steps, shape = list(target.path), target.shape
    for step in steps_of("/" + path.strip().removeprefix("/")) if path.strip("/ ") else ():
        if shape.item and (_ROW.fullmatch(step) or step.isdigit()):
            steps.append(Entry(f"{target.chunk}:{step}" if step.isdigit() else step))
            shape = shape.item
        elif step in shape.properties:
            steps.append(step)
            shape = shape.properties[step]
        else:
            raise Unusable("that is no wanted path or field")
    return Target(tuple(steps), shape, target.chunk)
