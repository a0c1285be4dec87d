"""How documents come in: finding the files that a user means, and putting each in the store under its hash."""

import hashlib
import os
from collections.abc import Iterable
from pathlib import Path

from verifield.model.errors import BadInput, UsageError
from verifield.pages import SUFFIXES
from verifield.settings import Settings
from verifield.store import Store, keys

_SYSTEM_FILES = {"thumbs.db", "desktop.ini", "__macosx"}


def find_files(paths: Iterable[Path], ignore: Iterable[Path] = ()) -> list[Path]:
    """Files as they are named, and the documents anywhere below folders, each once. `ignore` names our own folders."""
    ignored = {folder.resolve() for folder in ignore}
    found: dict[Path, Path] = {}
    for path in paths:
        if not path.exists():
            raise UsageError("no_such_file", f"{path} doesn't exist.")
        files = _documents_below(path, ignored) if path.is_dir() else [path]
        if not files:
            raise UsageError("no_documents", f"{path} holds no PDF, PNG, JPEG, TIFF, WebP or HEIC files.")
        for file in files:
            found.setdefault(file.resolve(), file)
    return list(found.values())


def display_name(path: Path) -> str:
    """A name that JSON can hold, whatever bytes the file system has."""
    return os.fsencode(path.name).decode(errors="replace")


def store_source(store: Store, path: Path, settings: Settings) -> str:
    """Returns the document's id."""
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


def _documents_below(folder: Path, ignored: set[Path]) -> list[Path]:
    def is_wanted(path: Path) -> bool:
        return (
            not path.name.startswith(".") and path.name.lower() not in _SYSTEM_FILES and path.resolve() not in ignored
        )

    def refuse(error: OSError) -> None:
        raise UsageError("unreadable_folder", f"Can't list {error.filename}: {error.strerror}.")

    documents = []
    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = [name for name in folders if is_wanted(Path(parent, name))]
        documents += [path for name in names if is_wanted(path := Path(parent, name)) and _is_document(path)]
    return sorted(documents)


def _is_document(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES
