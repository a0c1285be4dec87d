"""How documents come in: finding the files that a user means, and putting each in the store under its hash."""

import hashlib
import os
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from pathlib import Path, PosixPath

from verifield.model.errors import BadInput, UsageError
from verifield.pages import SUFFIXES
from verifield.settings import Settings
from verifield.store import Store, keys
from verifield.store.address import S3Address, is_s3

_SYSTEM_FILES = {"thumbs.db", "desktop.ini", "__macosx"}

Input = Path | S3Address


def find_files(
    paths: Iterable[Path | str], ignore: Iterable[Path | str] = (), on_skipped: Callable[[Path], None] = lambda _: None
) -> list[Input]:
    """Files as they are named, and the documents anywhere below folders, each once. `ignore` names our own folders.

    `on_skipped` is told of whatever else the folders hold, apart from hidden files.
    """
    ignore = list(ignore)
    ignored = {Path(folder).resolve() for folder in ignore if not is_s3(folder)}
    found: dict[Input, Input] = {}
    others: dict[Input, Input] = {}
    for given in paths:
        named: Input
        files: Sequence[Input]
        if is_s3(given):
            files = _objects_at(named := S3Address.parse(str(given)), [str(place) for place in ignore])
        elif not (named := Path(given)).exists():
            raise UsageError("no_such_file", f"{named} doesn't exist.")
        else:
            files = _files_below(named, ignored) if named.is_dir() else [named]
        documents = {file for file in files if file == named or as_path(file).suffix.lower() in SUFFIXES}
        if not documents:
            raise UsageError("no_documents", f"{given} holds no PDF, PNG, JPEG, TIFF, WebP or HEIC files.")
        for file in files:
            identity = file.resolve() if isinstance(file, Path) else file
            (found if file in documents else others).setdefault(identity, file)
    for identity, file in others.items():
        if identity not in found:
            on_skipped(as_path(file))
    return list(found.values())


class _ObjectPath(PosixPath):
    def __str__(self) -> str:
        return super().__str__().replace("s3:/", "s3://", 1)


def as_path(file: Input) -> Path:
    """For naming outputs and messages. Distinct keys stay distinct, though a path drops empty parts."""
    if isinstance(file, Path):
        return file
    return _ObjectPath("s3:", file.bucket, *(part if part.strip(".") else f"%{part}" for part in file.key.split("/")))


def display_name(file: Input) -> str:
    """A name that JSON can hold, whatever bytes the file system has."""
    return os.fsencode(as_path(file).name).decode(errors="replace")


def is_clutter(address: S3Address, store: str) -> bool:
    """A folder's marker, a hidden or system file, or something that the store wrote."""
    if is_s3(store):
        home = S3Address.parse(store)
        if S3Address(home.bucket, home.folder + keys.ROOT).holds(address):
            return True
    *folders, name = address.key.split("/")
    return not name or _is_hidden(name) or any(folder.lower() in _SYSTEM_FILES for folder in folders)


def store_source(store: Store, path: Input, settings: Settings) -> str:
    """Returns the document's id."""
    if isinstance(path, S3Address):
        from verifield.store.bucket import download

        with download(path) as found:
            refuse_oversize(found.size, settings)
            with found.saved() as copy:
                return store_source(store, copy, settings)
    try:
        before = path.stat()
        if not path.is_file():
            raise BadInput("unreadable_file", "It isn't a regular file. Save it to one first.")
        refuse_oversize(before.st_size, settings)
        with path.open("rb") as file:
            document_id = hashlib.file_digest(file, "sha256").hexdigest()
        if not store.exists(key := keys.source(document_id)):
            store.put(key, path)
            after = path.stat()
            if (after.st_size, after.st_mtime_ns) != (before.st_size, before.st_mtime_ns):
                store.delete(key)
                raise BadInput("file_changing", "The file is still being written. Try again once it is complete.")
    except OSError as error:
        raise BadInput("unreadable_file", f"The file can't be read: {error.strerror}. Check its permissions.") from None
    return document_id


def refuse_oversize(size: int, settings: Settings) -> None:
    if size > settings.max_file_bytes:
        message = f"The file is over the limit of {settings.max_file_bytes:,} bytes. Split it, or raise max_file_bytes."
        raise BadInput("file_too_large", message)


def _files_below(folder: Path, ignored: set[Path]) -> list[Path]:
    """A link to a folder isn't followed, and counts as a file."""

    def is_wanted(path: Path) -> bool:
        return not _is_hidden(path.name) and path.resolve() not in ignored

    def refuse(error: OSError) -> None:
        raise UsageError("unreadable_folder", f"Can't list {error.filename}: {error.strerror}.")

    files = []
    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = [name for name in folders if is_wanted(Path(parent, name))]
        links = [name for name in folders if Path(parent, name).is_symlink()]
        files += [path for name in names + links if is_wanted(path := Path(parent, name))]
    return sorted(files)


def _objects_at(address: S3Address, stores: list[str]) -> list[S3Address]:
    from verifield.store.bucket import list_objects

    if address.key != address.folder and address in dict(islice(list_objects(address), 1)):
        return [address]
    below = (found for found, _ in list_objects(S3Address(address.bucket, address.folder)))
    return [found for found in below if not any(is_clutter(found, store) for store in stores or [""])]


def _is_hidden(name: str) -> bool:
    return name.startswith((".", "~$")) or name.endswith(".truth.json") or name.lower() in _SYSTEM_FILES
