"""What the fleet records of a job, and tells others."""

from datetime import UTC, datetime
from typing import Literal

from pydantic import Field

from verifield.model.base import Record
from verifield.model.job import Failure, Job, Usage

Priority = Literal["high", "normal", "low"]
EndStatus = Literal["accepted", "needs_review", "rejected", "failed", "cancelled"]


def now() -> datetime:
    return datetime.now(UTC)


class Manifest(Record):
    """An accepted submission. Once it is in the store, the job will end."""

    format_version: Literal[1] = 1
    job: Job
    priority: Priority = "normal"
    source_uri: str | None = None
    run: int = 1
    submitted_at: datetime = Field(default_factory=now)

    @property
    def ticket(self) -> str:
        """Names this run of the job."""
        return f"{self.job.id}.{self.run}"


class Event(Record):
    """A job has ended. It holds none of the document's text."""

    format_version: Literal[1] = 1
    event_id: str = Field(
        description="The same each time that this ending is announced. A retry or review has its own."
    )
    job_id: str
    document_id: str = Field(description="The SHA-256 of the file.")
    name: str = Field(description="The file's name.")
    reference: str | None = Field(default=None, description="The caller's own, as it was submitted.")
    source_uri: str | None = Field(default=None, description="The object in S3 that the file came from.")
    status: EndStatus
    result_uri: str | None = Field(default=None, description="The result's JSON. A cancelled job has none.")
    revision: int | None = None
    pages: int = 0
    error: Failure | None = None
    unanswered: list[Failure] = Field(
        default_factory=list, description="Why questions to a model got no answer. A retry asks them again."
    )
    usage: Usage = Field(default_factory=Usage)
    submitted_at: datetime
    ended_at: datetime = Field(default_factory=now)


class JobStatus(Record):
    job_id: str
    document_id: str
    name: str
    reference: str | None
    priority: Priority
    submitted_at: datetime
    status: Literal["queued", "running"] | EndStatus
    pages: int = 0
    """0 until the file is opened."""
    pages_done: int = 0
    ending: Event | None = None
