"""Ties the entries of a model's answer to the blocks that it was asked about."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from verifield.llm.replies import json_values
from verifield.model.page import Page, Reading, TextBlock
from verifield.model.question import Answer
from verifield.verify.labels import labels_of
from verifield.verify.questions import asked_blocks

MAX_TEXT_LENGTH = 1000
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufeff"))
_JOINERS = "\u200c\u200d"
_CONFIDENCE = re.compile(r"\s*([0-9]{1,3}(?:\.[0-9]*)?|\.[0-9]+)\s*(%?)\s*")


class _Entry(NamedTuple):
    id: str
    label: str
    text: str
    confidence: float | None


def match(answer: Answer, page: Page, blocks: list[TextBlock]) -> dict[str, Reading]:
    """The model's reading by block id, for the blocks that `word_question` was given, before any is changed.

    A block is left out if the answer skips it or reads it in two ways. Empty text means that the model read nothing.
    """
    asked = asked_blocks(page, blocks)
    ids = {_key(block.id): block.id for block in asked}
    entries = [entry for value in json_values(answer.content, parse_float=str) for entry in _entries(value)]
    named = _group((ids[entry.id], entry) for entry in entries if entry.id in ids)
    nameless = [entry for entry in entries if not entry.id and entry.text]
    placed = _group(_place(nameless, page, asked, blocks)) if nameless else {}
    readings = {}
    for block in asked:
        rivals = named.get(block.id) or placed.get(block.id, [])
        if len({entry.text for entry in rivals}) == 1:
            least_sure = min(rivals, key=lambda entry: entry.confidence or 0)
            readings[block.id] = Reading("vision", answer.model, least_sure.text, least_sure.confidence)
    return readings


def _place(
    entries: list[_Entry], page: Page, asked: list[TextBlock], doubtful: list[TextBlock]
) -> Iterator[tuple[str, _Entry]]:
    """By exact text, then ignoring case, then by label.

    Text must be unique on the whole page: the model may have read a twin that it wasn't asked about.
    """
    by_text = _index(page, lambda text: text)
    by_folded_text = _index(page, str.casefold)
    by_label: dict[str, list[str]] = defaultdict(list)
    for block_id, label in labels_of(page, asked, doubtful).items():
        by_label[_key(label)].append(block_id)
    for entry in entries:
        beside_label = by_label.get(entry.label, [])
        for found in by_text.get(entry.text, []), by_folded_text.get(entry.text.casefold(), []), beside_label:
            if len(found) == 1 and (not beside_label or found[0] in beside_label):
                yield found[0], entry
                break


def _index(page: Page, fold: Callable[[str], str]) -> dict[str, list[str]]:
    index = defaultdict(list)
    for block in page.text_blocks:
        index[fold(_clean(block.text))].append(block.id)
    return index


def _group(pairs: Iterable[tuple[str, _Entry]]) -> dict[str, list[_Entry]]:
    groups = defaultdict(list)
    for block_id, entry in pairs:
        groups[block_id].append(entry)
    return groups


def _entries(value: Any) -> Iterator[_Entry]:
    """Takes the schema's shape, and those that models use without one: a bare list, one entry, or a map by id."""
    if isinstance(value, dict) and not _is_entry(value):
        items = []
        for key, member in value.items():
            if isinstance(member, list):
                items += member
            else:
                items.append({"id": key} | (member if isinstance(member, dict) else {"text": member}))
    else:
        items = value if isinstance(value, list) else [value]
    for item in filter(_is_entry, items):
        text = item.get("text", item.get("value"))
        yield _Entry(
            id="" if item.get("id") is None else _key(str(item["id"])),
            label=_key(str(item.get("label") or item.get("name") or "")),
            text=_clean(str(text)) if type(text) in (str, int) else "",
            confidence=_confidence(item.get("confidence")),
        )


def _is_entry(value: Any) -> bool:
    return isinstance(value, dict) and ("text" in value or "value" in value)


def _key(name: str) -> str:
    return " ".join(name.split()).strip("#[]:. ").casefold()


def _clean(text: str) -> str:
    """One line of printable text. A control character may stand where a sign was, so it voids the reading."""
    text = " ".join(unicodedata.normalize("NFC", text).translate(_INVISIBLE).split())
    legible = all(char.isprintable() or char in _JOINERS for char in text) and "\ufffd" not in text
    return text if legible and len(text) <= MAX_TEXT_LENGTH else ""


def _confidence(stated: Any) -> float | None:
    if not (found := _CONFIDENCE.fullmatch(str(stated))):
        return None
    number = float(found[1])
    chance = number / 100 if found[2] or number > 1 else number
    return round(chance, 6) if chance <= 1 else None
