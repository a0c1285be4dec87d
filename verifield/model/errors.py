"""The ways in which work goes wrong. Messages give the cause and the remedy, never a document's text or a secret."""

import traceback
from pathlib import Path


class VerifieldError(Exception):
    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message

    @staticmethod
    def unexpected(error: BaseException) -> "VerifieldError":
        """Says where a bug struck, but not the error's own words, which may quote the document."""
        trail = traceback.extract_tb(error.__traceback__)[-3:]
        places = " > ".join(f"{'/'.join(Path(step.filename).parts[-2:])}:{step.lineno}" for step in trail)
        return VerifieldError("internal_error", f"A fault in Verifield: {type(error).__name__} at {places}. Report it.")


class UsageError(VerifieldError):
    """An option, a setting or a schema is wrong, so nothing was started."""


class BadInput(VerifieldError):
    """This file or request can't be used, and another try would end the same way."""


class SetupError(VerifieldError):
    """Nothing of this kind will work until an operator mends something: model files, a key, credit."""


class Outage(VerifieldError):
    """A service is down or busy. The same work should succeed later."""

    def __init__(self, code: str, message: str, retry_after: float | None = None) -> None:
        super().__init__(code, message)
        self.retry_after = retry_after
