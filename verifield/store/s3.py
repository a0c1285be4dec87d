"""A store below a prefix of an S3 bucket."""

import os
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, suppress
from functools import cached_property
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

from botocore.exceptions import ClientError
from platformdirs import user_cache_path

from verifield.model.base import digest
from verifield.model.errors import SetupError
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

    def exists(self, key: str) -> bool:
        return self._call("head_object", key, unless=_ABSENT) is not None

    def put(self, key: str, content: bytes | Path) -> None:
        if isinstance(content, bytes):
            self._call("put_object", key, Body=content, ContentType=_media_type(key))
        else:
            with content.open("rb") as file:
                self._call("put_object", key, Body=file, ContentType=_media_type(key))

    def create(self, key: str, content: bytes) -> bool:
        request = {"Body": content, "ContentType": _media_type(key), "IfNoneMatch": "*"}
        return self._call("put_object", key, unless=("PreconditionFailed",), **request) is not None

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
        with self._explained(), NamedTemporaryFile(dir=self._copies) as draft:
            if (found := self._call("get_object", key, unless=_ABSENT)) is None:
                raise NotStored.at(key)
            draft.writelines(found["Body"].iter_chunks(1 << 20))
            draft.flush()
            with suppress(FileExistsError):
                copy.hardlink_to(draft.name)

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
