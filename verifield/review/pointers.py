"""JSON Pointers into `data`."""

import re
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from verifield.model.data import Citation

_INDEX = re.compile(r"0|[1-9][0-9]{0,8}")


def steps_of(pointer: str) -> list[str]:
    return [step.replace("~1", "/").replace("~0", "~") for step in pointer.split("/")[1:]]


def as_index(step: str) -> int | None:
    return int(step) if _INDEX.fullmatch(step) else None


def child(holder: Any, step: str | int) -> Any:
    """None where there is nothing."""
    if isinstance(holder, list):
        index = as_index(str(step))
        return holder[index] if index is not None and index < len(holder) else None
    return holder.get(step) if isinstance(holder, dict) else None


def value_at(data: Any, pointer: str) -> Any:
    for step in steps_of(pointer):
        data = child(data, step)
    return data


def general(pointer: str) -> str:
    """The same for all entries of a list."""
    return re.sub(r"/[0-9]+(?=/|$)", "/*", pointer)


def is_within(pointer: str, outer: str) -> bool:
    return f"{pointer}/".startswith(f"{outer}/")


def blocks_by_entry(citations: Mapping[str, Citation], list_pointer: str) -> dict[int, list[str]]:
    cited: dict[int, list[str]] = defaultdict(list)
    for pointer, citation in citations.items():
        if pointer.startswith(f"{list_pointer}/"):
            cited[int(pointer[len(list_pointer) + 1 :].partition("/")[0])] += citation.block_ids
    return cited
