"""The `modal` engine: gathers pages from many threads into batches, and has them read on Modal. It loads no model."""

import time
from contextlib import suppress
from functools import cached_property
from threading import Lock
from typing import TYPE_CHECKING

import structlog
from pydantic import ValidationError
from tenacity import RetryCallState, Retrying, retry_if_exception, wait_exponential, wait_random

from modal_gpu import protocol
from modal_gpu.batching import Batcher
from modal_gpu.fallback import Fallback
from modal_gpu.protocol import Fault, Reply
from verifield.model.base import digest
from verifield.model.errors import Outage, VerifieldError
from verifield.model.prepared import PageRequest
from verifield.model.reading import PageReading
from verifield.ocr.extras import require_extra
from verifield.settings import Settings
from verifield.store import Store, keys, open_store

if TYPE_CHECKING:
    from modal_gpu.calls import Deployment

BACKOFF = wait_exponential(multiplier=0.5, max=20) + wait_random(0, 0.5)
LINGER_SECONDS = 0.1
CALLS_PER_CONTAINER = 2
"""One batch is read while the next is on its way."""
REST_SECONDS = 60
"""With a fallback, how long Modal is left alone after an outage."""
SUSPICIOUS = ("modal_timed_out", "modal_crashed", "modal_too_large")
"""One page of the batch may be to blame for these, so each gets one more try, alone."""


class ModalReader:
    def __init__(self, settings: Settings) -> None:
        calls = CALLS_PER_CONTAINER * settings.modal_max_containers
        self.remote_slots = calls * settings.modal_batch_pages
        self.gpu_seconds = 0.0
        """How long containers have worked on this reader's batches."""
        self._settings, self._recipe = settings, protocol.recipe(settings)
        self._batcher = Batcher(self._send, settings.modal_batch_pages, calls, LINGER_SECONDS)
        self._fallback = Fallback(settings) if settings.modal_fallback else None
        self._resting_until = 0.0
        self._counting = Lock()

    def fingerprints(self) -> list[str]:
        """Only a container knows its own, so the last one seen is noted in the store, and a stored page wakes none."""
        places = ("gpu", "fallback") if self._fallback else ("gpu",)
        return [noted.decode() for place in places if (noted := self._store.get(self._note_key(place)))]

    def read(self, request: PageRequest) -> PageReading:
        if not self._fallback:
            return self._read_remotely(request)
        if time.monotonic() >= self._resting_until:
            try:
                return self._read_remotely(request)
            except Outage as outage:
                structlog.get_logger().warning("ocr_falls_back_to_cpu", code=outage.code)
                self._resting_until = time.monotonic() + REST_SECONDS
        reading = self._fallback.read(request)
        self._note("fallback", reading)
        return reading

    def _read_remotely(self, request: PageRequest) -> PageReading:
        suspicions: list[VerifieldError] = []

        def attempt() -> PageReading:
            try:
                outcome = self._batcher.alone(request) if suspicions else self._batcher.together(request)
                if isinstance(outcome, Fault):
                    raise outcome.error()
            except VerifieldError as error:
                if error.code in SUSPICIOUS:
                    suspicions.append(error)
                raise
            return outcome

        def is_over(state: RetryCallState) -> bool:
            return len(suspicions) > 1 or state.attempt_number >= self._settings.modal_attempts

        try:
            return Retrying(retry=retry_if_exception(_may_pass), wait=BACKOFF, stop=is_over, reraise=True)(attempt)
        except Outage as last:
            # A later refusal mustn't hide a call that may have been billed: the fleet limits those.
            raise next((each for each in suspicions[::-1] if isinstance(each, Outage)), last) from None

    def _send(self, requests: list[PageRequest]) -> list[PageReading | Fault]:
        answer = self._deployment.call({"recipe": self._recipe, "pages": [page.model_dump() for page in requests]})
        try:
            reply = Reply.model_validate(answer)
        except ValidationError:
            raise protocol.outdated("its answers have another form") from None
        if reply.protocol != protocol.VERSION or len(reply.pages) != len(requests):
            raise protocol.outdated(f"it answers in protocol {reply.protocol}")
        with self._counting:
            self.gpu_seconds += reply.seconds
        if reading := next((page for page in reply.pages if isinstance(page, PageReading)), None):
            self._note("gpu", reading)
        return reply.pages

    def _note(self, place: str, reading: PageReading) -> None:
        """A reading that was paid for isn't dropped over this: the next batch makes the note."""
        key, fingerprint = self._note_key(place), reading.fingerprint.encode()
        with suppress(Outage):
            if self._store.get(key) != fingerprint:
                self._store.put(key, fingerprint)

    def _note_key(self, place: str) -> str:
        return f"{keys.ROOT}/engines/{digest(self._settings.modal_app, self._recipe)[:16]}/{place}"

    @cached_property
    def _store(self) -> Store:
        return open_store(self._settings)

    @cached_property
    def _deployment(self) -> "Deployment":
        from modal_gpu.calls import Deployment

        return Deployment(self._settings.modal_app, self._settings.modal_deadline)


def _may_pass(error: BaseException) -> bool:
    return isinstance(error, Outage) or (isinstance(error, VerifieldError) and error.code in SUSPICIOUS)


def open_reader(settings: Settings, threads: int = 1) -> ModalReader:
    require_extra("modal", "modal")
    return ModalReader(settings)
