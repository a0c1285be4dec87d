"""A Redis for one machine: on loopback, with a password of its own, and with every write on disk."""

import os
import secrets
import shutil
import socket
from urllib.parse import urlsplit

from verifield.model.errors import SetupError
from verifield.store.folder import FolderStore
from workers.home import REDIS_URL
from workers.supervisor import Service


def free_port(wanted: int = 0, host: str = "127.0.0.1") -> int:
    """The wanted port if it is free, or else any that is."""
    try:
        probe = socket.create_server((host, wanted))
    except OSError:
        probe = socket.create_server((host, 0))
    with probe:
        return int(probe.getsockname()[1])


def local_redis(home: FolderStore) -> Service:
    """Leaves its URL in the folder. It keeps the address that it had before, for producers that are still running."""
    if (program := shutil.which("redis-server")) is None:
        remedy = "Install Redis (apt install redis-server, or brew install redis), or set VERIFIELD_REDIS_URL"
        raise SetupError("no_redis", f"There is no redis-server on the PATH. {remedy}.")
    before = urlsplit((home.get(REDIS_URL) or b"").decode())
    port = free_port(before.port or 0)
    password = before.password if port == before.port else secrets.token_hex(24)
    # In a file, since anyone can read a command line.
    lines = ["bind 127.0.0.1", f"port {port}", f"requirepass {password}", 'save ""', "logfile redis.log"]
    lines += ["appendonly yes", "appendfsync always", "maxmemory-policy noeviction"]
    home.put("redis.conf", "\n".join(lines).encode() + b"\n")
    home.put(REDIS_URL, f"redis://:{password}@127.0.0.1:{port}/0".encode())
    return Service("redis", [program, str(home.root / "redis.conf"), "--dir", str(home.root)], dict(os.environ))
