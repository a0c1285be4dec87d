"""Errors as the API gives them."""

import json
from collections.abc import Mapping

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from verifield.model.base import Record
from verifield.model.errors import BadInput, Outage, SetupError, UsageError, VerifieldError
from verifield.model.job import Failure

_CONFLICTS = (
    "revision_conflict", "result_outdated", "job_open", "job_running", "cancelled", "no_export", "nothing_settled",
    "not_stored", "failed",
)  # fmt: skip
_STATUSES = {"bucket_not_allowed": 403, "file_too_large": 413} | dict.fromkeys(_CONFLICTS, 409)
_CODES = {404: "not_found", 405: "method_not_allowed"}
_MOST_PROBLEMS = 3


class Problem(Record):
    error: Failure


class TooLarge(HTTPException):
    """FastAPI lets only this kind of error out of a body's parser."""

    def __init__(self, error: VerifieldError) -> None:
        super().__init__(413)
        self.error = error


def problem(status: int, code: str, message: str, headers: Mapping[str, str] | None = None) -> Response:
    return Response(json.dumps({"error": {"code": code, "message": message}}), status, headers, "application/json")


def explain(_: Request | None, error: Exception) -> Response:
    match error:
        case TooLarge():
            return problem(413, error.error.code, error.error.message, {"connection": "close"})
        case HTTPException():
            code = _CODES.get(error.status_code, "bad_request")
            return problem(error.status_code, code, f"{error.detail.rstrip('.')}.", error.headers)
        case RequestValidationError():
            faults = (f"{'.'.join(map(str, each['loc']))[:200]}: {each['msg'][:300]}." for each in error.errors())
            return problem(422, "bad_request", " ".join(list(faults)[:_MOST_PROBLEMS]))
    known = error if isinstance(error, VerifieldError) else VerifieldError.unexpected(error)
    return problem(_status(known), known.code, known.message)


def _status(error: VerifieldError) -> int:
    if error.code in _STATUSES:
        return _STATUSES[error.code]
    if isinstance(error, UsageError | BadInput):
        return 404 if error.code.startswith("no_such_") else 422
    return 503 if isinstance(error, Outage | SetupError) else 500
