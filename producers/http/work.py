"""What the routes do with a whole result. A child process may run it, so it imports nothing of the server."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from verifield import results
from verifield.evaluate.truth import Truth
from verifield.export import write_export
from verifield.model.job import Job, Usage
from verifield.model.review import Action
from verifield.review import deciding
from verifield.review.bundle import write_bundle
from verifield.review.documents import Line
from verifield.review.truth import settled_truth
from verifield.settings import Settings
from verifield.store import Store, open_store

if TYPE_CHECKING:
    from workers.fleet import Fleet


def with_store[T](settings: Settings, work: Callable[..., T], *arguments: Any) -> T:
    return work(open_store(settings), *arguments)


def export(store: Store, key: str, format: str, path: Path) -> None:
    with path.open("wb") as file:
        write_export(results.load(store, key), format, store, file)


def bundle(store: Store, line: Line, path: Path) -> str:
    with path.open("wb") as file:
        return write_bundle(store, [line], file)


def announce(store: Store, fleet: Callable[[], "Fleet"], job: Job, key: str) -> None:
    fleet().announce_revision(job.id, results.delivered(store, job, key, Usage()))


def truth(store: Store, key: str) -> Truth | None:
    return settled_truth(results.load(store, key))


def decide(store: Store, settings: Settings, line: Line, revision: int, actions: Sequence[Action], by: str) -> int:
    """Returns the new revision's number."""
    return deciding.decide(store, settings, line.document_id, line.options_key, revision, actions, by).revision
