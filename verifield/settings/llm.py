"""Settings for the vision model and the LLM."""

from typing import Literal
from urllib.parse import urlsplit

from pydantic import BaseModel, Field, SecretStr, field_validator

OPENROUTER_URL = "https://openrouter.ai/api/v1"


def is_openrouter(url: str) -> bool:
    return f".{urlsplit(url).hostname}".rstrip(".").endswith(".openrouter.ai")


class LlmSettings(BaseModel):
    llm_url: str = OPENROUTER_URL
    """The base URL of an OpenAI-compatible API."""
    llm_api_key: SecretStr | None = None
    """The key for that API."""
    llm_model: str = "minimax/minimax-m3"
    """The vision model."""
    structure_model: str | None = None
    """The LLM that arranges blocks to a schema. It is shown text only. By default, `llm_model`."""
    llm_dialect: Literal["auto", "openrouter", "openai"] = "auto"
    """Whether the URL leads to OpenRouter. `auto` goes by the host; set `openrouter` for a proxy in front of it."""
    llm_zero_retention: bool = False
    """Use only OpenRouter's zero-retention providers. Those that collect data are always ruled out."""
    llm_concurrency: int = Field(default=8, ge=1)
    """How many calls may be in flight at once."""
    llm_attempts: int = Field(default=4, ge=1)
    """How often `extract` tries a question while the model is down or busy."""
    llm_deadline: float = Field(default=120, gt=0, le=86_400)
    """Seconds that one question may take, retries included."""

    @field_validator("llm_url")
    @classmethod
    def _is_a_base_url(cls, url: str) -> str:
        parts = urlsplit(url.strip())
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            raise ValueError("it must start with http:// or https:// and a host, like http://localhost:8000/v1")
        if parts.username or parts.password:
            raise ValueError("it can't hold credentials; put the key in llm_api_key")
        path = parts.path.rstrip("/").removesuffix("/chat/completions")
        if is_openrouter(parts.geturl()):
            parts, path = parts._replace(scheme="https"), path or "/api/v1"
        return parts._replace(path=path, fragment="").geturl()

    @field_validator("llm_api_key")
    @classmethod
    def _fits_in_a_header(cls, secret: SecretStr | None) -> SecretStr | None:
        key = secret.get_secret_value().strip().removeprefix("Bearer ") if secret else ""
        if not (key.isascii() and key.isprintable()):
            raise ValueError("it holds a line break or a character that no key has; copy it again")
        return SecretStr(key) if key else None

    @property
    def llm_enabled(self) -> bool:
        """A page leaves the machine only once the user has set Verifield's own key or URL."""
        return self.llm_api_key is not None or not is_openrouter(self.llm_url)
