"""Finds the JSON in a model's reply, among leaked reasoning, code fences and chatter."""

import json
import re
from collections.abc import Callable
from typing import Any, NamedTuple

_TAG = r"(?P<tag></?(?:\w{1,12}:)?(?:think|thinking|thought|reasoning)>)"
_IN_PROSE = re.compile(_TAG + r'|(?P<open>\{(?=\s*+["}])|\[(?=\s*+[{"]))', re.IGNORECASE)
_IN_JSON = re.compile(_TAG + r'|"(?:[^"\\\n]|\\.)*+"?|(?P<open>[{\[])|(?P<close>[}\]])', re.IGNORECASE)


class _Scan(NamedTuple):
    spans: list[str]
    """The balanced stretches that look like JSON, outside any reasoning."""
    unfinished: bool


def json_in(content: str) -> Any:
    """The reply's last JSON object or array. None if there is none, or if it is malformed or cut short."""
    values = json_values(content)
    return values[-1] if values else None


def json_values(content: str, parse_float: Callable[[str], Any] = float) -> list[Any]:
    """Every JSON object or array outside the reasoning, in order, with None for each malformed one.

    A draft inside the reasoning and a part of a broken value are never given. NaN and the infinities become None.
    """
    if isinstance(whole := _parse(content, parse_float), dict | list):
        return [whole]
    spans, unfinished = _scan(content)
    return [] if unfinished else [_parse(span, parse_float) for span in spans]


def is_cut_short(content: str) -> bool:
    """Whether the reply stops inside its reasoning or its JSON."""
    return _parse(content, float) is None and _scan(content).unfinished


def is_empty(content: str) -> bool:
    """Whether the reply says nothing after its reasoning."""
    last = re.split(_TAG, content, flags=re.IGNORECASE)[-1]
    return not last.strip() and not is_cut_short(content)


def _scan(content: str) -> _Scan:
    """One pass. A tag inside a JSON string is the document's text, not the end of any reasoning."""
    spans: list[str] = []
    depth = start = position = 0
    thinking = False
    while token := (_IN_JSON if depth else _IN_PROSE).search(content, position):
        position = token.end()
        if token.lastgroup == "tag":
            spans, depth, thinking = [], 0, not token[0].startswith("</")
        elif token.lastgroup == "open":
            start = start if depth else token.start()
            depth += 1
        elif token.lastgroup == "close":
            depth -= 1
            if not depth:
                spans.append(content[start:position])
    return _Scan(spans, thinking or depth > 0)


def _parse(text: str, parse_float: Callable[[str], Any]) -> Any:
    try:
        value = json.loads(
            text, strict=False, parse_float=parse_float, parse_constant=lambda _: None, object_pairs_hook=_one_meaning
        )
        json.dumps(value, ensure_ascii=False, default=str).encode()  # Half a surrogate pair could never be stored.
    except (ValueError, RecursionError):
        return None
    return value


def _one_meaning(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    if len(members) < len(pairs) and any(members[key] != value for key, value in pairs):
        raise ValueError("a key has two values")
    return members
