"""Listens, says where, and serves until it is told to stop."""

import socket

import uvicorn

from producers.http.app import make_app
from producers.http.tokens import Tokens
from verifield.model.errors import SetupError
from verifield.settings import Settings
from workers import logs

GRACE_SECONDS = 5


def run(settings: Settings) -> None:
    logs.configure()
    host, is_ipv6 = settings.api_host, ":" in settings.api_host
    try:
        listener = socket.create_server(
            (host, settings.api_port), family=socket.AF_INET6 if is_ipv6 else socket.AF_INET
        )
    except OSError as error:
        message = f"Can't listen on {host}, port {settings.api_port}: {error.strerror}. Choose another with --port."
        raise SetupError("cannot_listen", message) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    tokens = Tokens(settings)
    app = make_app(settings, tokens)
    print(tokens.greeting(f"http://{f'[{host}]' if is_ipv6 else host}:{listener.getsockname()[1]}/"), flush=True)
    # No access log: a query may hold a file's name.
    config = uvicorn.Config(
        app, log_config=None, access_log=False, server_header=False, timeout_graceful_shutdown=GRACE_SECONDS
    )
    uvicorn.Server(config).run([listener])
