"""The body of a chat request, and how it gives way to a server that doesn't take all of it."""

import json
import re
from collections.abc import Iterator
from typing import Any

import httpx

from verifield.llm.errors import ModelRefusal, ModelSetupError
from verifield.llm.faults import Fault
from verifield.llm.transport import LOOPBACK_HOSTS
from verifield.model.errors import BadInput
from verifield.model.question import Question
from verifield.settings.llm import LlmSettings, is_openrouter

_MORE_ROOM = 4096
_OPENROUTER_FIELDS = {"provider", "reasoning"}
_NAMES_PROVIDER = re.compile(r"""(['"`]|: |, )provider\b""")
_UNKNOWN_FIELD = re.compile(
    r"unexpected|unknown|unsupported|unrecogni[sz]ed|extra|not (permitted|allowed)", re.IGNORECASE
)
_NAMES_FIELD = {
    "response_format": re.compile(
        r"response.format|json.schema|json mode|structured.output|grammar|requested parameters", re.IGNORECASE
    ),
    "reasoning": re.compile(r"\breasoning\b", re.IGNORECASE),
    "max_tokens": re.compile(r"max_completion_tokens.{0,3} instead"),
    "temperature": re.compile(r"\btemperature\b", re.IGNORECASE),
}
_left_out: dict[tuple[str, str], frozenset[str]] = {}
"""By URL and model, the fields that had to go before an answer came, so that only the first question finds out."""


class ChatRequest:
    def __init__(self, question: Question, page_image: bytes | None, settings: LlmSettings) -> None:
        self.url = _endpoint(settings.llm_url)
        self._question = question
        self._messages = _messages(question, page_image)
        self._max_tokens = question.max_tokens
        self._server = settings.llm_url, question.model
        self._privacy = {"data_collection": "deny"} | ({"zdr": True} if settings.llm_zero_retention else {})
        self._surely_openrouter = is_openrouter(settings.llm_url) or settings.llm_dialect == "openrouter"
        on_loopback = self.url.host in LOOPBACK_HOSTS and self.url.path.endswith("/api/v1/chat/completions")
        self._left_out = set(_left_out.get(self._server, ()))
        if self._surely_openrouter:
            self._left_out.discard("provider")
        elif settings.llm_dialect == "openai" or not on_loopback:
            self._left_out |= _OPENROUTER_FIELDS
        self._left_out_at_first = frozenset(self._left_out)

    def body(self) -> dict[str, Any]:
        schema = {"name": "reply", "strict": True, "schema": self._question.reply_schema}
        fields = {
            "model": self._question.model,
            "messages": self._messages,
            "stream": False,
            "temperature": 0,
            "max_completion_tokens" if "max_tokens" in self._left_out else "max_tokens": self._max_tokens,
            "response_format": {"type": "json_schema", "json_schema": schema},
            "provider": self._privacy,
            "reasoning": {"enabled": False},
        }
        return {name: value for name, value in fields.items() if name not in self._left_out}

    def give_way(self, fault: Fault) -> bool:
        """Leaves out what the server objects to. False if nothing is left that might help."""
        for fields in self._objections(fault) if fault.may_blame_a_field else ():
            if fields - self._left_out:
                self._left_out |= fields
                return True
        return False

    def make_room(self) -> bool:
        """Allows a longer reply, once: reasoning that can't be switched off uses up the same tokens."""
        first_time = self._max_tokens == self._question.max_tokens
        self._max_tokens = 2 * self._question.max_tokens + _MORE_ROOM
        return first_time

    def remember_what_worked(self) -> None:
        if learned := self._left_out - self._left_out_at_first:
            _left_out[self._server] = _left_out.get(self._server, frozenset()) | learned

    def _objections(self, fault: Fault) -> Iterator[set[str]]:
        """Likeliest first. They go one at a time, since a complaint may also list fields that are fine."""
        # OpenRouter's own errors speak of providers too. Only a server that doesn't know the field loses it.
        unknown = _UNKNOWN_FIELD.search(fault.words) and _NAMES_PROVIDER.search(fault.words)
        if unknown and not self._surely_openrouter and not fault.metadata:
            yield _OPENROUTER_FIELDS
        yield from ({name} for name, pattern in _NAMES_FIELD.items() if pattern.search(fault.words))
        if fault.is_unexplained:
            yield {"response_format"}


def _endpoint(base: str) -> httpx.URL:
    try:
        url = httpx.URL(base)
        return url.copy_with(path=url.path.rstrip("/") + "/chat/completions")
    except (httpx.InvalidURL, ValueError):
        raise ModelSetupError("model_url", "llm_url isn't a valid URL. Check it for stray characters.") from None


def _messages(question: Question, page_image: bytes | None) -> list[dict[str, Any]]:
    # Many servers ignore `response_format`, so the schema is also stated in words.
    schema = json.dumps(question.reply_schema, ensure_ascii=False, separators=(",", ":"))
    instructions = f"{question.instructions}\n\nReply with nothing but JSON that fits this schema: {schema}"
    content: str | list[dict[str, Any]] = question.text
    if question.picture is not None:
        from verifield.llm.pictures import data_urls

        try:
            urls = data_urls(question.picture, page_image or b"")
        except BadInput as error:
            raise ModelRefusal(error.code, error.message) from None
        images = [{"type": "image_url", "image_url": {"url": url}} for url in urls]
        content = [{"type": "text", "text": question.text}, *images]
    return [{"role": "system", "content": instructions}, {"role": "user", "content": content}]
