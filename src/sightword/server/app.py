"""LibreTranslate's HTTP interface, with pictures added, and the page that uses it."""

import asyncio
import json
from collections.abc import Callable, Collection, Coroutine, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from fastapi import FastAPI, Request
from fastapi.middleware.cors import CORSMiddleware
from fastapi.responses import FileResponse, Response
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from sightword.errors import UserError
from sightword.server.access import OriginGuard, check_key
from sightword.server.batching import BusyError
from sightword.server.fields import Fields, TextFields, TranslateFields, validate
from sightword.server.intake import Intake
from sightword.server.service import Service
from sightword.text.limits import MAX_CHARACTERS

if TYPE_CHECKING:
    from sightword.pipeline.translator import Translator

PAGE = Path(__file__).with_name("page")
PAGE_POLICY = {"Content-Security-Policy": "default-src 'self'; img-src 'self' blob: data:; frame-ancestors 'none'"}

T = TypeVar("T")


def create_app(
    translators: Sequence["Translator"], api_key: str | None = None, origins: Collection[str] = ()
) -> FastAPI:
    """A request chooses among `translators` and can load no other. Setting `state.stopping` ends those under way."""
    app = FastAPI(openapi_url=None)  # Its documentation pages would load scripts from other hosts.
    service, intake = Service(translators), Intake()
    app.state.stopping = asyncio.Event()
    for kind in (UserError, BusyError, HTTPException, ClientDisconnect, Exception):
        app.add_exception_handler(kind, _error_response)
    if origins:
        app.add_middleware(CORSMiddleware, allow_origins=origins, allow_methods=["GET", "POST"], allow_headers=["*"])
    app.add_middleware(OriginGuard, origins=origins)

    async def answer(request: Request, kind: type[Fields], work: Callable[[Fields], Coroutine[Any, Any, T]]) -> T:
        async with intake.fields_of(request) as fields:
            check_key(fields.get("api_key"), api_key)
            return await _unless_abandoned(request, work(validate(kind, fields)))

    @app.post("/translate")
    async def translate(request: Request) -> dict[str, Any]:
        return await answer(request, TranslateFields, service.translate)

    @app.post("/detect")
    async def detect(request: Request) -> list[dict[str, Any]]:
        return await answer(request, TextFields, service.detect)

    @app.get("/languages")
    async def languages() -> list[dict[str, Any]]:
        return service.languages.listing()

    @app.get("/frontend/settings")
    async def settings() -> dict[str, Any]:
        return {"charLimit": MAX_CHARACTERS, "keyRequired": bool(api_key), "filesTranslation": False}

    @app.get("/health")
    async def health() -> dict[str, str]:
        return {"status": "ok"}

    @app.get("/")
    async def page() -> FileResponse:
        return FileResponse(PAGE / "index.html", headers=PAGE_POLICY)

    app.mount("/page", StaticFiles(directory=PAGE))
    return app


async def _unless_abandoned(request: Request, work: Coroutine[Any, Any, T]) -> T:
    """The work is cancelled when its client leaves or the server stops."""
    stopping: asyncio.Event = request.app.state.stopping
    answer = asyncio.create_task(work)
    tasks = [answer, asyncio.ensure_future(request.receive()), asyncio.create_task(stopping.wait())]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
    if answer in done:
        return answer.result()
    raise HTTPException(503, "The server is stopping.") if stopping.is_set() else ClientDisconnect


async def _error_response(request: Request, error: Exception) -> Response:
    headers = None
    if isinstance(error, HTTPException):
        status, message, headers = error.status_code, error.detail, error.headers
    elif isinstance(error, BusyError):
        status, message, headers = 429, "The server is busy. Try again in a moment.", {"Retry-After": "1"}
    elif isinstance(error, UserError | ClientDisconnect):
        status, message = 400, str(error)
    else:
        status, message = 500, "The server failed on this request. Its log has the cause."
    return Response(json.dumps({"error": message}), status, headers, media_type="application/json")
