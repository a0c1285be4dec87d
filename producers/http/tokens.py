"""Who may use the API."""

import hmac
import secrets

from verifield.model.errors import SetupError
from verifield.settings import Settings
from workers.home import home

FILE = "api-token"
OWNER = "owner"


class Tokens:
    def __init__(self, settings: Settings) -> None:
        self._named, self._file, self._is_new = settings.named_tokens(), None, False
        if not self._named:
            folder = home(settings)
            self._is_new = folder.create(FILE, secrets.token_urlsafe(32).encode())
            self._named, self._file = [(OWNER, folder.require(FILE).decode().strip())], folder.local_path(FILE)
            if not self._named[0][1]:
                raise SetupError("no_token", f"{self._file} is empty. Delete it, and a new token is made.")

    def name_of(self, authorization: str) -> str | None:
        scheme, _, token = authorization.strip().partition(" ")
        names = [name for name, known in self._named if hmac.compare_digest(known.encode(), token.strip().encode())]
        return names[0] if names and scheme.lower() == "bearer" else None

    def greeting(self, url: str) -> str:
        """Only a token that was just made is shown. A browser sends no URL's fragment to any server."""
        if self._is_new:
            return (
                f"Verifield is at {url}#token={self._named[0][1]}\nThe token is shown once, and kept in {self._file}."
            )
        return f"Verifield is at {url}" + (f"\nIts token is in {self._file}." if self._file else "")
