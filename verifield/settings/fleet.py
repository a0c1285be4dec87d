"""Settings for the worker fleet and its producers."""

from pydantic import BaseModel, SecretStr


class FleetSettings(BaseModel):
    redis_url: SecretStr | None = None
    """The fleet's Redis."""
