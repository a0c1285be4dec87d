"""Settings for the worker fleet and its producers."""

import base64
from typing import Self
from urllib.parse import urlsplit

from pydantic import BaseModel, Field, SecretStr, field_validator, model_validator

from verifield.model.job import DocumentType


class FleetSettings(BaseModel):
    redis_url: SecretStr | None = None
    """The fleet's Redis. Unset, commands find the one that `verifield up` runs for the same store."""
    lease_seconds: float = Field(default=30, ge=1)
    """How long after a worker falls silent its work goes to another."""
    work_attempts: int = Field(default=4, ge=1)
    """How often a page may kill its worker, or a question be billed in vain, before it is given up."""
    outage_deadline: float = Field(default=3600, ge=0)
    """Seconds that a job waits for a model or a remote engine that is down, before it ends without."""
    llm_calls_per_minute: float = Field(default=600, gt=0)
    """The whole fleet's limit on model calls, which are spaced evenly."""
    llm_daily_cap_usd: float | None = Field(default=None, ge=0)
    """The fleet starts no model call once it has spent this much in a UTC day."""
    retention_days: float | None = Field(default=None, gt=0)
    """Jobs are purged this long after they end. Unset, they are kept."""
    allowed_buckets: list[str] = Field(default_factory=list)
    """The buckets, or bucket/prefix, that SQS and inbox messages may name."""
    prefix_types: dict[str, DocumentType] = Field(default_factory=dict)
    """The document type of objects below each bucket/prefix. The longest match wins."""
    poll_seconds: float = Field(default=5, gt=0)
    """The least time between two listings by `ingest s3`."""
    events_kept: int = Field(default=10_000, ge=100)
    """About how many events the Redis stream holds, and how many dead letters are kept."""
    webhook_url: SecretStr | None = None
    """Each ending is posted here."""
    webhook_secret: SecretStr | None = None
    """Signs the webhook's requests."""
    monitor_host: str = "127.0.0.1"
    """The address on which Flower and the metrics listen."""
    metrics_port: int = Field(default=9464, ge=1, le=65535)
    """The sweeper serves Prometheus metrics here."""
    flower_port: int = Field(default=5555, ge=1, le=65535)
    """Flower's port."""
    flower_password: SecretStr | None = None
    """For Flower's user `verifield`. Unset, one is made and kept in a private file."""

    @field_validator("redis_url")
    @classmethod
    def _names_a_redis(cls, url: SecretStr | None) -> SecretStr | None:
        if url and not _is_url(url, "redis", "rediss"):
            raise ValueError("it must look like redis://:password@host:6379/0, with the password percent-encoded")
        return url

    @field_validator("webhook_secret")
    @classmethod
    def _is_a_key(cls, secret: SecretStr | None) -> SecretStr | None:
        if secret and not signing_key(secret):
            raise ValueError("it is empty")
        return secret

    @model_validator(mode="after")
    def _webhook_is_signed(self) -> Self:
        if self.webhook_url and not (_is_url(self.webhook_url, "http", "https") and self.webhook_secret):
            raise ValueError("webhook_url must start with http:// or https://, and needs a webhook_secret")
        return self


def signing_key(secret: SecretStr) -> bytes:
    """As Standard Webhooks has it, a secret that starts with whsec_ is in base64."""
    text = secret.get_secret_value()
    return base64.b64decode(text.removeprefix("whsec_")) if text.startswith("whsec_") else text.encode()


def _is_url(url: SecretStr, *schemes: str) -> bool:
    try:
        parts = urlsplit(url.get_secret_value())
        return parts.scheme in schemes and bool(parts.hostname) and parts.port != 0
    except ValueError:  # its words would quote a password
        return False
