"""Responses that are sent from a file, since a long document's don't fit in memory."""

from collections.abc import Iterator, Mapping
from typing import IO

from fastapi import Response
from fastapi.responses import StreamingResponse

from verifield.store import Store


def from_file(file: IO[bytes], media_type: str, headers: Mapping[str, str] | None = None) -> Response:
    """Closes the file once it is sent."""
    sized = {**(headers or {}), "content-length": str(file.seek(0, 2))}
    return StreamingResponse(_chunks(file), headers=sized, media_type=media_type)


def stored_json(store: Store, key: str) -> Response:
    return from_file(store.open(key), "application/json")


def _chunks(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        file.seek(0)
        while chunk := file.read(1 << 20):
            yield chunk
