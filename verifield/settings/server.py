"""Settings for the HTTP API."""

from pydantic import BaseModel, SecretStr


class ServerSettings(BaseModel):
    api_token: SecretStr | None = None
    """A token that the API accepts."""
