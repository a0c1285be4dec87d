"""Settings for the vision model and the LLM."""

from pydantic import BaseModel, Field, SecretStr

OPENROUTER_URL = "https://openrouter.ai/api/v1"


class LlmSettings(BaseModel):
    llm_url: str = OPENROUTER_URL
    """The base URL of an OpenAI-compatible API."""
    llm_api_key: SecretStr | None = None
    llm_model: str = "minimax/minimax-m3"
    """The vision model."""
    llm_concurrency: int = Field(default=8, ge=1)
    """How many calls may be in flight at once."""
    llm_deadline: float = Field(default=120, gt=0)
    """Seconds that one question may take, retries included."""

    @property
    def llm_enabled(self) -> bool:
        """A page leaves the machine only once the user has set Verifield's own key or URL."""
        return self.llm_api_key is not None or self.llm_url != OPENROUTER_URL
