"""A store below a prefix of an S3 bucket."""

import io
import os
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, suppress
from functools import cached_property
from pathlib import Path
from tempfile import NamedTemporaryFile, SpooledTemporaryFile
from typing import IO, Any, BinaryIO, cast

from botocore.exceptions import ClientError
from platformdirs import user_cache_path

from verifield.model.base import digest
from verifield.model.errors import SetupError
from verifield.spool import IN_MEMORY
from verifield.store import aws
from verifield.store.address import S3Address
from verifield.store.base import NotStored, Store

COPY_SECONDS = 600
"""How long a local copy of a source outlives its last use."""

_MEDIA_TYPES = {".json": "application/json", ".png": "image/png", ".jpg": "image/jpeg", ".webp": "image/webp"}
_ABSENT = ("NoSuchKey", "404")


class S3Store(Store):
    def __init__(self, address: S3Address) -> None:
        self._bucket, self._prefix = address.bucket, address.folder
        self._copies = user_cache_path("verifield", appauthor=False) / "sources"

    def get(self, key: str) -> bytes | None:
        with self._explained():
            found = self._call("get_object", key, unless=_ABSENT)
            return None if found is None else bytes(found["Body"].read())

    def open(self, key: str) -> BinaryIO:
        file = SpooledTemporaryFile(IN_MEMORY)  # noqa: SIM115 - the caller closes it
        try:
            self._download(key, file)
        except BaseException:
            file.close()
            raise
        file.seek(0)
        return cast(BinaryIO, file)

    def exists(self, key: str) -> bool:
        return self._call("head_object", key, unless=_ABSENT) is not None

    def put(self, key: str, content: bytes | Path) -> None:
        self._upload(key, content)

    def create(self, key: str, content: bytes | Path) -> bool:
        return self._upload(key, content, unless=("PreconditionFailed",), IfNoneMatch="*") is not None

    def keys(self, prefix: str) -> Iterator[str]:
        with self._explained():
            listing = self._s3.get_paginator("list_objects_v2")
            for page in listing.paginate(Bucket=self._bucket, Prefix=self._prefix + prefix):
                names = (entry["Key"].removeprefix(self._prefix) for entry in page.get("Contents", []))
                yield from (name for name in names if not name.endswith("/"))

    def delete(self, key: str) -> None:
        self._call("delete_object", key)
        self._copy_of(key).unlink(missing_ok=True)

    def uri(self, key: str) -> str:
        return f"s3://{self._bucket}/{self._prefix}{key}"

    def local_path(self, key: str) -> Path:
        """All processes of one user share the copy, so a machine fetches a file once for all its pages."""
        copy = self._copy_of(key)
        with suppress(OSError):
            os.utime(copy)
            return copy
        self.drop_stale_copies()
        try:
            self._fetch(key, copy)
        except OSError as error:
            message = f"Can't keep a copy in {self._copies}: {error.strerror}. Mend that, or set XDG_CACHE_HOME."
            raise SetupError("store_unusable", message) from None
        return copy

    def _fetch(self, key: str, copy: Path) -> None:
        self._copies.mkdir(mode=0o700, parents=True, exist_ok=True)
        with NamedTemporaryFile(dir=self._copies) as draft:
            self._download(key, draft)
            draft.flush()
            with suppress(FileExistsError):
                copy.hardlink_to(draft.name)

    def _download(self, key: str, file: IO[bytes]) -> None:
        with self._explained():
            if (found := self._call("get_object", key, unless=_ABSENT)) is None:
                raise NotStored.at(key)
            for chunk in found["Body"].iter_chunks(1 << 20):
                file.write(chunk)

    def _upload(self, key: str, content: bytes | Path, **request: Any) -> Any:
        with io.BytesIO(content) if isinstance(content, bytes) else content.open("rb") as body:
            return self._call("put_object", key, Body=body, ContentType=_media_type(key), **request)

    def drop_stale_copies(self) -> None:
        for copy in self._copies.glob("*"):
            with suppress(FileNotFoundError):
                if copy.stat().st_mtime < time.time() - COPY_SECONDS:
                    copy.unlink()

    @cached_property
    def _s3(self) -> Any:
        return aws.client("s3")

    def _call(self, method: str, key: str, unless: tuple[str, ...] = (), **request: Any) -> Any:
        """None if the server answers with one of the codes in `unless`."""
        with self._explained():
            try:
                return getattr(self._s3, method)(Bucket=self._bucket, Key=self._prefix + key, **request)
            except ClientError as error:
                if aws.code_of(error) in unless:
                    return None
                raise

    def _copy_of(self, key: str) -> Path:
        return self._copies / digest(self.uri(key))

    def _explained(self) -> AbstractContextManager[None]:
        return aws.explained("store", f"the store at {self.uri('')}")


def _media_type(key: str) -> str:
    return _MEDIA_TYPES.get(Path(key).suffix, "application/octet-stream")
