"""A store in a local folder, private to its owner."""

import glob
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from verifield.model.errors import SetupError
from verifield.store.base import NotStored, Store


class FolderStore(Store):
    def __init__(self, root: Path | str) -> None:
        self.root = Path(root).expanduser().absolute()

    def get(self, key: str) -> bytes | None:
        with self._explained():
            try:
                return self._path(key).read_bytes()
            except FileNotFoundError:
                return None

    def open(self, key: str) -> BinaryIO:
        with self._explained():
            try:
                return self._path(key).open("rb")
            except FileNotFoundError:
                raise NotStored.at(key) from None

    def exists(self, key: str) -> bool:
        with self._explained():
            return self._path(key).is_file()

    def put(self, key: str, content: bytes | Path) -> None:
        with self._draft(key, content) as draft:
            draft.replace(self._path(key))

    def create(self, key: str, content: bytes | Path) -> bool:
        with self._draft(key, content) as draft:
            try:
                self._path(key).hardlink_to(draft)
            except FileExistsError:
                return False
            return True

    def keys(self, prefix: str) -> Iterator[str]:
        folder = self._path(prefix)
        files = (Path(parent, name) for parent, _, names in os.walk(folder) for name in names)
        return iter(sorted(file.relative_to(self.root).as_posix() for file in files if not file.name.startswith(".")))

    def delete(self, key: str) -> None:
        with self._explained():
            self._path(key).unlink(missing_ok=True)
        with suppress(OSError):  # folders go with their last file, but for the top ones, which are always busy
            for folder in Path(key).parents[:-3]:
                (self.root / folder).rmdir()

    def drop_drafts(self, prefix: str) -> None:
        path = self._path(prefix)
        drafts = path.rglob(".*") if prefix.endswith("/") else path.parent.glob(f".{glob.escape(path.name)}.*")
        with suppress(FileNotFoundError):  # another deletion took the folder
            for draft in list(drafts):
                self.delete(draft.relative_to(self.root).as_posix())

    def uri(self, key: str) -> str:
        return self._path(key).resolve().as_uri()

    def local_path(self, key: str) -> Path:
        if not self.exists(key):
            raise NotStored.at(key)
        return self._path(key)

    def _path(self, key: str) -> Path:
        if key.startswith("/") or ".." in key.split("/"):
            raise ValueError("A key can't lead out of the store.")
        return self.root / key

    @contextmanager
    def _draft(self, key: str, content: bytes | Path) -> Iterator[Path]:
        """The content on disk under a hidden name beside its key, readable by its owner alone."""
        with self._explained():
            handle, name = self._new_draft(self._path(key))
            try:
                with os.fdopen(handle, "wb") as draft:
                    if isinstance(content, bytes):
                        draft.write(content)
                    else:
                        with content.open("rb") as source:
                            shutil.copyfileobj(source, draft)
                    draft.flush()
                    if content:
                        os.fsync(handle)
                yield Path(name)
            finally:
                Path(name).unlink(missing_ok=True)

    def _new_draft(self, path: Path) -> tuple[int, str]:
        folder, prefix = path.parent, f".{path.name[:200]}."
        for _ in range(100):  # a deletion may take an empty folder away at any moment
            with suppress(FileNotFoundError):
                return tempfile.mkstemp(prefix=prefix, dir=folder)
            self.root.mkdir(mode=0o700, parents=True, exist_ok=True)
            with suppress(FileNotFoundError, FileExistsError):
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return tempfile.mkstemp(prefix=prefix, dir=folder)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise SetupError(
                "store_unusable",
                f"Can't use the store at {self.root}: {error.strerror}. Mend that, or name another with --store.",
            ) from error
