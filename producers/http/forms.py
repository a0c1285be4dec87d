"""Checks a form before FastAPI reads it, which would hold 1,000 fields in memory and keep only the last of twins."""

from collections.abc import Callable, Coroutine
from typing import Any

from fastapi import Request, Response
from fastapi.routing import APIRoute
from starlette.datastructures import FormData

from verifield.model.errors import UsageError

MOST_PARTS = 16


class CheckedFormRoute(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_checked(request: Request) -> Response:
            async with request.form(max_files=MOST_PARTS, max_fields=MOST_PARTS) as form:
                _check(form)
                return await handle(request)

        return handle_checked


def _check(form: FormData) -> None:
    for name, value in form.items():
        if len(form.getlist(name)) > 1:
            raise UsageError("bad_request", f"The form has `{name[:40]}` more than once. Send one request a file.")
        if name == "schema" and not isinstance(value, str):
            raise UsageError("bad_request", "Send the schema as text, as in curl -F 'schema=<schema.json'.")
