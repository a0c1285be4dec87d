"""Logs as JSON lines on standard error, from our own code and from libraries alike."""

import logging
import sys
import warnings
from typing import Any

import structlog
from structlog.typing import EventDict

from verifield.model.errors import VerifieldError


def get_logger() -> Any:
    """For code that also runs in users' own programs, whose standard output isn't ours to print on."""
    return structlog.wrap_logger(logging.getLogger("verifield"))


def configure() -> None:
    shared: list[structlog.typing.Processor] = [
        structlog.contextvars.merge_contextvars,
        structlog.stdlib.add_log_level,
        structlog.processors.TimeStamper(fmt="iso", key="time"),
        _without_exception_text,
    ]
    structlog.configure(
        processors=[*shared, structlog.stdlib.ProcessorFormatter.wrap_for_formatter],
        logger_factory=lambda *_: logging.getLogger("verifield"),
        wrapper_class=structlog.stdlib.BoundLogger,
    )
    last = [structlog.stdlib.ProcessorFormatter.remove_processors_meta, structlog.processors.JSONRenderer()]
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(structlog.stdlib.ProcessorFormatter(foreign_pre_chain=shared, processors=last))  # type: ignore[arg-type]
    # Below warnings, libraries log URLs and payloads.
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.getLogger("verifield").setLevel(logging.INFO)
    logging.captureWarnings(True)
    warnings.filterwarnings("ignore", r"\s*In Celery 5.1 we introduced")  # asks for a setting that we have made


def _without_exception_text(_logger: object, _level: str, event: EventDict) -> EventDict:
    raised = event.pop("exc_info", None)
    error = sys.exception() if raised is True else raised[1] if isinstance(raised, tuple) else raised
    if isinstance(error, VerifieldError):
        event.update(code=error.code, detail=error.message)
    elif isinstance(error, BaseException) and "_record" in event:  # from a library
        event["error"] = type(error).__name__
    elif isinstance(error, BaseException):
        event["detail"] = VerifieldError.unexpected(error).message
    return {name: value for name, value in event.items() if value is not None}
