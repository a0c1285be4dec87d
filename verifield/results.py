"""Results in the store: immutable, numbered revisions for each document and its options."""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import cache, lru_cache
from itertools import islice, zip_longest
from pathlib import Path
from typing import Any

import verifield
from verifield.model import result_lines
from verifield.model.base import Record, digest
from verifield.model.errors import VerifieldError
from verifield.model.job import Job, Outcome, Usage
from verifield.model.result import DocumentStatus, Result, Source
from verifield.model.review import Decision
from verifield.review import changes
from verifield.settings import Settings
from verifield.settings.pages import PageSettings
from verifield.spool import temporary_path
from verifield.store import Store, keys

OF_THE_RUN = {"source", "revision", "job_id", "reference", "usage"}
"""Results that differ only in these are equal."""

_BEARING_ON_RESULTS = {
    "high_confidence", "medium_confidence", "amount_confidence", "ocr_engine",
    "ocr_language", "ocr_runtime", "model_size", "precision", "modal_engine", "llm_model", "structure_model",
}  # fmt: skip
_TIME = "%Y%m%dT%H%M%S%f"


class _Decided(Record):
    decisions: list[Decision] = []  # noqa: RUF012


class Overtaken(VerifieldError):
    """Another revision came first."""

    @classmethod
    def since(cls, revision: int) -> "Overtaken":
        return cls("revision_conflict", f"Revision {revision} isn't the latest. Look at that one, and decide again.")


def save_result(store: Store, job: Job, result: Result) -> str:
    """Returns the key: of a new revision, or of the latest if that is equal. It never drops a decision."""
    if result.status is DocumentStatus.FAILED:
        with _as_file(result_lines.write(result)) as file:
            store.put(key := keys.failure(job.document_id, job.id), file)
        _note(store, job.options.key, result)
        return key
    while True:
        number = latest_revision(store, job.document_id, job.options.key)
        key = keys.result(job.document_id, job.options.key, number)
        if number and len(_decisions(store, key)) > len(result.decisions):
            raise Overtaken.since(number - 1)
        if number and _is_stored_at(store, key, result):
            result.revision = number
            changes.note(store, job.document_id)  # its first writer may have died just before it could
            return key
        result.revision = number + 1
        if add_revision(store, job.options.key, result):
            return keys.result(job.document_id, job.options.key, result.revision)


def add_revision(store: Store, options_key: str, result: Result) -> bool:
    """False if its number is taken."""
    with _as_file(result_lines.write(result)) as file:
        is_new = store.create(keys.result(result.document_id, options_key, result.revision), file)
    if is_new:
        _note(store, options_key, result)
    return is_new


@contextmanager
def _as_file(lines: Iterable[bytes]) -> Iterator[Path]:
    with temporary_path() as path:
        with path.open("wb") as file:
            file.writelines(lines)
        yield path


def load(store: Store, key: str, doubts_only: bool = False) -> Result:
    with store.open(key) as file:
        return result_lines.read(file, doubts_only)


def load_outline(store: Store, key: str) -> Result:
    with store.open(key) as file:
        return result_lines.read_outline(file)


def decisions_so_far(store: Store, job: Job) -> list[Decision]:
    """The latest revision holds them all."""
    number = latest_revision(store, job.document_id, job.options.key)
    return _decisions(store, keys.result(job.document_id, job.options.key, number)) if number else []


def stamp_name(result: Result) -> str:
    return str(result.job_id if result.status is DocumentStatus.FAILED else result.revision)


def stored_at(store: Store, document_id: str) -> dict[tuple[str, str], datetime]:
    """By the options' key, and the `stamp_name`. The earliest is first."""
    stamps = (Path(key).name.split(".") for key in store.keys(keys.stamps(document_id)))
    return {(options_key, name): datetime.strptime(at, _TIME).replace(tzinfo=UTC) for at, options_key, name in stamps}


def latest_revision(store: Store, document_id: str, options_key: str) -> int:
    """0 if there is none."""
    return max((int(Path(key).stem) for key in store.keys(keys.revisions(document_id, options_key))), default=0)


def settle(store: Store, job: Job, settings: Settings, revision: int) -> None:
    """Notes that all work for these settings is done, so that the next job can skip to the result."""
    store.put(_settled_pointer(job, settings), b"%d" % revision)


def settled_key(store: Store, job: Job, settings: Settings) -> str | None:
    revision = int(store.get(_settled_pointer(job, settings)) or 0)
    if revision and revision == latest_revision(store, job.document_id, job.options.key):
        return keys.result(job.document_id, job.options.key, revision)
    return None


def delivered(store: Store, job: Job, result_key: str, usage: Usage, doubts_only: bool = False) -> Result:
    """The stored result as this job's caller gets it, with the name, reference and usage that are theirs."""
    stamps = {"source": Source(name=job.name), "job_id": job.id, "reference": job.reference, "usage": usage}
    return load(store, result_key, doubts_only).model_copy(update=stamps)


def save_delivered(store: Store, job: Job, result: Result, key: str) -> None:
    """Stores what `delivered` gave, whole. Only its first line is the caller's own, so the rest is copied."""

    def lines() -> Iterator[bytes]:
        own = result_lines.write(result)
        yield next(own)
        if result.provenance is None:  # a failure that no stage could store
            yield from own
            return
        revision = keys.result(job.document_id, job.options.key, result.revision)
        with store.open(keys.failure(job.document_id, job.id) if result.error else revision) as stored:
            yield from islice(stored, 1, None)

    with _as_file(lines()) as file:
        store.create(key, file)


def total_usage(outcomes: Iterable[Outcome]) -> Usage:
    return sum((outcome.usage for outcome in outcomes), Usage())


def recorded_settings(settings: Settings) -> dict[str, Any]:
    """Those that bear on a result. None of them is a secret or a path."""
    recorded = settings.model_dump(mode="json", include=_BEARING_ON_RESULTS) | {"llm_enabled": settings.llm_enabled}
    if settings.risk_model and settings.risk_model.is_file():
        recorded["risk_model"] = hashlib.sha256(settings.risk_model.read_bytes()).hexdigest()
    return recorded


def password_mark(job: Job, settings: Settings) -> str | None:
    password = settings.password_for(job.options)
    return _stretched(password, job.document_id) if password else None


@lru_cache(maxsize=64)
def _stretched(password: str, salt: str) -> str:
    """Slow to guess from, since keys show in listings and results."""
    return hashlib.scrypt(password.encode(), salt=salt.encode(), n=2**12, r=8, p=1).hex()


def _note(store: Store, options_key: str, result: Result) -> None:
    store.put(f"{keys.stamps(result.document_id)}{datetime.now(UTC):{_TIME}}.{options_key}.{stamp_name(result)}", b"")
    changes.note(store, result.document_id)


def _settled_pointer(job: Job, settings: Settings) -> str:
    weights = sorted(settings.models.expanduser().glob("*/inference.onnx")) if settings.models else []
    recipe = digest(
        _code_mark(),
        recorded_settings(settings),
        settings.model_dump(include=set(PageSettings.model_fields)),
        [(path.parent.name, path.stat().st_size, path.stat().st_mtime_ns) for path in weights],
        password_mark(job, settings),
    )
    return keys.settled(job.document_id, job.options.key, recipe[:16])


@cache
def _code_mark() -> str:
    """After any upgrade, results are assembled afresh from the stored pages and answers."""
    root = Path(verifield.__file__).parent
    return digest(*(path.read_bytes() for path in sorted(root.rglob("*")) if path.suffix in (".py", ".json", ".toml")))


def _decisions(store: Store, key: str) -> list[Decision]:
    with store.open(key) as file:
        return _Decided.model_validate_json(result_lines.head(file.readline())).decisions


def _is_stored_at(store: Store, key: str, result: Result) -> bool:
    """Apart from what is of the run, which is all in the first line."""

    def essence(lines: Iterator[bytes]) -> str:
        return Result.model_validate_json(result_lines.head(next(lines, b""))).model_dump_json(exclude=OF_THE_RUN)

    with store.open(key) as stored:
        own = result_lines.write(result)
        return essence(stored) == essence(own) and all(a == b for a, b in zip_longest(stored, own))
