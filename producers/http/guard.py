"""What each request meets first: the viewer's files, the token, the limit on its body, and the headers of its reply."""

import time
from pathlib import Path

import structlog
from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import FileResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

import verifield
from producers.http.errors import TooLarge, explain, problem
from producers.http.metrics import Metrics
from producers.http.tokens import Tokens
from verifield.intake import refuse_oversize
from verifield.model.errors import BadInput, VerifieldError
from verifield.settings import Settings

VIEWER = Path(verifield.__file__).parent / "export" / "viewer"
LARGEST_BODY = 4 * 1024 * 1024
"""Apart from an upload's file."""

_PUBLIC = ("/health", "/openapi.json")
_STATIC = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_ALWAYS = {
    "x-content-type-options": "nosniff",
    "referrer-policy": "no-referrer",
    "cross-origin-resource-policy": "same-origin",
    "cross-origin-opener-policy": "same-origin",
}
_OF_DATA = _ALWAYS | {
    "cache-control": "no-store",
    "content-security-policy": "default-src 'none'; frame-ancestors 'none'; sandbox",
}
_OF_VIEWER = _ALWAYS | {
    "cache-control": "no-cache",
    "content-security-policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob: data:; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
}

log = structlog.get_logger()


class Guard:
    """Any path that isn't known to be public needs a token, and no body is read without one."""

    def __init__(self, app: ASGIApp, settings: Settings, tokens: Tokens, metrics: Metrics) -> None:
        self._app, self._settings, self._tokens, self._metrics = app, settings, tokens, metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        began, status = time.monotonic(), 0

        async def reply(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status, headers = message["status"], MutableHeaders(scope=message)
                for name, value in _OF_DATA.items():
                    headers.setdefault(name, value)
            await send(message)

        try:
            await self._handler(scope)(scope, self._limited(scope, receive), reply)
        except Exception as error:
            if not isinstance(error, TooLarge):
                log.error("request_failed", detail=VerifieldError.unexpected(error).message)
            if not status:
                await explain(None, error)(scope, receive, reply)
        route = getattr(scope.get("route"), "name", "other")
        return self._metrics.count_request(route, status, time.monotonic() - began)

    def _handler(self, scope: Scope) -> ASGIApp:
        headers, path, is_reading = Headers(scope=scope), scope["path"], scope["method"] in ("GET", "HEAD")
        if is_reading and (file := _viewer_file(path)):
            return FileResponse(file, headers=_OF_VIEWER, media_type=_STATIC[file.suffix])
        name = self._tokens.name_of(headers.get("authorization", ""))
        if name is None and not (is_reading and path in _PUBLIC):
            message = "Send the header `Authorization: Bearer TOKEN`, with a token of this server."
            return problem(401, "unauthorized", message, {"www-authenticate": "Bearer"})
        scope["user"] = name
        self._check_size(scope, int(headers.get("content-length", 0)))
        return self._app

    def _limited(self, scope: Scope, receive: Receive) -> Receive:
        """A chunked body states no length."""
        size = 0

        async def limited() -> Message:
            nonlocal size
            message = await receive()
            size += len(message.get("body", b""))
            self._check_size(scope, size)
            return message

        return limited

    def _check_size(self, scope: Scope, size: int) -> None:
        if size <= LARGEST_BODY:
            return
        # Only such a form goes to disk as it comes.
        is_form = Headers(scope=scope).get("content-type", "").startswith("multipart/form-data")
        if scope["path"] != "/v1/jobs" or not is_form:
            raise TooLarge(BadInput("body_too_large", f"A request's body can have at most {LARGEST_BODY:,} bytes."))
        try:
            refuse_oversize(size - LARGEST_BODY, self._settings)
        except BadInput as error:
            raise TooLarge(error) from None


def _viewer_file(path: str) -> Path | None:
    wanted = "index.html" if path == "/" else path[1:]
    if Path(wanted).suffix not in _STATIC:
        return None
    return next((file for file in VIEWER.rglob("*") if file.relative_to(VIEWER).as_posix() == wanted), None)
