"""The result of a document."""

from enum import StrEnum
from typing import Any, Literal

from pydantic import Field

from verifield.model.base import Record
from verifield.model.data import Check, Citation
from verifield.model.job import Failure, Options, Usage
from verifield.model.layout import LabelledValue, Table
from verifield.model.page import Notice, Page, TextBlock
from verifield.model.review import Decision


class DocumentStatus(StrEnum):
    ACCEPTED = "accepted"
    NEEDS_REVIEW = "needs_review"
    REJECTED = "rejected"
    FAILED = "failed"


class Source(Record):
    name: str


class PageEvidence(Record):
    page_number: int
    prepared_key: str
    reading_key: str | None = None


class Provenance(Record):
    """All that the result was assembled from, so that it can be audited, or assembled again with no model."""

    version: str
    options: Options
    settings: dict[str, Any]
    opened_key: str | None = None
    pages: list[PageEvidence] = Field(default_factory=list)
    question_ids: list[str] = Field(default_factory=list)
    """The questions that were answered."""
    unanswered: list[Failure] = Field(default_factory=list)
    """Why any others weren't. Running the job again may then give a better result."""


class Result(Record):
    format_version: Literal[1] = 1
    document_id: str
    source: Source
    revision: int = 1
    job_id: str | None = None
    reference: str | None = None
    status: DocumentStatus
    reasons: list[str] = Field(default_factory=list)
    """Why the document needs review, in words."""
    error: Failure | None = None
    document_type: str | None = None
    data: Any = None
    checks: list[Check] = Field(default_factory=list)
    warnings: list[Notice] = Field(default_factory=list)
    decisions: list[Decision] = Field(default_factory=list)
    """All that people have decided, the earliest first. It is only ever appended to."""
    usage: Usage = Field(default_factory=Usage)
    citations: dict[str, Citation] = Field(default_factory=dict)
    """By JSON Pointer into `data`."""
    fields: list[LabelledValue] = Field(default_factory=list)
    tables: list[Table] = Field(default_factory=list)
    pages: list[Page] = Field(default_factory=list)
    provenance: Provenance | None = None

    def blocks(self) -> dict[str, TextBlock]:
        """Every block by its id."""
        return {block.id: block for page in self.pages for block in page.text_blocks}
