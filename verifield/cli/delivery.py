"""Writes results to the output folder and tells the user about them, for `extract` and `submit` alike."""

import os
import sys
import unicodedata
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from verifield.cli.summary import details, headline, printable
from verifield.export import export, parse_formats
from verifield.model.errors import SetupError, UsageError
from verifield.model.job import Usage
from verifield.model.result import DocumentStatus, Result
from verifield.store import Store


class Delivery:
    def __init__(self, files: Sequence[Path], out: Path, formats: str, store: Store, quiet: bool) -> None:
        self._formats = list(dict.fromkeys(["json", *parse_formats(formats)]))
        self._stems = distinct_stems(files)
        self._out, self._store, self._quiet = out, store, quiet
        self._statuses: Counter[DocumentStatus] = Counter()
        self._usage = Usage()
        self._said: set[str] = set()
        inputs = {file.resolve() for file in files}
        if any(self._target(file, format).resolve() in inputs for file in files for format in self._formats):
            raise UsageError(
                "bad_option", f"Writing to {out} would overwrite an input. Name another folder with --out."
            )
        try:
            out.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise UsageError("bad_option", f"Can't make the folder {out}: {error.strerror}.") from None

    def deliver(self, file: Path, result: Result) -> None:
        self._statuses[result.status] += 1
        self._usage += result.usage
        for format in self._formats:
            if format == "json" or result.pages:
                _write(self._target(file, format), export(result, format, self._store))
        if result.error:
            print(printable(f"{file}: failed. {result.error.message}"), file=sys.stderr)
        elif not self._quiet:
            print(printable(f"{file}: {headline(result)} -> {self._target(file, 'json')}"))
            if len(self._stems) == 1:
                print(*map(printable, details(result)), sep="\n")
        for failure in result.provenance.unanswered if result.provenance else []:
            if failure.code not in self._said:
                self._said.add(failure.code)
                print(printable(f"verifield: {failure.message} Doubtful text is left for review."), file=sys.stderr)

    def finish(self) -> int:
        """Returns the exit status."""
        if not self._quiet:
            counts = ", ".join(f"{count} {status}" for status, count in sorted(self._statuses.items()))
            usage = self._usage
            calls = usage.vision_calls + usage.llm_calls
            print(f"{counts}. OCR pages: {usage.ocr_pages}, model calls: {calls}, cost: ${usage.cost_usd:.4f}.")
        return 1 if self._statuses[DocumentStatus.FAILED] else 0

    def _target(self, file: Path, format: str) -> Path:
        return self._out / f"{self._stems[file]}.{format}"


def distinct_stems(files: Sequence[Path]) -> dict[Path, str]:
    """Files that share a stem keep their extension, and then get a number. Case doesn't count, as on many disks."""

    def folded(name: str) -> str:
        return unicodedata.normalize("NFC", name).casefold()

    shared = Counter(folded(file.stem) for file in files)
    stems = {file: file.stem for file in files if shared[folded(file.stem)] == 1}
    taken = set(map(folded, stems.values()))
    tries: Counter[str] = Counter()
    for file in sorted(set(files) - set(stems)):
        name = file.name
        while folded(name) in taken:
            tries[folded(file.name)] += 1
            name = f"{file.name}-{tries[folded(file.name)] + 1}"
        stems[file] = name
        taken.add(folded(name))
    return stems


def _write(target: Path, content: bytes) -> None:
    """Whole or not at all, since other programs may watch the folder."""
    draft = target.with_name(f".verifield-{os.getpid()}")
    try:
        draft.write_bytes(content)
        draft.replace(target)
    except OSError as error:
        draft.unlink(missing_ok=True)
        raise SetupError("cannot_write", f"Can't write {target}: {error.strerror}. Mend that and run again.") from None
