"""The ways in which work goes wrong. Messages give the cause and the remedy, never a document's text or a secret."""


class VerifieldError(Exception):
    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message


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
