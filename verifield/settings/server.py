"""Settings for the HTTP API."""

from typing import Self

from pydantic import BaseModel, Field, SecretStr, model_validator


class ServerSettings(BaseModel):
    api_host: str = "127.0.0.1"
    """The address on which `serve` listens."""
    api_port: int = Field(default=8000, ge=0, le=65535)
    """Its port. With 0, any that is free."""
    api_token: SecretStr | None = None
    """A token that the API accepts, under the name `api`. With no token set, one is made and kept in a private file."""
    api_tokens: dict[str, SecretStr] = Field(default_factory=dict)
    """Tokens by the names that sign their holders' decisions."""

    @model_validator(mode="after")
    def _tokens_are_usable(self) -> Self:
        tokens = [token for _, token in self.named_tokens()]
        if not all(token and token.isascii() and token.isprintable() for token in tokens):
            raise ValueError("an API token must be printable ASCII, and not empty")
        if len(set(tokens)) < len(tokens):
            raise ValueError("two API tokens are the same, so a decision's signature would be unclear")
        return self

    def named_tokens(self) -> list[tuple[str, str]]:
        secrets = [*self.api_tokens.items(), *([("api", self.api_token)] if self.api_token else [])]
        return [(name, secret.get_secret_value().strip()) for name, secret in secrets]
