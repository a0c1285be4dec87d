"""What a server's error means, and what to do about it.

A server's own words can echo the document or the key. They are searched here, and never passed on.
"""

import re
import time
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import Any

import httpx

from verifield.llm.completion import Completion, amount, members
from verifield.llm.errors import ModelError, ModelOutage, ModelRefusal, ModelSetupError, Throttled
from verifield.llm.transport import HttpReply

MAX_RETRY_AFTER = 3600.0
_MAX_WORDS = 4000

_CAUSES: dict[str, tuple[type[ModelError], str]] = {
    "model_key": (ModelSetupError, "{host} doesn't accept the API key. Set VERIFIELD_LLM_API_KEY to a valid one."),
    "model_credit": (
        ModelSetupError,
        "The account or key at {host} has no credit left. Add credit or raise the key's limit, then run again.",
    ),
    "model_forbidden": (
        ModelSetupError,
        "{host} doesn't let this key use {model}. Check the key's permissions, its guardrails and your region.",
    ),
    "model_unknown": (
        ModelSetupError,
        "{host} doesn't serve {model}. Check VERIFIELD_LLM_MODEL, and that VERIFIELD_LLM_URL is the API's base URL.",
    ),
    "model_privacy": (
        ModelSetupError,
        "No provider of {model} promises not to keep your data. Choose another model with VERIFIELD_LLM_MODEL.",
    ),
    "model_no_images": (
        ModelSetupError,
        "{model} doesn't take two images in a request. Set VERIFIELD_LLM_MODEL to a vision model that does.",
    ),
    "model_redirect": (
        ModelSetupError,
        "{host} redirects the request, which isn't followed with your key. Set VERIFIELD_LLM_URL to the final URL.",
    ),
    "model_moderation": (ModelRefusal, "The content filter of {model} refused this document. Try another model."),
    "model_too_large": (ModelRefusal, "The request is too large for {model}. Use a model with a larger context."),
    "model_bad_image": (ModelRefusal, "{model} can't use this page's image. Try another model."),
    "model_refused": (ModelRefusal, "{host} refused the request (status {status}). Its own log will say why."),
    "model_busy": (Throttled, "{host} is limiting requests. Try again later, or lower llm_concurrency."),
    "model_down": (ModelOutage, "{model} at {host} is failing (status {status}). Try again later."),
}
_TELLTALES = {
    "model_moderation": r"content_policy|content_filter|moderation|refusal|flagged",
    "model_credit": r"(key|budget|spend\w*) limit|budget.{0,20}exceed|insufficient.(quota|credit)",
    "model_too_large": r"context.(length|size|window)|too.(large|long)",
    "model_privacy": r"data policy|data.retention|\bzdr\b",
    "model_no_images": r"support.{0,12}(image input|images|vision)|image input.{0,20}support|multimodal|most 1 image",
    "model_bad_image": r"invalid.image",
    "model_unknown": r"valid model|(unknown|invalid|no such).model|model.{0,120}(not.found|not exist)",
}


@dataclass(frozen=True, slots=True)
class Fault:
    status: int
    """The code inside the body, where the HTTP status says that all is well."""
    words: str
    metadata: dict[str, Any]
    retryable: bool | None
    retry_after: float | None

    @staticmethod
    def of(reply: HttpReply, completion: Completion) -> "Fault | None":
        succeeded = httpx.codes.is_success(reply.status)
        if succeeded and not completion.error and completion.finish_reason != "error":
            return None
        error = members(completion.error)
        metadata, availability = members(error.get("metadata")), members(error.get("availability"))
        inner = amount(error.get("code")) or 0
        status = reply.status if not succeeded else int(inner) if 400 <= inner < 600 else 502
        said = [*map(error.get, ("message", "code", "type", "param")), *map(metadata.get, ("error_type", "raw"))]
        words = " ".join(str(part) for part in said if part) if error else reply.body.decode(errors="replace")
        retryable = availability.get("retryable")
        waits = [amount(availability.get("retry_after")), _retry_after(reply.headers, status)]
        wait = max((min(wait, MAX_RETRY_AFTER) for wait in waits if wait is not None), default=None)
        return Fault(status, words[:_MAX_WORDS], metadata, retryable if isinstance(retryable, bool) else None, wait)

    @property
    def cause(self) -> str:
        if self.retryable or (self.retryable is None and self._passes()):
            return "model_busy" if self.status in (402, 429) else "model_down"
        if self.status < 400:
            return "model_redirect"
        if certain := {401: "model_key", 402: "model_credit", 413: "model_too_large"}.get(self.status):
            return certain
        if "flagged_input" in self.metadata or (self.status == 403 and "patterns" in self.metadata):
            return "model_moderation"
        told = (cause for cause, pattern in _TELLTALES.items() if re.search(pattern, self.words, re.IGNORECASE))
        by_status = {403: "model_forbidden", 404: "model_unknown", 405: "model_unknown"}
        return next(told, by_status.get(self.status, "model_refused"))

    @property
    def may_blame_a_field(self) -> bool:
        return self.status in (400, 404, 422, 500, 501) and self.cause not in ("model_moderation", "model_too_large")

    @property
    def is_unexplained(self) -> bool:
        return self.status in (400, 422) and self.cause == "model_refused"

    def error(self, host: str, model: str) -> ModelError:
        return explain(self.cause, host, model, self.status, self.retry_after)

    def _passes(self) -> bool:
        if self.status == 402:
            return self.retry_after is not None or self.metadata.get("limit_source") == "openrouter_in_flight_budget"
        if self.status == 429:
            return "insufficient_quota" not in self.words
        return self.status == 408 or (self.status >= 500 and self.status != 501)


def explain(cause: str, host: str, model: str, status: int = 200, retry_after: float | None = None) -> ModelError:
    kind, message = _CAUSES[cause]
    error = kind(cause, message.format(host=host, model=model, status=status))
    if isinstance(error, ModelOutage):
        error.retry_after = retry_after
    return error


def _retry_after(headers: httpx.Headers, status: int) -> float | None:
    stated = headers.get("Retry-After", "")
    if (seconds := amount(stated)) is not None:
        return seconds
    try:
        return max(0.0, parsedate_to_datetime(stated).timestamp() - time.time())
    except (ValueError, OverflowError):
        reset = amount(headers.get("X-RateLimit-Reset")) if status == 429 else None
    if reset is None or reset < 1e9:
        return reset
    # The unit is undocumented, but an instant in seconds and one in milliseconds differ plainly in size.
    return max(0.0, (reset / 1000 if reset > 1e12 else reset) - time.time())
