"""Settings for the store, the thresholds and the local runner."""

import os
from pathlib import Path
from typing import Self

from platformdirs import user_data_dir
from pydantic import BaseModel, Field, SecretStr, field_validator, model_validator

from verifield.model.errors import BadInput
from verifield.model.job import Options


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class CoreSettings(BaseModel):
    store: str = Field(default_factory=lambda: user_data_dir("verifield", appauthor=False))
    """A folder, or s3://bucket/prefix."""
    high_confidence: float = Field(default=0.95, ge=0, le=1)
    """Blocks from here up are in the high tier. Dates, numbers and identifiers below it are doubtful."""
    medium_confidence: float = Field(default=0.90, ge=0, le=1)
    """Blocks below this are in the low tier. Prose below it is doubtful."""
    amount_confidence: float = Field(default=0.98, ge=0, le=1)
    """Amounts below this are doubtful, unless a sum confirms them."""
    risk_model: Path | None = None
    """A file from `verifield refit`, in place of the engine's own risk model."""
    processes: int = Field(default_factory=usable_cores, ge=1)
    """How many cores `extract` uses."""
    page_timeout: float = Field(default=120, gt=0, le=86_400)
    """Seconds that opening a file, or rendering or reading one page, may take."""
    password: SecretStr | None = None
    """Tried on any locked PDF whose job names no secret."""
    secrets: dict[str, SecretStr] = Field(default_factory=dict)
    """PDF passwords by name, for jobs to refer to."""

    @field_validator("risk_model")
    @classmethod
    def _from_home(cls, path: Path | None) -> Path | None:
        return path.expanduser() if path and path.parts[:1] == ("~",) else path

    @model_validator(mode="after")
    def _tiers_are_ordered(self) -> Self:
        if self.medium_confidence > self.high_confidence:
            raise ValueError("medium_confidence can't be above high_confidence")
        return self

    def password_for(self, options: Options) -> str | None:
        if options.password_secret is None:
            return self.password.get_secret_value() if self.password else None
        if options.password_secret not in self.secrets:
            raise BadInput("unknown_secret", "The job names a password that isn't in the `secrets` setting. Add it.")
        return self.secrets[options.password_secret].get_secret_value()
