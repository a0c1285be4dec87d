"""Where sources, page images, cached stages and results are kept."""

from typing import TYPE_CHECKING

from verifield.store.base import Store
from verifield.store.folder import FolderStore

if TYPE_CHECKING:
    from verifield.settings import Settings

__all__ = ["Store", "open_store"]


def open_store(settings: "Settings") -> Store:
    return FolderStore(settings.store)
