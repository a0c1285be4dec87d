"""Where sources, page images, cached stages and results are kept."""

from typing import TYPE_CHECKING

from verifield.model.errors import UsageError
from verifield.store.address import S3Address, is_s3
from verifield.store.base import Store
from verifield.store.folder import FolderStore

if TYPE_CHECKING:
    from verifield.settings import Settings

__all__ = ["Store", "open_store"]


def open_store(settings: "Settings") -> Store:
    if is_s3(settings.store):
        from verifield.store.s3 import S3Store

        return S3Store(S3Address.parse(settings.store))
    if "://" in settings.store:
        raise UsageError("bad_setting", "The store must be a folder, or s3://bucket/prefix.")
    return FolderStore(settings.store)
