"""Reads a chat completion, trusting no member to be there or to have its documented type."""

import json
from dataclasses import dataclass
from typing import Any

from verifield.model.job import Usage


@dataclass(frozen=True, slots=True)
class Completion:
    body: dict[str, Any]

    @staticmethod
    def parse(raw: bytes) -> "Completion":
        try:
            body = json.loads(raw.decode(errors="replace"))
        except (ValueError, RecursionError):
            body = None
        return Completion(members(body))

    @property
    def choice(self) -> dict[str, Any]:
        choices = self.body.get("choices")
        return members(choices[0]) if isinstance(choices, list) and choices else {}

    @property
    def error(self) -> Any:
        """Also set under HTTP 200, and beside partial content."""
        return self.body.get("error") or self.choice.get("error")

    @property
    def model(self) -> str:
        return _text(self.body.get("model"))[:200]

    @property
    def finish_reason(self) -> str | None:
        return _text(self.choice.get("finish_reason")) or None

    @property
    def is_refusal(self) -> bool:
        return self.finish_reason == "content_filter" or bool(members(self.choice.get("message")).get("refusal"))

    @property
    def content(self) -> str:
        content = members(self.choice.get("message")).get("content")
        if isinstance(content, list):
            return "".join(_text(part.get("text")) for part in map(members, content) if part.get("type") == "text")
        return _text(content)

    def usage(self, kind: str) -> Usage:
        """A call counts once a model has worked on it, whatever came of that."""
        stated = members(self.body.get("usage"))
        calls = int(bool(stated or self.choice))
        return Usage(
            vision_calls=calls if kind == "vision" else 0,
            llm_calls=calls if kind == "llm" else 0,
            prompt_tokens=int(amount(stated.get("prompt_tokens")) or 0),
            completion_tokens=int(amount(stated.get("completion_tokens")) or 0),
            cost_usd=amount(stated.get("cost")) or 0.0,
        )


def members(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def amount(value: Any) -> float | None:
    """A count, a cost or a time. None for anything negative, absurd or not a number."""
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        return None
    return number if 0 <= number < 1e15 else None


def _text(value: Any) -> str:
    return value.encode(errors="replace").decode() if isinstance(value, str) else ""
