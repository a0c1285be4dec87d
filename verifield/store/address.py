"""Places in S3, written as the AWS command line writes them: s3://bucket/key, with nothing escaped."""

import re
from dataclasses import dataclass

from verifield.model.errors import UsageError

S3_URI = r"[sS]3://([A-Za-z0-9][A-Za-z0-9._-]*)(?:/(.*))?"


def is_s3(place: object) -> bool:
    return isinstance(place, str) and place[:5].lower() == "s3://"


@dataclass(frozen=True)
class S3Address:
    bucket: str
    key: str = ""

    @staticmethod
    def parse(uri: str) -> "S3Address":
        if not (parts := re.fullmatch(S3_URI, uri, re.DOTALL)):
            raise UsageError("bad_uri", "An address in S3 is written s3://bucket/key, with no credentials or port.")
        return S3Address(parts[1], parts[2] or "")

    @staticmethod
    def of_setting(place: str) -> "S3Address":
        """Settings may leave out the scheme."""
        return S3Address.parse(place if is_s3(place) else f"s3://{place}")

    @property
    def folder(self) -> str:
        """The key as a prefix that matches whole names only."""
        return self.key.rstrip("/") + "/" if self.key.strip("/") else ""

    def holds(self, other: "S3Address") -> bool:
        return self.bucket == other.bucket and other.key.startswith(self.folder)

    def __str__(self) -> str:
        return f"s3://{self.bucket}/{self.key}"
