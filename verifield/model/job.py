"""A submission, and the pieces of work that it breaks into."""

import uuid
from enum import StrEnum
from typing import Any, Literal

from pydantic import ConfigDict, Field

from verifield.model.base import Record, digest
from verifield.model.errors import VerifieldError

DocumentType = Literal["auto", "bank-statement", "invoice", "receipt", "none"]


class Options(Record):
    """What a caller asks of one document."""

    model_config = ConfigDict(extra="forbid")

    type: DocumentType = "auto"
    json_schema: dict[str, Any] | None = Field(default=None, alias="schema")
    locale: str | None = None
    password_secret: str | None = None
    """The name of an entry in the `secrets` setting. The password itself never travels or is stored."""

    @property
    def key(self) -> str:
        """Names the line of revisions that these options share."""
        return digest(self.type, self.json_schema, self.locale)[:16]


class Job(Record):
    id: str = Field(default_factory=lambda: uuid.uuid4().hex)
    document_id: str
    name: str
    options: Options = Field(default_factory=Options)
    reference: str | None = None


class Usage(Record):
    ocr_pages: int = 0
    vision_calls: int = 0
    llm_calls: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    cost_usd: float = 0.0

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(**{name: round(value + getattr(other, name), 9) for name, value in self})


class Failure(Record):
    code: str
    message: str

    @staticmethod
    def of(error: VerifieldError) -> "Failure":
        return Failure(code=error.code, message=error.message)


class Stage(StrEnum):
    OPEN = "open"
    PREPARE = "prepare"
    READ = "read"
    ASK = "ask"
    ASSEMBLE = "assemble"


class Work(Record):
    """One piece of a job. It holds ids only, so it may be queued and logged."""

    model_config = ConfigDict(frozen=True)

    stage: Stage
    page: int = 0
    subject: str = ""
    """A digest of the page to read or the question to ask. Work that shares it shouldn't run at the same time."""
    round: int = 0

    @property
    def id(self) -> str:
        """Unique within its job."""
        return f"{self.stage}.{self.round}.{self.subject if self.stage is Stage.ASK else self.page}"


class Outcome(Record):
    """How a piece of work ended. It holds ids only, like the work."""

    work: Work
    key: str | None = None
    """Where the output is stored."""
    page_count: int = 0
    to_read: str | None = None
    """The subject of the reading that a prepared page needs."""
    questions: list[str] = Field(default_factory=list)
    result_key: str | None = None
    """Set once the job has ended, with a result or a stated failure."""
    cached: bool = False
    usage: Usage = Field(default_factory=Usage)
    failure: Failure | None = None
