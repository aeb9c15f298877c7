"""LibreTranslate's HTTP interface, with pictures added, and the page that uses it."""

import asyncio
import json
import secrets
from collections.abc import Coroutine, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fastapi import FastAPI, Request
from fastapi.responses import FileResponse, Response
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from sightword.errors import UserError
from sightword.server.batching import BusyError
from sightword.server.fields import TextFields, TranslateFields, validate
from sightword.server.intake import Intake
from sightword.server.service import Service
from sightword.text.limits import MAX_CHARACTERS

if TYPE_CHECKING:
    from sightword.pipeline.translator import Translator

PAGE = Path(__file__).with_name("page")
PAGE_POLICY = {"Content-Security-Policy": "default-src 'self'; img-src 'self' blob: data:; frame-ancestors 'none'"}


def create_app(translators: Sequence["Translator"], api_key: str | None = None) -> FastAPI:
    """A request chooses among `translators` and can load no other."""
    app = FastAPI(openapi_url=None)  # Its documentation pages would load scripts from other hosts.
    service, intake = Service(translators), Intake()
    for kind in (UserError, BusyError, HTTPException, ClientDisconnect, Exception):
        app.add_exception_handler(kind, _error_response)

    @app.post("/translate")
    async def translate(request: Request) -> dict[str, Any]:
        async with intake.fields_of(request) as fields:
            _check_key(fields, api_key)
            return await _unless_client_leaves(request, service.translate(validate(TranslateFields, fields)))

    @app.post("/detect")
    async def detect(request: Request) -> list[dict[str, Any]]:
        async with intake.fields_of(request) as fields:
            _check_key(fields, api_key)
            return [service.languages.detect(" ".join(validate(TextFields, fields).texts()))]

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


def _check_key(fields: dict[str, Any], api_key: str | None) -> None:
    if api_key and not secrets.compare_digest(ascii(fields.get("api_key")), ascii(api_key)):
        raise HTTPException(403, "Invalid API key" if fields.get("api_key") else "This server needs an api_key")


async def _unless_client_leaves(request: Request, work: Coroutine[Any, Any, dict[str, Any]]) -> dict[str, Any]:
    """A client that gives up takes its texts off the queue."""
    answer, leaving = asyncio.create_task(work), asyncio.ensure_future(request.receive())
    await asyncio.wait([answer, leaving], return_when=asyncio.FIRST_COMPLETED)
    leaving.cancel()
    if answer.cancel():
        raise ClientDisconnect
    return answer.result()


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
