"""Writes results to the output folder and tells the user about them, for `extract` and `submit` alike."""

import os
import sys
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from itertools import count, takewhile
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from verifield.cli.summary import MOST_LISTED, details, headline, printable
from verifield.export import FORMATS, can_export, parse_formats, write_export
from verifield.model.errors import UsageError, VerifieldError
from verifield.model.job import Failure, Usage
from verifield.model.result import DocumentStatus, Result
from verifield.store import Store

if TYPE_CHECKING:
    from verifield.export.batch import Batch

BATCH_NAME = "all-documents"
_TABULAR = ("csv", "xlsx")
_FOLDER_LETTERS = 40


class Delivery:
    """A file that can't be written is reported and fails the command, but costs no other file."""

    def __init__(
        self, files: Sequence[Path], out: Path, formats: str, store: Store, quiet: bool, skipped: Sequence[Path] = ()
    ) -> None:
        self._formats = list(dict.fromkeys(["json", *parse_formats(formats)]))
        self._stems = distinct_stems(files)
        self._places = {file: place for place, file in enumerate(files)}
        self._names = _within_their_folder([*files, *skipped])
        self._skipped = skipped
        self._out, self._store, self._quiet = out, store, quiet
        self._statuses: Counter[DocumentStatus] = Counter()
        self._usage = Usage()
        self._said: set[str] = set()
        self._is_complete = True
        inputs = {file.resolve() for file in files}
        if any(self._target(file, format).resolve() in inputs for file in files for format in self._formats):
            raise UsageError(
                "bad_option", f"Writing to {out} would overwrite an input. Name another folder with --out."
            )
        try:
            out.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise UsageError("bad_option", f"Can't make the folder {out}: {error.strerror}.") from None
        self._batch: Batch | None = None
        if len(self._stems) > 1 and set(self._formats) & set(_TABULAR):
            from verifield.export import batch

            self._batch = batch.Batch([self._names[file] for file in skipped])

    def deliver(self, file: Path, result: Result) -> None:
        self._statuses[result.status] += 1
        self._usage += result.usage
        for format in self._formats:
            target = self._target(file, format)
            with self._reporting(target):
                if can_export(result, format):
                    _write(target, partial(write_export, result, format, self._store))
                else:
                    target.unlink(missing_ok=True)  # An earlier run's file would pass for this one's.
        if self._batch:
            self._add_to_batch(self._batch, file, result)
        if result.error:
            print(printable(f"{file}: failed. {result.error.message}"), file=sys.stderr)
        elif not self._quiet:
            print(printable(f"{file}: {headline(result)} -> {self._target(file, 'json')}"))
            if len(self._stems) == 1:
                print(*map(printable, details(result)), sep="\n")
            elif result.reasons:
                print(printable(f"  {' '.join(result.reasons)}"))
        for failure in result.provenance.unanswered if result.provenance else []:
            self._say_once(failure.code, f"{failure.message} What needed the model is left for review.")
        for warning in result.warnings:
            if warning.code == "no_model":
                self._say_once(warning.code, warning.detail)

    def finish(self) -> int:
        """Returns the exit status."""
        name_skipped(self._skipped)
        if self._batch:
            self._write_batch(self._batch)
        if not self._quiet:
            if self._statuses[DocumentStatus.NEEDS_REVIEW]:
                print("To settle what needs review, run `verifield serve` on the same store, and then this again.")
            counts = ", ".join(f"{count} {status}" for status, count in sorted(self._statuses.items()))
            usage = self._usage
            calls = usage.vision_calls + usage.llm_calls
            print(f"{counts}. OCR pages: {usage.ocr_pages}, model calls: {calls}, cost: ${usage.cost_usd:.4f}.")
        return 0 if self._is_complete and not self._statuses[DocumentStatus.FAILED] else 1

    def _target(self, file: Path, format: str) -> Path:
        return self._out / f"{self._stems[file]}.{format}"

    def _add_to_batch(self, batch: "Batch", file: Path, result: Result) -> None:
        """A document whose rows can't be made still gets a row, which says so."""
        add = partial(batch.add, self._places[file], self._names[file])
        with self._reporting(f"the rows of {file}"):
            try:
                add(result)
            except Exception:
                failure = Failure(code="no_export", message="Its rows couldn't be exported. See its JSON.")
                add(Result(document_id="", source=result.source, status=DocumentStatus.FAILED, error=failure))
                raise

    def _write_batch(self, batch: "Batch") -> None:
        taken = set(map(_folded, self._stems.values()))
        stem = next(name for n in count(1) if (name := BATCH_NAME + f"-{n}" * (n > 1)) not in taken)
        for format in filter(_TABULAR.__contains__, self._formats):
            target = self._out / f"{stem}.{format}"
            with self._reporting(target):
                _write(
                    target, partial(import_module(f"verifield.export.{FORMATS[format].module}").write, batch.sheets())
                )
                if not self._quiet:
                    print(printable(f"All documents -> {target}"))

    @contextmanager
    def _reporting(self, what: Path | str) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            if isinstance(error, OSError):
                cause = f"{error.strerror}. Mend that and run again."
            else:
                cause = str(error if isinstance(error, VerifieldError) else VerifieldError.unexpected(error))
            self._is_complete = False
            print(printable(f"verifield: Can't write {what}: {cause}"), file=sys.stderr)

    def _say_once(self, code: str, message: str) -> None:
        if code not in self._said:
            self._said.add(code)
            print(printable(f"verifield: {message}"), file=sys.stderr)


def name_skipped(files: Sequence[Path]) -> None:
    """An invoice that came as a .docx mustn't go missing unnoticed."""
    if files:
        print("verifield: Skipped, since only PDFs and pictures are taken from folders:", file=sys.stderr)
        more = [f"and {len(files) - MOST_LISTED} more"] if len(files) > MOST_LISTED else []
        print(*(printable(f"  {file}") for file in [*files[:MOST_LISTED], *more]), sep="\n", file=sys.stderr)


def distinct_stems(files: Sequence[Path]) -> dict[Path, str]:
    """Files that share a stem keep their extension, then get their folder's name, and then a number.

    Case doesn't count, as on many disks.
    """
    shared = Counter(_folded(file.stem) for file in files)
    stems = {file: file.stem for file in files if shared[_folded(file.stem)] == 1}
    taken = set(map(_folded, stems.values()))
    namesakes = Counter(_folded(file.name) for file in files)
    tries: Counter[str] = Counter()
    for file in sorted(set(files) - set(stems)):
        folder = file.parent.name.lstrip(".")[:_FOLDER_LETTERS]
        name = wanted = f"{folder}-{file.name}" if folder and namesakes[_folded(file.name)] > 1 else file.name
        while _folded(name) in taken:
            tries[_folded(wanted)] += 1
            name = f"{wanted}-{tries[_folded(wanted)] + 1}"
        stems[file] = name
        taken.add(_folded(name))
    return stems


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def _within_their_folder(files: Sequence[Path]) -> dict[Path, str]:
    """For a table's rows: each path from the deepest folder that holds them all."""
    levels = zip(*(file.parent.parts for file in files), strict=False)
    depth = len(list(takewhile(lambda names: len(set(names)) == 1, levels)))
    return {file: printable(str(Path(*file.parts[depth:]) if depth else file)) for file in files}


def _write(target: Path, fill: Callable[[BinaryIO], None]) -> None:
    """Whole or not at all, since other programs may watch the folder."""
    draft = target.with_name(f".verifield-{os.getpid()}")
    try:
        with draft.open("wb") as file:
            fill(file)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
