"""JSON Pointers into `data`."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from verifield.model.data import Citation

Path = Sequence[str | int]
"""Keys and list indexes, such as `("transactions", 3, "amount")`."""

_INDEX = re.compile(r"0|[1-9][0-9]{0,8}")


def pointer(path: Path) -> str:
    """The JSON Pointer under which a value is cited."""
    return "".join("/" + str(step).replace("~", "~0").replace("/", "~1") for step in path)


def steps_of(place: str) -> list[str]:
    return [step.replace("~1", "/").replace("~0", "~") for step in place.split("/")[1:]]


def as_index(step: str) -> int | None:
    return int(step) if _INDEX.fullmatch(step) else None


def child(holder: Any, step: str | int) -> Any:
    """None where there is nothing."""
    if isinstance(holder, list):
        index = as_index(str(step))
        return holder[index] if index is not None and index < len(holder) else None
    return holder.get(step) if isinstance(holder, dict) else None


def value_at(data: Any, place: str) -> Any:
    for step in steps_of(place):
        data = child(data, step)
    return data


def general(place: str) -> str:
    """The same for all entries of a list."""
    return re.sub(r"/[0-9]+(?=/|$)", "/*", place)


def is_within(place: str, outer: str) -> bool:
    return f"{place}/".startswith(f"{outer}/")


def blocks_by_entry(citations: Mapping[str, Citation], list_pointer: str) -> dict[int, list[str]]:
    cited: dict[int, list[str]] = defaultdict(list)
    for place, citation in citations.items():
        if place.startswith(f"{list_pointer}/"):
            cited[int(place[len(list_pointer) + 1 :].partition("/")[0])] += citation.block_ids
    return cited
