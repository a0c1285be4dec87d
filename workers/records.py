"""Jobs as the store holds them. Nothing here needs Redis, and each step can be repeated after a crash."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from verifield import results
from verifield.model.errors import UsageError
from verifield.model.job import Job
from verifield.model.result import Result
from verifield.store import Store, keys
from verifield.store.uses import delete_content
from workers.messages import Event, Manifest

_TIME = "%Y%m%dT%H%M%S%f"
UNANSWERED = "unanswered"


@dataclass(frozen=True)
class Ended:
    key: str
    at: datetime
    job_id: str
    state: str
    """The status, or `UNANSWERED` for a job that needs review and has questions still to ask."""


def find_manifest(store: Store, job_id: str) -> Manifest | None:
    return store.find(keys.manifest(job_id), Manifest) if re.fullmatch("[0-9a-f]{32}", job_id) else None


def manifest_of(store: Store, job_id: str) -> Manifest:
    if (manifest := find_manifest(store, job_id)) is None:
        raise UsageError("no_such_job", f"This store has no job {job_id[:40]!r}. Check the id, and --store.")
    return manifest


def ending_of(store: Store, manifest: Manifest) -> Event | None:
    return store.find(keys.ending(manifest.job.id, manifest.run), Event)


def accept(store: Store, manifest: Manifest) -> None:
    """The queue's copy comes first: from it, the sweeper completes what a crash left undone."""
    store.save(keys.QUEUE + manifest.ticket, manifest)
    store.put(_job_entry(manifest.job), b"")
    store.save(keys.manifest(manifest.job.id), manifest)


def reopen(store: Store, manifest: Manifest, ending: Event) -> Manifest:
    """Accepts the job's next run."""
    accept(store, following := manifest.model_copy(update={"run": manifest.run + 1}))
    store.delete(_ended_entry(ending))
    return following


def end(store: Store, manifest: Manifest, result: Result | None) -> Event:
    """With no result, the job is cancelled. Of several endings of one run the first stands, and is returned."""
    job = manifest.job
    event = Event(
        event_id=manifest.ticket,
        job_id=job.id,
        document_id=job.document_id,
        name=job.name,
        reference=job.reference,
        source_uri=manifest.source_uri,
        status=result.status.value if result else "cancelled",
        submitted_at=manifest.submitted_at,
    )
    if result:
        results.save_delivered(store, job, result, key := keys.job_result(job.id, manifest.run))
        event.result_uri, event.revision, event.pages = store.uri(key), result.revision, len(result.pages)
        event.error, event.usage = result.error, result.usage
        event.unanswered = result.provenance.unanswered if result.provenance else []
    if not store.create(key := keys.ending(job.id, manifest.run), event.to_bytes()):
        event = store.load(key, Event)
    post(store, event)
    return event


def post(store: Store, event: Event) -> None:
    """Lists the job as ended, and hands its event to the sweeper to announce."""
    store.put(_ended_entry(event), b"")
    store.save(keys.OUTBOX + event.event_id, event)


def queued_tickets(store: Store) -> list[str]:
    return [Path(key).name for key in store.keys(keys.QUEUE)]


def queued_job_ids(store: Store) -> list[str]:
    return [ticket.partition(".")[0] for ticket in queued_tickets(store)]


def ended_jobs(store: Store) -> Iterator[Ended]:
    """The earliest first, at one request for a thousand."""
    for key in store.keys(keys.ENDED):
        at, job_id, state = Path(key).name.split(".")
        yield Ended(key, datetime.strptime(at, _TIME).replace(tzinfo=UTC), job_id, state)


def jobs_of(store: Store, document_id: str) -> list[str]:
    return [key.rpartition(".")[2] for key in store.keys(keys.jobs_of(document_id))]


def delete_job(store: Store, manifest: Manifest) -> None:
    """Removes an ended job, with whatever no other job needs. What leads to it goes last, so a second try finds it."""
    job = manifest.job
    others = [key for key in store.keys(keys.jobs_of(job.document_id)) if key != _job_entry(job)]
    if not others:
        delete_content(store, job.document_id)
    elif not any(Path(key).stem == job.options.key for key in others):
        for key in list(store.keys(keys.revisions(job.document_id, job.options.key))):
            store.delete(key)
    own = list(store.keys(keys.job(job.id)))
    endings = filter(None, (store.find(keys.ending(job.id, run + 1), Event) for run in range(manifest.run)))
    listed = list(map(_ended_entry, endings))
    last = [keys.manifest(job.id), *listed]
    for key in (keys.failure(job.document_id, job.id), _job_entry(job), *(set(own) - set(last)), *last):
        store.delete(key)
    if not others and not jobs_of(store, job.document_id):
        delete_content(store, job.document_id)  # what work in flight stored while it could still see its job


def _job_entry(job: Job) -> str:
    return f"{keys.jobs_of(job.document_id)}{job.options.key}.{job.id}"


def _ended_entry(event: Event) -> str:
    state = UNANSWERED if event.unanswered and event.status == "needs_review" else event.status
    return f"{keys.ENDED}{event.ended_at:{_TIME}}.{event.job_id}.{state}"
