"""One call to the deployed app, with a deadline of our own, and what each of the SDK's errors means for us."""

import threading
import time
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import suppress
from functools import partial
from typing import Any

import modal
from modal import exception as sdk
from tenacity import Retrying, retry_if_exception_type, wait_fixed

from modal_gpu.protocol import CLASS_NAME, Plain
from verifield.model.errors import BadInput, Outage, SetupError, VerifieldError
from verifield.ocr.threads import in_background

CANCEL_SECONDS = 5
"""How long after the deadline a caller waits to see its call cancelled."""
RECONNECT_SECONDS = 1
LOST_CONTACT = (sdk.ConnectionError, sdk.ServiceError, sdk.InternalError, sdk.ResourceExhaustedError, ConnectionError)


_exiting: Future[None] = Future()
# Python waits for an executor's threads before `atexit` runs, so Ctrl-C would hang until the deadline. This runs first.
threading._register_atexit(_exiting.set_result, None)  # type: ignore[attr-defined]


class Deployment:
    def __init__(self, app: str, deadline: float) -> None:
        self._app, self._deadline = app, deadline
        self._method: Any = None

    def call(self, batch: Plain) -> Any:
        """Modal's own timeout leaves out queueing and restarts, and the SDK's requests have retries of their own."""
        spawned: list[Any] = []
        if not _exiting.done():
            answer = in_background(partial(self._call, batch, time.monotonic() + self._deadline, spawned))
            wait([answer, _exiting], self._deadline + CANCEL_SECONDS, FIRST_COMPLETED)
        if _exiting.done():
            _cancel(spawned)
            raise VerifieldError("cancelled", "The run was stopped.")
        try:
            return answer.result(timeout=0)
        except TimeoutError as error:
            raise Outage(
                "modal_timed_out",
                f"Modal gave no answer in {self._deadline:g} s, so the call was cancelled. If that goes on, see "
                f"`modal app logs {self._app}`, or raise modal_deadline.",
            ) from error
        except Exception as error:
            self._method = None  # the app may have been deployed anew
            raise explain(error, self._app) from error

    def _call(self, batch: Plain, ending: float, spawned: list[Any]) -> Any:
        method = self._method = self._method or modal.Cls.from_name(self._app, CLASS_NAME)().read
        spawned.append(call := method.spawn(batch))
        # A lost connection doesn't end the call, so its answer is asked for again rather than paid for again.
        asking = Retrying(
            retry=retry_if_exception_type(LOST_CONTACT),
            wait=wait_fixed(RECONNECT_SECONDS),
            stop=lambda _: time.monotonic() >= ending,
            reraise=True,
        )
        try:
            return asking(lambda: call.get(timeout=max(0, ending - time.monotonic())))
        except Exception:
            _cancel(spawned)
            raise


def _cancel(calls: list[Any]) -> None:
    """Left alone, a call would be run and billed although nobody fetches its answer."""
    for call in calls:
        with suppress(Exception):
            call.cancel()


def explain(error: Exception, app: str) -> VerifieldError:
    """Names the error's class but never quotes it, since it may hold part of a page or of a token."""
    name, logs = type(error).__name__, f"modal app logs {app}"
    match error:
        case sdk.AuthError():
            remedy = "Run `modal token new`, or set MODAL_TOKEN_ID and MODAL_TOKEN_SECRET."
            return SetupError("modal_no_token", f"Modal's token is missing or refused. {remedy}")
        case sdk.PermissionDeniedError():
            remedy = "Check its workspace and MODAL_ENVIRONMENT, or run: modal token new"
            return SetupError("modal_denied", f"Modal's token isn't allowed to use the app {app}. {remedy}")
        case sdk.NotFoundError():
            return SetupError("modal_not_deployed", f"The app {app} isn't deployed on Modal. Run: verifield deploy")
        case sdk.VersionError() | sdk.UnimplementedError():
            return SetupError(
                "modal_sdk_old", "Modal refuses this version of its SDK. Run: pip install --upgrade modal"
            )
        case sdk.RequestSizeError():
            return BadInput("modal_too_large", "The page is too large for Modal. Scan it at a lower resolution.")
        case sdk.InvalidError() | sdk.SerializationError() | sdk.DeserializationError() if not isinstance(
            error, sdk.ConflictError
        ):
            remedy = "Check `modal config show`, then run: verifield deploy"
            return SetupError("modal_refused", f"Modal can't take the call ({name}). {remedy}")
        case sdk.FunctionCallError() | sdk.ImageBuildError():
            return SetupError("modal_broken", f"The app on Modal fails ({name}). See `{logs}`, then: verifield deploy")
        case sdk.FunctionTimeoutError() | sdk.OutputExpiredError() | sdk.RemoteError() | sdk.ExecutionError():
            return Outage("modal_crashed", f"The call to Modal ended with no answer ({name}). See: {logs}")
        case _:  # the SDK's passing errors, and those of the libraries under it
            return Outage("modal_unavailable", f"Modal is down, busy or out of reach ({name}).")
