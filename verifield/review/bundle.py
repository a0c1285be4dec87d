"""Gathers the trail of one file into an audit bundle."""

import shutil
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

from pydantic_core import to_json

from verifield import __version__, results
from verifield.export import write_export
from verifield.model.prepared import OpenedDocument
from verifield.model.result import Result
from verifield.review import archive
from verifield.review.documents import Line
from verifield.spool import temporary_path
from verifield.store import Store, keys

_SUFFIXES = {"application/pdf": ".pdf", "image/jpeg": ".jpg"}


def write_bundle(store: Store, lines: Sequence[Line], file: IO[bytes]) -> str:
    """The lines are of one file. Returns the manifest's hash, which is the same for as long as the trail is."""
    about = {"documentId": lines[0].document_id, "verifieldVersion": __version__}
    return archive.write(_parts(store, lines), about, file)


def source_suffix(store: Store, result: Result) -> str:
    """From what the file is, since its name is whatever a user sent."""
    if not (result.provenance and result.provenance.opened_key):
        return ""
    media_type = store.load(result.provenance.opened_key, OpenedDocument).media_type
    return _SUFFIXES.get(media_type, f".{media_type.rpartition('/')[2]}")


def _parts(store: Store, lines: Sequence[Line]) -> Iterator[tuple[str, bytes | Path]]:
    document_id, evidence, suffix = lines[0].document_id, set[str](), ""
    times = results.stored_at(store, document_id)
    for line in lines:
        folder, history = f"results/{line.options_key}", []
        for key in list(store.keys(keys.revisions(document_id, line.options_key))) or [line.key(store)]:
            with store.open(key) as stored:
                yield from _copied(name := f"{folder}/{PurePosixPath(key).name}", partial(shutil.copyfileobj, stored))
            result = results.load(store, key, doubts_only=True)
            evidence.update(_evidence(result))
            stored_at = times.get((line.options_key, results.stamp_name(result)))
            history.append({"file": name, "storedAt": stored_at} | _in_brief(result))
        suffix = suffix or source_suffix(store, result)
        yield f"{folder}/history.json", to_json(history, indent=2)
        yield f"{folder}/decisions.json", to_json(result.decisions, indent=2)
        del result  # its data and the whole result wouldn't fit in memory together
        yield from _copied(f"{folder}/viewer.html", partial(write_export, results.load(store, key), "html", store))
    yield f"{archive.SOURCE}{suffix}", store.local_path(keys.source(document_id))
    for key in sorted(evidence):
        yield f"store/{key}", store.require(key)


def _copied(name: str, fill: Callable[[Any], object]) -> Iterator[tuple[str, Path]]:
    """The file lasts until the next part is asked for."""
    with temporary_path() as path:
        with path.open("wb") as file:
            fill(file)
        yield name, path


def _evidence(result: Result) -> Iterator[str]:
    if (provenance := result.provenance) is None:
        return
    yield from filter(None, [provenance.opened_key])
    yield from filter(None, (page.image_key for page in result.pages))
    for page in provenance.pages:
        yield from filter(None, [page.prepared_key, page.reading_key])
    for question_id in provenance.question_ids:
        yield from (keys.question(question_id), keys.answer(question_id))


def _in_brief(result: Result) -> dict[str, Any]:
    made_with = result.provenance.model_dump(include={"version", "options", "settings"}) if result.provenance else {}
    return {"status": result.status, "jobId": result.job_id, "decisions": len(result.decisions)} | made_with
