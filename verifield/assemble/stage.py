"""The assemble stage: fetches what `assemble` needs from the store, and stores what it gives."""

from collections.abc import Iterator, Mapping, Sequence

from verifield import __version__, results
from verifield.assemble.blocks import PageSource
from verifield.assemble.document import assemble
from verifield.model.job import Failure, Job, Outcome, Stage, Work
from verifield.model.prepared import OpenedDocument, PreparedPage
from verifield.model.question import Answer, Consultation
from verifield.model.reading import PageReading
from verifield.model.result import DocumentStatus, PageEvidence, Provenance, Result, Source
from verifield.settings import Settings
from verifield.store import Store, keys

MOST_ROUNDS = 6
TOO_MANY_ROUNDS = Failure(code="too_many_rounds", message="The model's answers kept raising further questions.")


def assemble_job(work: Work, job: Job, store: Store, settings: Settings, so_far: Sequence[Outcome]) -> Outcome:
    result = Result(
        document_id=job.document_id,
        source=Source(name=job.name),
        job_id=job.id,
        status=DocumentStatus.FAILED,
        error=_failure(so_far),
        usage=results.total_usage(so_far),
    )
    result.provenance = provenance = _provenance(job, settings, so_far)
    if provenance.opened_key is None or any(o.failure and o.work.stage is Stage.ASSEMBLE for o in so_far):
        return Outcome(work=work, result_key=results.save_result(store, job, result))

    result.decisions = [] if result.error else results.decisions_so_far(store, job)
    refused = {o.work.subject: o.failure for o in so_far if o.failure and o.work.stage is Stage.ASK}
    consultation = assemble_stored(result, store, settings, refused, last_round=work.round >= MOST_ROUNDS)
    if consultation.pending:
        for question_id, question in consultation.pending.items():
            store.save(keys.question(question_id), question)
        return Outcome(work=work, questions=list(consultation.pending))

    try:
        key = results.save_result(store, job, result)
    except results.Overtaken:  # by a reviewer's decision
        return assemble_job(work, job, store, settings, so_far)
    if not result.error and not provenance.unanswered:
        results.settle(store, job, settings, result.revision)
    return Outcome(work=work, result_key=key)


def assemble_stored(
    result: Result, store: Store, settings: Settings, refused: Mapping[str, Failure], last_round: bool
) -> Consultation:
    """Fills in a result from the evidence that its provenance names. It is complete unless questions are pending."""

    def look_up(question_id: str) -> Answer | Failure | None:
        reply = store.find(keys.answer(question_id), Answer) or refused.get(question_id)
        return reply or (TOO_MANY_ROUNDS if last_round else None)

    assemble_from(result, store, settings, consultation := Consultation(look_up))
    return consultation


def assemble_from(result: Result, store: Store, settings: Settings, consultation: Consultation) -> None:
    provenance = result.provenance
    assert provenance is not None and provenance.opened_key is not None
    result.warnings = list(store.load(provenance.opened_key, OpenedDocument).warnings)
    assemble(result, page_sources(store, provenance.pages), provenance.options, settings, consultation)
    provenance.question_ids = [id_ for id_, reply in consultation.replies.items() if isinstance(reply, Answer)]
    provenance.unanswered = consultation.failures()


def _provenance(job: Job, settings: Settings, so_far: Sequence[Outcome]) -> Provenance:
    done = {(o.work.stage, o.work.page): o for o in so_far if o.key}
    opened = done.get((Stage.OPEN, 0))
    evidence = []
    for number in range(1, opened.page_count + 1 if opened else 0):
        prepared, read = done.get((Stage.PREPARE, number)), done.get((Stage.READ, number))
        if prepared and prepared.key and (read or not prepared.to_read):
            reading_key = read.key if read else None
            evidence.append(PageEvidence(page_number=number, prepared_key=prepared.key, reading_key=reading_key))
    return Provenance(
        version=__version__,
        options=job.options.model_copy(update={"password_secret": None}),
        settings=results.recorded_settings(settings),
        opened_key=opened.key if opened else None,
        pages=evidence,
    )


def _failure(so_far: Sequence[Outcome]) -> Failure | None:
    """Any work that failed fails the document, but for a question: its blocks just need review."""
    failed = sorted((o for o in so_far if o.failure and o.work.stage is not Stage.ASK), key=lambda o: o.work.page)
    if not failed or not (first := failed[0].failure):
        return None
    numbers = [str(o.work.page) for o in failed if o.work.page]
    if not numbers:
        return first
    listed = ", ".join(numbers[:10]) + (f" and {len(numbers) - 10} more" if len(numbers) > 10 else "")
    return Failure(code=first.code, message=f"Can't read page{'s' * (len(numbers) > 1)} {listed}. {first.message}")


def page_sources(store: Store, evidence: list[PageEvidence]) -> Iterator[PageSource]:
    for page in evidence:
        reading = store.load(page.reading_key, PageReading) if page.reading_key else None
        yield store.load(page.prepared_key, PreparedPage), reading
