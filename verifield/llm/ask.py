"""Sends one question and returns the reply. It judges nothing but whether the reply is whole."""

import json
import time
from collections.abc import Callable

import structlog
from tenacity import RetryCallState, Retrying, retry_if_exception_type, wait_exponential, wait_random

from verifield.llm import replies, transport
from verifield.llm.completion import Completion
from verifield.llm.errors import ModelError, ModelOutage, ModelRefusal, ModelSetupError, Throttled
from verifield.llm.faults import Fault, explain
from verifield.llm.gate import Gate
from verifield.llm.request import ChatRequest
from verifield.model.errors import Outage, SetupError
from verifield.model.job import Usage
from verifield.model.question import Answer, Question
from verifield.settings.llm import LlmSettings

BACKOFF = wait_exponential(multiplier=0.5, max=20) + wait_random(0, 0.5)
THROTTLE_SECONDS = 1.0
"""How long all callers pause after a 429 that names no time."""


def ask(question: Question, page_image: bytes | None, settings: LlmSettings, gate: Gate) -> Answer:
    """Safe from any thread. `page_image` is the encoded image that the question's picture names.

    Raises `SetupError`, `BadInput` or `Outage`, each with the `usage` that was billed on the way.
    """
    if not settings.llm_enabled:
        raise ModelSetupError("no_model", "No model is set up. Set VERIFIELD_LLM_API_KEY or VERIFIELD_LLM_URL.")
    call = _Call(question, page_image, settings, gate)
    retrying = Retrying(retry=retry_if_exception_type(ModelOutage), wait=_wait, stop=call.is_over, reraise=True)
    try:
        return retrying(call.attempt)
    except ModelError as error:
        failure = error
    except Outage as refusal:
        failure = ModelOutage(refusal.code, refusal.message, refusal.retry_after)
    except SetupError as refusal:
        failure = ModelSetupError(refusal.code, refusal.message)
    failure.usage = call.usage
    raise failure


def _wait(state: RetryCallState) -> float:
    error = state.outcome.exception() if state.outcome else None
    stated = error.retry_after if isinstance(error, Outage) else None
    return BACKOFF(state) if stated is None else stated


class _Call:
    """One question's attempts, and what they have cost."""

    def __init__(self, question: Question, page_image: bytes | None, settings: LlmSettings, gate: Gate) -> None:
        self.usage = Usage()
        self._deadline = time.monotonic() + settings.llm_deadline
        self._question = question
        self._gate = gate
        self._key = settings.llm_api_key.get_secret_value() if settings.llm_api_key else None
        self._request = ChatRequest(question, page_image, settings)

    def is_over(self, state: RetryCallState) -> bool:
        return state.attempt_number >= self._gate.attempts or state.upcoming_sleep >= self._seconds_left()

    def attempt(self) -> Answer:
        """A request that was changed to suit the server goes out again at once, and uses up no attempt."""
        while True:
            body = json.dumps(self._request.body()).encode()
            with self._gate.enter(self._seconds_left()):
                if answer := self._send(body):
                    self._request.remember_what_worked()
                    return answer

    def _send(self, body: bytes) -> Answer | None:
        request, model = self._request, self._question.model
        reply = transport.post(request.url, self._key, body, self._seconds_left())
        completion = Completion.parse(reply.body)
        billed = completion.usage(self._question.kind)
        self.usage += billed
        if billed.cost_usd:
            self._report(self._gate.spend, billed.cost_usd)
        if (fault := Fault.of(reply, completion)) is None:
            return self._answer(completion)
        if request.give_way(fault):
            return None
        error = fault.error(request.url.host, model)
        if isinstance(error, Throttled) or (isinstance(error, Outage) and error.retry_after):
            self._report(self._gate.back_off, THROTTLE_SECONDS if error.retry_after is None else error.retry_after)
        raise error

    def _answer(self, completion: Completion) -> Answer | None:
        host, model, content = self._request.url.host, self._question.model, completion.content
        if completion.is_refusal:
            raise explain("model_moderation", host, model)
        if completion.finish_reason == "length" or replies.is_cut_short(content):
            if self._request.make_room():
                return None
            message = f"The reply of {model} was cut short twice. Use a model whose reasoning can be switched off."
            raise ModelRefusal("model_cut_short", message)
        if not completion.choice:
            raise ModelOutage("model_bad_reply", f"{host} sent no chat completion. If this lasts, check llm_url.")
        if replies.is_empty(content):
            raise ModelOutage("model_empty_reply", f"{model} sent an empty reply. Try again later.")
        return Answer(
            model=completion.model or model, content=content, finish_reason=completion.finish_reason, usage=self.usage
        )

    def _seconds_left(self) -> float:
        return max(0.0, self._deadline - time.monotonic())

    @staticmethod
    def _report(tell: Callable[[float], None], figure: float) -> None:
        """A gate whose own store is down mustn't cost an answer that is already paid for."""
        try:
            tell(figure)
        except Outage as error:
            structlog.get_logger().warning("gate_not_told", code=error.code)
