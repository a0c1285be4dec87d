"""The application: its routes, its errors and its life."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Literal

from fastapi import APIRouter, Depends, FastAPI, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.exceptions import RequestValidationError
from fastapi.responses import PlainTextResponse
from fastapi.security import HTTPBearer
from prometheus_client import CONTENT_TYPE_LATEST
from starlette.exceptions import HTTPException

from producers.http import documents, jobs
from producers.http.backend import Back, Backend
from producers.http.errors import Problem, explain
from producers.http.guard import Guard
from producers.http.metrics import Metrics
from producers.http.tokens import Tokens
from verifield import __version__
from verifield.export import FORMATS
from verifield.model.base import Record
from verifield.model.errors import VerifieldError
from verifield.settings import Settings


class Health(Record):
    status: Literal["ok"] = "ok"


class Me(Record):
    name: str
    """The token's."""
    version: str
    runner: Literal["local", "fleet"]
    formats: list[str]
    max_file_bytes: int


def make_app(settings: Settings, tokens: Tokens) -> FastAPI:
    backend = Backend(settings)
    metrics, server = Metrics(backend.index), APIRouter(tags=["server"])

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        backend.start()
        yield
        await run_in_threadpool(backend.close)

    # No /docs: those pages load their scripts from a CDN.
    app = FastAPI(title="Verifield", version=__version__, lifespan=lifespan, docs_url=None, redoc_url=None)
    app.state.backend = backend

    @app.get("/health", tags=["server"])
    async def health() -> Health:
        return Health()

    @server.get("/metrics", response_class=PlainTextResponse)
    def get_metrics() -> Response:
        return Response(metrics.exposition(), media_type=CONTENT_TYPE_LATEST)

    server.get("/v1/me")(get_me)
    bearer = Depends(HTTPBearer(auto_error=False))  # describes what `Guard` enforces
    refusal = {"model": Problem, "description": "The cause and the remedy."}
    for router in (jobs.router, documents.router, server):
        app.include_router(router, dependencies=[bearer], responses={"4XX": refusal, 503: refusal})
    for kind in (VerifieldError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, explain)
    app.add_middleware(Guard, settings=settings, tokens=tokens, metrics=metrics)
    return app


async def get_me(backend: Back, request: Request) -> Me:
    return Me(
        name=request.user,
        version=__version__,
        runner="local" if backend.runner.is_local else "fleet",
        formats=list(FORMATS),
        max_file_bytes=backend.settings.max_file_bytes,
    )
