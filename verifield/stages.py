"""Performs one piece of work: loads its input from the store, and stores its output unless that is already there.

Every stage is safe to repeat. Each imports its own libraries, so that a process loads only what it runs.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from verifield import pages, results
from verifield.llm.errors import usage_of
from verifield.llm.gate import Gate, LocalGate
from verifield.model.base import digest
from verifield.model.errors import VerifieldError
from verifield.model.job import Failure, Job, Outcome, Stage, Usage, Work
from verifield.model.prepared import OpenedDocument, PageRequest, PreparedPage
from verifield.model.question import Question
from verifield.ocr import readers
from verifield.ocr.engine import Reader
from verifield.settings import Settings
from verifield.settings.pages import PageSettings
from verifield.store import Store, keys, open_store
from verifield.store.uses import DocumentStore


@dataclass
class Services:
    """What the stages work with. Make one in each process, after any fork."""

    settings: Settings
    threads: int = 1
    """For reading one page."""
    gate: Gate = field(init=False)

    def __post_init__(self) -> None:
        self.gate = LocalGate(self.settings)

    @cached_property
    def store(self) -> Store:
        return open_store(self.settings)

    @cached_property
    def reader(self) -> Reader:
        return readers.open_reader(self.settings, self.threads)


def perform(work: Work, job: Job, services: Services, so_far: Sequence[Outcome] = ()) -> Outcome:
    """Only assembly needs `so_far`, the outcomes of the job's earlier work.

    The caller decides whether to try again after a `VerifieldError`, and records `given_up` if not.
    """
    store, settings = DocumentStore.of(services.store, job.document_id), services.settings
    match work.stage:
        case Stage.OPEN:
            return already_settled(work, job, services) or _open(work, job, store, settings)
        case Stage.PREPARE:
            return _prepare(work, job, store, settings)
        case Stage.READ:
            return _read(work, job, store, services)
        case Stage.ASK:
            return _ask(work, store, services)
        case Stage.ASSEMBLE:
            from verifield.assemble.stage import assemble_job

            return assemble_job(work, job, store, settings, so_far)


def given_up(work: Work, error: VerifieldError) -> Outcome:
    return Outcome(work=work, failure=Failure.of(error), usage=usage_of(error))


def already_settled(work: Work, job: Job, services: Services) -> Outcome | None:
    """Ends a job at once if an earlier one did all the same work. Quick enough to ask before starting a process."""
    result_key = results.settled_key(services.store, job, services.settings)
    return Outcome(work=work, result_key=result_key, cached=True) if result_key else None


def _open(work: Work, job: Job, store: Store, settings: Settings) -> Outcome:
    key = keys.opened(job.document_id, _page_recipe(job, settings))
    opened = store.find(key, OpenedDocument)
    cached = opened is not None
    if opened is None:
        from verifield.pages.document import open_document

        source = store.local_path(keys.source(job.document_id))
        opened = open_document(source, settings.password_for(job.options), settings)
        store.save(key, opened)
    return Outcome(work=work, key=key, page_count=opened.page_count, cached=cached)


def _prepare(work: Work, job: Job, store: Store, settings: Settings) -> Outcome:
    key = keys.prepared(job.document_id, _page_recipe(job, settings), work.page)
    page = store.find(key, PreparedPage)
    cached = page is not None
    if page is None:
        from verifield.pages.document import prepare_page

        source = store.local_path(keys.source(job.document_id))
        rendered = prepare_page(source, work.page, settings.password_for(job.options), settings)
        page = rendered.page
        page.image_key = keys.image(digest(rendered.image), rendered.extension)
        store.put(page.image_key, rendered.image)
        store.save(key, page)
    to_read = digest(page.image_key, page.width, page.height, page.need) if page.need else None
    return Outcome(work=work, key=key, to_read=to_read, cached=cached)


def _read(work: Work, job: Job, store: Store, services: Services) -> Outcome:
    def key_for(fingerprint: str) -> str:
        return keys.reading(digest(work.subject, readers.VERSION, fingerprint))

    if key := next(filter(store.exists, map(key_for, services.reader.fingerprints())), None):
        return Outcome(work=work, key=key, cached=True)
    page = store.load(keys.prepared(job.document_id, _page_recipe(job, services.settings), work.page), PreparedPage)
    assert page.need is not None
    request = PageRequest(image=store.require(page.image_key), width=page.width, height=page.height, need=page.need)
    reading = services.reader.read(request)
    store.save(key := key_for(reading.fingerprint), reading)
    return Outcome(work=work, key=key, usage=Usage(ocr_pages=1))


def _ask(work: Work, store: Store, services: Services) -> Outcome:
    from verifield.llm.ask import ask

    key = keys.answer(work.subject)
    if store.exists(key):
        return Outcome(work=work, key=key, cached=True)
    question = store.load(keys.question(work.subject), Question)
    image = store.require(question.picture.image_key) if question.picture else None
    answer = ask(question, image, services.settings, services.gate)
    store.create(key, answer.to_bytes())
    return Outcome(work=work, key=key, usage=answer.usage)


def _page_recipe(job: Job, settings: Settings) -> str:
    """With the password in it, a locked file's stored pages don't open the file to whoever lacks that."""
    limits = settings.model_dump(include=set(PageSettings.model_fields))
    return digest(pages.VERSION, limits, results.password_mark(job, settings))[:16]
