"""Verifield from Python."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from verifield.intake import Input, as_path, display_name, find_files, store_source
from verifield.local.runner import Progress, run_jobs, unstored_failure
from verifield.model.errors import BadInput, UsageError
from verifield.model.job import DocumentType, Failure, Job, Options
from verifield.model.result import Result
from verifield.options import Schema, make_options
from verifield.settings import Settings
from verifield.stages import Services
from verifield.store.address import S3Address, is_s3


def extract(
    path: Path | str,
    *,
    type: DocumentType = "auto",
    schema: Schema | None = None,
    locale: str | None = None,
    config: Path | str | None = None,
    **settings: Any,
) -> Result:
    """Reads one file or s3://bucket/key. Further keywords are settings, such as `store`, `models` or `password`.

    A file that can't be read gives a result whose status is `failed`. Wrong arguments raise `UsageError`.
    """
    if Path(path).is_dir() or (is_s3(path) and find_files([path]) != [S3Address.parse(str(path))]):
        raise UsageError("not_a_file", f"{path} is a folder. Use extract_many for folders.")
    ((_, result),) = extract_many([path], type=type, schema=schema, locale=locale, config=config, **settings)
    return result


def extract_many(
    paths: Iterable[Path | str] | Path | str,
    *,
    type: DocumentType = "auto",
    schema: Schema | None = None,
    locale: str | None = None,
    config: Path | str | None = None,
    **settings: Any,
) -> Iterator[tuple[Path, Result]]:
    """Reads files and folders on all cores, and gives each file with its result as it finishes."""
    services = Services(Settings.load(config, **settings))
    paths = [paths] if isinstance(paths, str | Path) else paths
    files = find_files(paths, ignore=[services.settings.store])
    return extract_files(files, make_options(type, schema, locale), services)


def extract_files(
    files: Sequence[Input], options: Options, services: Services, progress: Progress | None = None
) -> Iterator[tuple[Path, Result]]:
    def submit(path: Input) -> Job | Result:
        try:
            document_id = store_source(services.store, path, services.settings)
        except BadInput as error:
            return unstored_failure("", display_name(path), Failure.of(error))
        return Job(document_id=document_id, name=display_name(path), options=options)

    for index, result in run_jobs([partial(submit, path) for path in files], services, progress):
        yield as_path(files[index]), result
