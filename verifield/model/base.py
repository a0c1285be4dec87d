"""What all stored and exchanged records share: camelCase JSON, and a name derived from content."""

import gc
import hashlib
from collections.abc import Iterator
from contextlib import contextmanager

from pydantic import BaseModel, ConfigDict
from pydantic.alias_generators import to_camel
from pydantic_core import to_json

_SELDOM = (20_000, 50, 1000)


class Record(BaseModel):
    """Parts that come by the thousand are slotted dataclasses instead; they take this config from their holder."""

    model_config = ConfigDict(
        alias_generator=to_camel,
        validate_by_name=True,
        serialize_by_alias=True,
        ser_json_bytes="base64",
        val_json_bytes="base64",
        hide_input_in_errors=True,
    )

    def to_bytes(self) -> bytes:
        return self.__pydantic_serializer__.to_json(self)


def digest(*parts: object) -> str:
    """A SHA-256 over bytes, records and JSON values, for cache keys."""
    sha = hashlib.sha256()
    for part in parts:
        encoded = part if isinstance(part, bytes) else to_json(part, bytes_mode="base64")
        sha.update(b"%d:" % len(encoded))
        sha.update(encoded)
    return sha.hexdigest()


@contextmanager
def seldom_collecting() -> Iterator[None]:
    """While millions of lasting objects are made, the garbage collector's passes over them take a third of the time."""
    usual = gc.get_threshold()
    gc.set_threshold(*_SELDOM)
    try:
        yield
    finally:
        if usual != _SELDOM:  # else another thread was first, and restores it
            gc.set_threshold(*usual)
