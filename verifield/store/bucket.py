"""Documents in users' own buckets."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

from botocore.exceptions import ClientError

from verifield.model.errors import BadInput
from verifield.store import aws
from verifield.store.address import S3Address

_REFUSALS = {
    "NoSuchKey": "It doesn't exist.",
    "NoSuchVersion": "That version doesn't exist.",
    "NoSuchBucket": "Its bucket doesn't exist.",
    "AccessDenied": "The AWS credentials may not read it. Allow them s3:GetObject.",
    "InvalidObjectState": "It is archived. Restore it first.",
}
_BAD_CREDENTIALS = {
    "InvalidAccessKeyId",
    "SignatureDoesNotMatch",
    "ExpiredToken",
    "InvalidToken",
    "RequestTimeTooSkewed",
}


@dataclass(frozen=True)
class Download:
    size: int
    version: str
    """Changes whenever the key is overwritten."""
    _body: Any

    @contextmanager
    def saved(self) -> Iterator[Path]:
        with NamedTemporaryFile(prefix="verifield-") as file:
            file.writelines(self._body.iter_chunks(1 << 20))
            file.flush()
            yield Path(file.name)


def list_objects(prefix: S3Address) -> Iterator[tuple[S3Address, str]]:
    """Each object whose key starts so, with a mark that changes when it is overwritten."""
    with aws.explained("bucket", str(prefix)):
        for page in _s3().get_paginator("list_objects_v2").paginate(Bucket=prefix.bucket, Prefix=prefix.key):
            for entry in page.get("Contents", []):
                yield S3Address(prefix.bucket, entry["Key"]), _version(entry)


@contextmanager
def download(address: S3Address, version_id: str | None = None) -> Iterator[Download]:
    """Only the headers are fetched until the download is saved."""
    with aws.explained("bucket", f"s3://{address.bucket}"):
        try:
            version = {"VersionId": version_id} if version_id else {}
            found = _s3().get_object(Bucket=address.bucket, Key=address.key, **version)
        except ClientError as error:
            if aws.is_passing(error) or (code := aws.code_of(error)) in _BAD_CREDENTIALS:
                raise
            reason = _REFUSALS.get(code, f"S3 answers {code}.")
            raise BadInput("unreadable_file", f"The object can't be read. {reason}") from None
        with closing(found["Body"]):
            yield Download(found["ContentLength"], _version(found), found["Body"])


def _version(entry: dict[str, Any]) -> str:
    return f"{entry.get('ETag')} {entry.get('LastModified')}"


def _s3() -> Any:
    """Shared, until the program points AWS's variables at another server or account."""
    return _client_for(frozenset(item for item in os.environ.items() if item[0].startswith("AWS_")))


@lru_cache(maxsize=1)
def _client_for(_variables: frozenset[tuple[str, str]]) -> Any:
    return aws.client("s3")
