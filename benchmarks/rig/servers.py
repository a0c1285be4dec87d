"""Redis, and S3 by moto or SeaweedFS, on loopback."""

import os
import shutil
import socket
import socketserver
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import boto3
import redis
from botocore.config import Config

from benchmarks.rig.processes import Process, until

AWS = {
    "AWS_ACCESS_KEY_ID": "test",
    "AWS_SECRET_ACCESS_KEY": "testsecret",
    "AWS_DEFAULT_REGION": "us-east-1",
    "AWS_EC2_METADATA_DISABLED": "true",
}
WEED_PORTS = [f"{part}.port{kind}" for part in ("master", "volume", "filer", "s3") for kind in ("", ".grpc")]


def free_ports(count: int) -> list[int]:
    with ExitStack() as held:
        return [held.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]


class Redis(Process):
    def __init__(self, folder: Path) -> None:
        (port,), self._data = free_ports(1), folder / "redis"
        self.url = f"redis://127.0.0.1:{port}/0"
        self.client = redis.Redis.from_url(self.url, decode_responses=True, retry=None)
        flags = {"port": port, "bind": "127.0.0.1", "dir": self._data, "appendonly": "yes", "appendfsync": "always"}
        command = ["redis-server", "--save", "", *(word for name in flags for word in (f"--{name}", flags[name]))]
        super().__init__(command, folder / "redis.log")

    def start(self) -> None:
        self._data.mkdir(exist_ok=True)
        super().start()
        until(self.client.ping, ignoring=redis.ConnectionError)

    def wipe(self) -> None:
        """While it is down."""
        shutil.rmtree(self._data)


def aws_client(service: str, endpoint: str) -> Any:
    keys = {name.lower(): AWS[name] for name in ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY")}
    config = Config(retries={"total_max_attempts": 1})
    return boto3.client(service, endpoint_url=endpoint, region_name="us-east-1", config=config, **keys)


@contextmanager
def s3_server(folder: Path, weed: str | None = None) -> Iterator[str]:
    """Gives the endpoint, of SeaweedFS if its program is named and else of moto. It has the bucket `verifield`."""
    ports = dict(zip(WEED_PORTS, free_ports(len(WEED_PORTS)), strict=True))
    command = [sys.executable, "-m", "moto.server", "-H", "127.0.0.1", "-p", ports["s3.port"]]
    if weed:
        (folder / "weed").mkdir()
        command = [weed, "server", "-s3", f"-dir={folder / 'weed'}", "-ip=127.0.0.1", "-ip.bind=127.0.0.1"]
        command += ["-master.telemetry=false", "-master.peers=none", "-master.volumeSizeLimitMB=256", "-volume.max=100"]
        command += ["-s3.port.iceberg=0", *(f"-{name}={port}" for name, port in ports.items())]
    with Process(command, folder / "s3.log", os.environ | AWS):
        s3 = aws_client("s3", endpoint := f"http://127.0.0.1:{ports['s3.port']}")
        until(lambda: s3.create_bucket(Bucket="verifield"), ignoring=Exception)
        for _ in range(2):  # SeaweedFS takes one write before it is ready for more
            until(lambda: s3.put_object(Bucket="verifield", Key=".ready"), ignoring=Exception)
        yield endpoint


class Relay(socketserver.ThreadingTCPServer):
    """Passes connections on to a server, except while it is cut."""

    daemon_threads = True
    request_queue_size = 256

    def __init__(self, endpoint: str) -> None:
        super().__init__(("127.0.0.1", 0), socketserver.BaseRequestHandler)
        self.endpoint, self.is_cut = f"http://127.0.0.1:{self.server_address[1]}", False
        self._port = int(endpoint.rpartition(":")[2])
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def finish_request(self, request: Any, client_address: Any) -> None:
        with socket.create_connection(("127.0.0.1", self._port)) as server:
            threading.Thread(target=self._pump, args=(server, request), daemon=True).start()
            self._pump(request, server)

    def server_close(self) -> None:
        self.shutdown()
        super().server_close()

    def _pump(self, source: socket.socket, sink: socket.socket) -> None:
        with suppress(OSError):
            sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while (data := source.recv(1 << 16)) and not self.is_cut:
                sink.sendall(data)
        with suppress(OSError):
            sink.shutdown(socket.SHUT_RDWR)
