"""The private folder in which `verifield up` keeps its Redis and passwords, so that other commands can find them."""

import secrets
from contextlib import suppress
from pathlib import Path

from platformdirs import user_data_path

from verifield.model.base import digest
from verifield.model.errors import SetupError
from verifield.settings import Settings
from verifield.store import open_store
from verifield.store.folder import FolderStore

REDIS_URL = "redis-url"
FLOWER_PASSWORD = "flower-password"


def home(settings: Settings) -> FolderStore:
    store = open_store(settings)
    if isinstance(store, FolderStore):
        with suppress(OSError):  # the first use explains it
            store.root.mkdir(mode=0o700, parents=True, exist_ok=True)
        return FolderStore(store.root / "fleet")
    return FolderStore(user_data_path("verifield", appauthor=False) / "fleets" / digest(store.uri(""))[:16])


def redis_url(settings: Settings) -> str:
    if settings.redis_url:
        return settings.redis_url.get_secret_value()
    if found := home(settings).get(REDIS_URL):
        return found.decode()
    raise SetupError("no_fleet", "No fleet runs for this store. Start `verifield up`, or set VERIFIELD_REDIS_URL.")


def flower_password(settings: Settings) -> tuple[str, Path | None]:
    """Also the file that holds it, unless it is a setting."""
    if settings.flower_password:
        return settings.flower_password.get_secret_value(), None
    folder = home(settings)
    folder.create(FLOWER_PASSWORD, secrets.token_hex(16).encode())
    return folder.require(FLOWER_PASSWORD).decode().strip(), folder.local_path(FLOWER_PASSWORD)
