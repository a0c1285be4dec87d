"""The routes of jobs."""

import shutil
import time
import uuid
from pathlib import Path, PureWindowsPath
from tempfile import NamedTemporaryFile
from typing import Annotated

import anyio
from fastapi import APIRouter, Form, Header, Query, Response, UploadFile
from fastapi.concurrency import run_in_threadpool
from pydantic import ConfigDict, Field

from producers.admission import Admission, InboxMessage
from producers.client import MAX_REFERENCE
from producers.http.backend import Back, Backend
from producers.http.downloads import stored_json
from producers.http.forms import CheckedFormRoute
from verifield.intake import store_source
from verifield.model.base import Record, digest
from verifield.model.errors import UsageError, VerifieldError
from verifield.model.job import DocumentType
from verifield.model.result import Result
from verifield.options import make_options, parse_schema
from verifield.review.documents import Line
from verifield.store.address import S3Address
from workers import records
from workers.messages import JobStatus, Priority

LONGEST_NAME = 255

router = APIRouter(prefix="/v1/jobs", tags=["jobs"], route_class=CheckedFormRoute)
Wait = Annotated[float, Query(ge=0, le=600, description="Seconds to wait for the job to end.")]
Limit = Annotated[int, Query(ge=1, le=500)]


class Submission(Record):
    """Give `file` or `uri`."""

    model_config = ConfigDict(extra="forbid")

    file: UploadFile | None = None
    uri: str | None = Field(
        default=None, pattern="^s3://[^/]+/.+", description="s3://bucket/key, in an allowed bucket."
    )
    type: DocumentType | None = None
    json_schema: str | None = Field(default=None, alias="schema", description="A JSON Schema for the data, as text.")
    locale: str | None = None
    password_secret: str | None = Field(default=None, description="The name of a configured secret, never a password.")
    reference: str | None = Field(default=None, max_length=MAX_REFERENCE)
    priority: Priority = "normal"


class JobView(JobStatus):
    document: str
    """Its id under /v1/documents, once it has a result."""


class OpenJobs(Record):
    jobs: list[JobView]
    total: int


@router.post("", responses={202: {"model": JobView, "description": "The job is still open."}})
async def submit(
    backend: Back,
    form: Annotated[Submission, Form(media_type="multipart/form-data")],
    response: Response,
    wait: Wait = 0,
    idempotency_key: Annotated[str | None, Header(max_length=1024)] = None,
) -> JobView:
    """Submits a file. Once this answers, the job will end, whatever becomes of the server."""
    job_id = await run_in_threadpool(_accept, backend, form, idempotency_key or uuid.uuid4().hex)
    job = await get_job(backend, job_id, wait)
    response.status_code, response.headers["location"] = 200 if job.ending else 202, f"/v1/jobs/{job_id}"
    return job


@router.get("")
def list_open_jobs(backend: Back, limit: Limit = 50) -> OpenJobs:
    job_ids = backend.runner.open_job_ids()
    jobs = []
    for job_id in job_ids[:limit]:
        try:
            jobs.append(view(backend, job_id))
        except UsageError:  # it is just being accepted, or was just deleted
            continue
    still_open = sorted((job for job in jobs if job.ending is None), key=lambda job: job.submitted_at)
    return OpenJobs(jobs=still_open, total=len(still_open) + len(job_ids[limit:]))


@router.get("/{job_id}")
async def get_job(backend: Back, job_id: str, wait: Wait = 0) -> JobView:
    began = time.monotonic()
    while (job := await run_in_threadpool(view, backend, job_id)).ending is None:
        if (waited := time.monotonic() - began) >= wait:
            return job
        await anyio.sleep(min(0.5, 0.02 + waited / 20, wait - waited))
    return job


@router.get("/{job_id}/result", response_model=Result)
def get_job_result(backend: Back, job_id: str) -> Response:
    if (key := backend.runner.result_key(job_id)) is None:
        raise VerifieldError("job_open", "The job hasn't ended yet. Ask for it with ?wait=SECONDS.")
    return stored_json(backend.store, key)


@router.post("/{job_id}/cancel")
def cancel_job(backend: Back, job_id: str) -> JobView:
    backend.runner.fleet.cancel(job_id)
    return view(backend, job_id)


@router.post("/{job_id}/retry")
def retry_job(backend: Back, job_id: str) -> JobView:
    """Runs an ended job again, paying only for what it lacks."""
    backend.runner.fleet.retry(job_id)
    return view(backend, job_id)


@router.delete("/{job_id}", status_code=204)
def delete_job(backend: Back, job_id: str) -> None:
    backend.delete(records.manifest_of(backend.store, job_id).job.document_id, job_id)


def view(backend: Backend, job_id: str) -> JobView:
    job = records.manifest_of(backend.store, job_id).job
    return JobView(**dict(backend.runner.status(job_id)), document=str(Line(job.document_id, job.options.key)))


def _accept(backend: Backend, form: Submission, delivery: str) -> str:
    if (form.file is None) == (form.uri is None):
        raise UsageError("bad_request", "Send a form with either a `file` or a `uri`, as in curl -F file=@a.pdf.")
    asked = form.model_dump(exclude={"file"})
    if form.file is None:
        admission, message = Admission(backend.runner, "http"), InboxMessage.model_validate(asked)
        admission.check_allowed(S3Address.parse(message.uri))
        return admission.admit(message, delivery=delivery)
    schema = parse_schema(form.json_schema.encode()) if form.json_schema else None
    options = make_options(form.type or "auto", schema, form.locale, form.password_secret)
    backend.settings.password_for(options)
    with NamedTemporaryFile(prefix="verifield-") as copy:
        shutil.copyfileobj(form.file.file, copy)
        copy.flush()
        document_id = store_source(backend.store, Path(copy.name), backend.settings)
        return backend.runner.submit_file(
            Path(copy.name),
            options,
            reference=form.reference,
            priority=form.priority,
            name=PureWindowsPath(form.file.filename or "").name[-LONGEST_NAME:] or "upload",
            job_id=digest(document_id, asked, delivery)[:32],
        )
