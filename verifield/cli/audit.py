"""`verifield audit`."""

import hashlib
import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from verifield.cli import flags
from verifield.model.errors import UsageError

if TYPE_CHECKING:
    from verifield.review.documents import Line
    from verifield.store import Store

audit = typer.Typer(
    help="Export and verify audit bundles, and export truth.", no_args_is_help=True, add_completion=False
)

_DOCUMENT = "A file that was read, its result's JSON, or the id of a document or a job."


@audit.command("export")
def export_bundle(
    document: Annotated[str, Argument(help=_DOCUMENT, show_default=False)],
    out: Annotated[Path | None, Option("--out", "-o", help="The archive, or a folder for it.")] = None,
    config: flags.Config = None,
    store: flags.Store = None,
) -> None:
    """Write a document's whole trail as one archive, and print the hash of its manifest."""
    from tempfile import NamedTemporaryFile

    from verifield.review.bundle import write_bundle
    from verifield.store.folder import FolderStore

    opened = _open(config, store)
    lines = _find(opened, document)
    if out is None or out.is_dir():
        out = (out or Path()) / f"{lines[0].document_id[:12]}.audit.zip"
    if out.exists() and not out.name.lower().endswith(".zip"):
        raise UsageError("bad_option", f"{out} exists, and is no ZIP archive. Name another with --out.")
    with NamedTemporaryFile(prefix="verifield-") as draft:
        manifest_hash = write_bundle(opened, lines, draft)
        draft.flush()
        FolderStore(out.parent).put(out.name, Path(draft.name))
    typer.echo(f"Wrote {out}. Keep its manifest's SHA-256 somewhere else:", err=True)
    print(manifest_hash)


@audit.command("verify")
def verify_bundle(
    bundle: Annotated[typer.FileBinaryRead, Argument(help="An archive from `audit export`.", show_default=False)],
    hash: Annotated[str | None, Option("--hash", help="The manifest's SHA-256, as it was printed then.")] = None,
) -> None:
    """Check a bundle offline, and name what was changed."""
    from verifield.cli.summary import printable
    from verifield.review.archive import verify

    if hash is not None and not re.fullmatch("[0-9a-f]{64}", hash := hash.strip().lower()):
        raise UsageError("bad_option", "--hash takes the 64 hex digits that `audit export` printed.")
    if not bundle.seekable():
        raise UsageError("bad_option", "The bundle must be a file, not a pipe.")
    verdict = verify(bundle, hash)
    for problem in verdict.problems:
        print(printable(problem))
    if verdict.problems:
        raise typer.Exit(1)
    print(f"Intact: {verdict.files} files, under the manifest {verdict.manifest_hash}.")
    if hash is None:
        print("Whoever changes a file can also write a new manifest. Give the hash that you kept with --hash.")


@audit.command("truth")
def export_truth(
    documents: Annotated[list[str] | None, Argument(help=f"{_DOCUMENT} All, by default.", show_default=False)] = None,
    out: flags.Out = Path("truth"),
    config: flags.Config = None,
    store: flags.Store = None,
) -> None:
    """Write reviewed files with what people settled in them, for `verifield evaluate`."""
    from verifield import results
    from verifield.review.bundle import source_suffix
    from verifield.review.documents import all_documents, latest_results
    from verifield.review.truth import settled_truth
    from verifield.store import keys
    from verifield.store.folder import FolderStore

    opened, folder, count = _open(config, store), FolderStore(out), 0
    named = (found for document in documents or [] for found in _find(opened, document))
    every = (found[0] for document_id in all_documents(opened) for found in latest_results(opened, document_id))
    for line in named if documents else every:
        result = results.load_outline(opened, key := line.key(opened))
        if result.decisions and (truth := settled_truth(results.load(opened, key))):
            stem, count = f"{line.document_id[:16]}-{line.options_key[:8]}", count + 1
            folder.put(stem + source_suffix(opened, result), opened.local_path(keys.source(line.document_id)))
            folder.put(f"{stem}.truth.json", truth.model_dump_json(exclude_none=True).encode())
    print(f"Documents written to {out}: {count}." if count else "Nobody has confirmed or corrected anything yet.")


def _open(config: Path | None, store: str | None) -> "Store":
    from verifield.settings import Settings
    from verifield.store import open_store

    return open_store(Settings.load(config, store=store))


def _find(store: "Store", given: str) -> list["Line"]:
    from verifield.review.documents import latest_results, no_such_document

    wanted = _id_of(store, given)
    found = [line for line, _, _ in latest_results(store, wanted[:64]) if str(line).startswith(wanted)]
    if not found:
        raise no_such_document()
    return found


def _id_of(store: "Store", given: str) -> str:
    from verifield.model.base import Record
    from verifield.model.job import Job
    from verifield.store import keys

    class Submitted(Record):
        job: Job

    if re.fullmatch("[0-9a-f]{64}(-[0-9a-f]{16})?", given):
        return given
    if re.fullmatch("[0-9a-f]{32}", given) and (submitted := store.find(keys.manifest(given), Submitted)):
        return f"{submitted.job.document_id}-{submitted.job.options.key}"
    try:
        with (path := Path(given)).open("rb") as file:
            if path.suffix.lower() != ".json":
                return hashlib.file_digest(file, "sha256").hexdigest()
            # Parsing a long document's result would take gigabytes.
            if named := re.search(rb'"documentId"\s*:\s*"([0-9a-f]{64})"', file.read()):
                return named[1].decode()
    except (OSError, ValueError):
        pass
    raise UsageError("no_such_document", f"{given[:200]} is no readable document or result, nor an id in this store.")
