"""Arranges a document again after people changed its text, from the answers that an LLM gave before they did."""

from collections.abc import Iterator
from typing import Any

from rapidfuzz.distance import Levenshtein

from verifield.model.job import Failure
from verifield.model.question import Answer, Consultation, Question
from verifield.review.texts import Rewritten
from verifield.structure.outcome import Structured
from verifield.structure.pointers import general, value_at
from verifield.structure.schema.prompt import Reply, parse

NOT_ASKED = Failure(code="not_asked", message="A review never asks a model.")
MOVED = "moved_by_review"


class Recall(Consultation):
    """Passes questions on, until `rewritten` is set. From then on, each gets the reply to the likest earlier one.

    A reply only says where values are, so it still serves once the text in those places has changed.
    """

    def __init__(self, consultation: Consultation) -> None:
        self.pending, self.replies, self._consultation = consultation.pending, consultation.replies, consultation
        self.earlier: dict[str, Answer | Failure] = {}
        """The LLM's replies, by the text of their questions."""
        self.rewritten: Rewritten | None = None
        self._was_used = False

    def ask(self, question: Question) -> Answer | Failure | None:
        if self.rewritten is None:
            reply = self._consultation.ask(question)
            if reply and question.kind == "llm":
                self.earlier[question.text] = reply
            return reply
        self._was_used = True
        if question.text in self.earlier or not self.earlier:
            return self.earlier.get(question.text, NOT_ASKED)
        lines = set(question.text.splitlines())
        reply = self.earlier[min(reversed(self.earlier), key=lambda text: len(lines ^ set(text.splitlines())))]
        return _requoted(reply, self.rewritten) if isinstance(reply, Answer) else reply

    def flag_side_effects(self, before: Structured, after: Structured) -> None:
        """An added line can renumber a table's rows, and an old reply then points elsewhere. That mustn't pass."""
        if not self._was_used or not self.rewritten:
            return
        known = {(path, repr(value), *block_ids) for _, path, value, block_ids in _values(before)}
        kept: set[tuple[str, str]] = set()
        for pointer, path, value, block_ids in _values(after):
            kept.update((path, block_id) for block_id in block_ids)
            if self.rewritten.keys().isdisjoint(block_ids) and (path, repr(value), *block_ids) not in known:
                after.citations[pointer].reasons = [*after.citations[pointer].reasons, MOVED]
        erased = {block_id for block_id, (_, text) in self.rewritten.items() if not text}
        lost = (
            path
            for _, path, _, block_ids in _values(before)
            if set(block_ids) - erased and not any((path, block_id) in kept for block_id in block_ids)
        )
        after.doubts += [f"A value of {path} was lost when the text was changed." for path in dict.fromkeys(lost)]


def _values(structured: Structured) -> Iterator[tuple[str, str, Any, list[str]]]:
    for pointer, citation in structured.citations.items():
        yield pointer, general(pointer), value_at(structured.data, pointer), citation.block_ids


def _requoted(answer: Answer, rewritten: Rewritten) -> Answer:
    if not isinstance(reply := parse(answer), Reply):
        return answer
    for printed in reply.printed:
        in_cell = any(place.startswith("t") for place in printed.at)
        for block_id, (old, new) in rewritten.items():
            if printed.quote and printed.quote in old and (in_cell or block_id in printed.at):
                printed.quote = _counterpart(printed.quote, old, new)
    return answer.model_copy(update={"content": reply.model_dump_json()})


def _counterpart(quote: str, old: str, new: str) -> str:
    """The part of the new text that stands where the quote stood in the old."""
    start = old.index(quote)
    end, parts = start + len(quote), []
    for edit in Levenshtein.opcodes(old, new):
        first, last = max(start, edit.src_start), min(end, edit.src_end)
        if edit.tag == "equal":
            parts.append(old[first:last])
        elif first < last or (edit.tag == "insert" and first == last):
            parts.append(new[edit.dest_start : edit.dest_end])
    return "".join(parts).strip()
