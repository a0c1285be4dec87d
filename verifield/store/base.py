"""The interface of a store. Every write is atomic and durable once it returns."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from verifield.model.base import Record
from verifield.model.errors import VerifieldError


class NotStored(VerifieldError):
    """Something that an earlier stage stored has since been removed."""

    @classmethod
    def at(cls, key: str) -> "NotStored":
        return cls("not_stored", f"The store no longer holds {key}. Submit the document again.")


class Store(ABC):
    """Methods raise `Outage` while the store can't be reached, and `SetupError` when it refuses."""

    @abstractmethod
    def get(self, key: str) -> bytes | None: ...

    @abstractmethod
    def open(self, key: str) -> BinaryIO:
        """For content that may be too large to hold. Raises `NotStored` if there is none."""

    @abstractmethod
    def exists(self, key: str) -> bool: ...

    @abstractmethod
    def put(self, key: str, content: bytes | Path) -> None: ...

    @abstractmethod
    def create(self, key: str, content: bytes | Path) -> bool:
        """Write unless the key exists. Of several racing writers, exactly one gets True."""

    @abstractmethod
    def keys(self, prefix: str) -> Iterator[str]:
        """All keys below a prefix that ends in a slash, in sorted order."""

    @abstractmethod
    def delete(self, key: str) -> None: ...

    @abstractmethod
    def local_path(self, key: str) -> Path:
        """A file to read, for a key whose content never changes."""

    @abstractmethod
    def uri(self, key: str) -> str:
        """Where another program finds the key."""

    def drop_stale_copies(self) -> None:  # noqa: B027
        """Removes what `local_path` fetched and nothing has used lately."""

    def drop_drafts(self, prefix: str) -> None:  # noqa: B027
        """Removes what killed writers left of a key, or of the keys below a prefix."""

    def require(self, key: str) -> bytes:
        content = self.get(key)
        if content is None:
            raise NotStored.at(key)
        return content

    def find[R: Record](self, key: str, kind: type[R]) -> R | None:
        content = self.get(key)
        return None if content is None else kind.model_validate_json(content)

    def load[R: Record](self, key: str, kind: type[R]) -> R:
        return kind.model_validate_json(self.require(key))

    def save(self, key: str, record: Record) -> None:
        self.put(key, record.to_bytes())
