"""The routes of documents, and of their review."""

from functools import partial
from pathlib import PurePosixPath
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import APIRouter, Depends, Path, Query, Request, Response
from fastapi.responses import FileResponse
from pydantic import ConfigDict, Field

from producers.http import work
from producers.http.backend import Back, Backend
from producers.http.downloads import from_file, stored_json
from producers.http.jobs import JobView, Limit, view
from verifield import results
from verifield.evaluate.truth import Truth
from verifield.export import FORMATS
from verifield.model.base import Record
from verifield.model.errors import UsageError, VerifieldError
from verifield.model.job import Job, Options
from verifield.model.result import DocumentStatus, Result
from verifield.model.review import Action
from verifield.review.bundle import source_suffix
from verifield.review.documents import Entry, Line, no_such_document
from verifield.review.queue import Item
from verifield.spool import temporary_path
from verifield.store import keys
from workers import records
from workers.messages import Manifest

MOST_ACTIONS = 1000
_FILE: dict[int | str, dict[str, Any]] = {200: {"content": {"*/*": {"schema": {"type": "string", "format": "binary"}}}}}
_IMAGES = {".png": "image/png", ".jpg": "image/jpeg", ".webp": "image/webp"}

router = APIRouter(prefix="/v1", tags=["documents"])
download = partial(router.get, response_class=Response, responses=_FILE)


async def _line(id: Annotated[str, Path(description="The file's SHA-256, a hyphen, and the options' key.")]) -> Line:
    return Line.parse(id)


Document = Annotated[Line, Depends(_line)]
Revision = Annotated[int | None, Query(ge=1, le=999_999, description="By default, the latest.")]
After = Annotated[str | None, Query(description="The `next` of the page before.")]


class Listing(Record):
    next: str | None
    indexing: bool
    """Whether the index is still catching up with the store."""


class Documents(Listing):
    documents: list[Entry]
    counts: dict[str, int]


class Queue(Listing):
    items: list[Item]
    total: int


class Review(Record):
    model_config = ConfigDict(extra="forbid")

    revision: int = Field(ge=1, description="The one that the reviewer saw.")
    actions: list[Action] = Field(min_length=1, max_length=MOST_ACTIONS)


@router.get("/documents")
def list_documents(
    backend: Back,
    status: DocumentStatus | None = None,
    name: Annotated[str, Query(description="How the name starts. The list is then in order of names.")] = "",
    limit: Limit = 50,
    after: After = None,
) -> Documents:
    is_fresh = backend.freshen()
    documents, following = backend.index.documents(status, name, limit, after)
    return Documents(documents=documents, next=following, counts=backend.index.counts()[0], indexing=not is_fresh)


@router.get("/queue")
def list_queue(backend: Back, document: str | None = None, limit: Limit = 50, after: After = None) -> Queue:
    """What needs a person, the riskiest first."""
    is_fresh = backend.freshen() if document is None else True
    total = backend.index.counts()[1] if document is None else get_document(backend, Line.parse(document)).open_items
    items, following = backend.index.queue(document, limit, after)
    return Queue(items=items, next=following, total=total, indexing=not is_fresh)


@router.get("/documents/{id}")
def get_document(backend: Back, line: Document) -> Entry:
    key, entry = line.key(backend.store), backend.index.entry(str(line))
    if entry is None or key != keys.result(line.document_id, line.options_key, entry.revision):
        backend.indexer.refresh(line.document_id)
    if (entry := backend.index.entry(str(line))) is None:
        raise no_such_document()
    return entry


@router.get("/documents/{id}/result", response_model=Result)
def get_result(backend: Back, line: Document, revision: Revision = None) -> Response:
    return stored_json(backend.store, line.key(backend.store, revision))


@download("/documents/{id}/pages/{page_number}/image")
def get_page_image(backend: Back, line: Document, page_number: int, revision: Revision = None) -> Response:
    key, content = backend.image(line.key(backend.store, revision), page_number)
    return Response(content, media_type=_IMAGES[PurePosixPath(key).suffix])


@download("/documents/{id}/exports/{format}")
def get_export(backend: Back, line: Document, format: str, revision: Revision = None) -> Response:
    if format not in FORMATS:
        raise UsageError("no_such_format", f"The formats are {', '.join(FORMATS)}.")
    seen = results.load_outline(backend.store, key := line.key(backend.store, revision))
    with temporary_path() as draft:
        backend.perform(seen, work.export, key, format, draft, risky=format == "pdf")
        return from_file(draft.open("rb"), FORMATS[format].media_type, _saved_as(seen, f".{format}"))


@download("/documents/{id}/source")
def get_source(backend: Back, line: Document) -> Response:
    result = _outline(backend, line)
    path, headers = (
        backend.store.local_path(keys.source(line.document_id)),
        _saved_as(result, source_suffix(backend.store, result)),
    )
    return FileResponse(path, headers=headers, media_type="application/octet-stream")


@download("/documents/{id}/audit")
def get_audit_bundle(backend: Back, line: Document) -> Response:
    headers = _saved_as(seen := _outline(backend, line), ".audit.zip")
    with temporary_path() as draft:
        headers["verifield-manifest-sha256"] = backend.perform(seen, work.bundle, line, draft)
        return from_file(draft.open("rb"), "application/zip", headers)


@router.get("/documents/{id}/truth", response_model_exclude_none=True)
def get_truth(backend: Back, line: Document) -> Truth:
    if (truth := backend.perform(_outline(backend, line), work.truth, line.key(backend.store))) is None:
        raise VerifieldError("nothing_settled", "Nobody has confirmed or corrected anything here, or it was rejected.")
    return truth


@router.post("/documents/{id}/decisions", response_model=Result)
def add_decisions(backend: Back, line: Document, review: Review, request: Request) -> Response:
    """Appends the decisions, checks the document again, and gives its new revision."""
    if line.key(backend.store).startswith(keys.failures(line.document_id)):
        raise VerifieldError(
            "failed", "The document failed, so there is nothing to review. Mend the cause, and rerun it."
        )
    asked = line, review.revision, review.actions, request.user
    revision = backend.perform(_outline(backend, line), work.decide, backend.settings, *asked)
    backend.indexer.refresh(line.document_id)
    return stored_json(backend.store, line.key(backend.store, revision))


@router.post("/documents/{id}/rerun", status_code=202)
def rerun_document(backend: Back, line: Document) -> JobView:
    """Submits the stored file again. Its decisions are kept."""
    result, store = _outline(backend, line), backend.store
    earlier = filter(None, (records.find_manifest(store, id_) for id_ in records.jobs_of(store, line.document_id)))
    # Only a job remembers the name of its password.
    asked = [each.job.options for each in earlier if each.job.options.key == line.options_key]
    options = max(asked, key=lambda each: bool(each.password_secret)) if asked else _options(result)
    job = Job(document_id=line.document_id, name=result.source.name, options=options, reference=result.reference)
    backend.runner.fleet.submit(Manifest(job=job))
    return view(backend, job.id)


@router.delete("/documents/{id}", status_code=204)
def delete_document(backend: Back, line: Document) -> None:
    """Removes the file, with its jobs, results and decisions under all options."""
    if not any(backend.store.keys(keys.document(line.document_id))):
        backend.indexer.refresh(line.document_id)
        raise no_such_document()
    backend.delete(line.document_id)


def _outline(backend: Backend, line: Line) -> Result:
    return results.load_outline(backend.store, line.key(backend.store))


def _options(result: Result) -> Options:
    assert result.provenance is not None
    return result.provenance.options


def _saved_as(result: Result, suffix: str) -> dict[str, str]:
    name = PurePosixPath(result.source.name).stem + suffix
    return {"content-disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}"}
