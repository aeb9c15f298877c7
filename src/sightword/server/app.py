"""LibreTranslate's HTTP interface, with pictures added, and the page with its own calls."""

import asyncio
import json
from collections.abc import Callable, Collection, Coroutine, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fastapi import FastAPI, Request
from fastapi.middleware.cors import CORSMiddleware
from fastapi.responses import FileResponse, Response
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from sightword.errors import UserError
from sightword.formats.registry import SUFFIXES
from sightword.server.access import OriginGuard, check_key
from sightword.server.batching import Batcher, BusyError
from sightword.server.downloads import Downloads, attachment
from sightword.server.fields import MAX_REQUEST_BYTES, Fields, TextFields, TranslateFields, validate
from sightword.server.file_fields import (
    MAX_FILE_REQUEST_BYTES,
    FileFields,
    MemoryFields,
    OpenFields,
    RenderFields,
    RowFields,
)
from sightword.server.files import Files
from sightword.server.intake import Intake
from sightword.server.languages import named
from sightword.server.reviewing import Reviewing
from sightword.server.service import Service, Vary
from sightword.server.uploads import Upload
from sightword.text.limits import MAX_CHARACTERS

if TYPE_CHECKING:
    from sightword.pipeline.translator import Translator

PAGE = Path(__file__).with_name("page")
PAGE_POLICY = {"Content-Security-Policy": "default-src 'self'; img-src 'self' blob: data:; frame-ancestors 'none'"}
MILLISECONDS_OF_TYPING = 500  # LibreTranslate's clients wait so long after a key before they ask.


class _PageFiles(StaticFiles):
    def file_response(self, *arguments: Any, **options: Any) -> Response:
        """After an upgrade, a browser must not mix new modules with those that it has kept."""
        response = super().file_response(*arguments, **options)
        response.headers["Cache-Control"] = "no-cache"
        return response


def create_app(
    translators: Sequence["Translator"],
    vary: Vary,
    api_key: str | None = None,
    origins: Collection[str] = (),
    batcher: Batcher | None = None,
) -> FastAPI:
    """A request chooses among `translators` and can load no other. Setting `state.stopping` ends those under way."""
    app = FastAPI(openapi_url=None)  # Its documentation pages would load scripts from other hosts.
    service, intake, downloads = Service(translators, vary, batcher or Batcher()), Intake(), Downloads()
    files = Files(service)
    reviewing = Reviewing(files)
    app.state.stopping = asyncio.Event()
    for kind in (UserError, BusyError, HTTPException, ClientDisconnect, Exception):
        app.add_exception_handler(kind, _error_response)
    if origins:
        app.add_middleware(CORSMiddleware, allow_origins=origins, allow_methods=["GET", "POST"], allow_headers=["*"])
    app.add_middleware(OriginGuard, origins=origins)

    async def answer(
        request: Request, kind: type[Fields], work: Callable[[Fields], Coroutine[Any, Any, Any]]
    ) -> Response:
        limit = MAX_REQUEST_BYTES if issubclass(kind, TextFields) else MAX_FILE_REQUEST_BYTES
        async with intake.fields_of(request, limit) as fields:
            check_key(fields.get("api_key"), api_key)
            result = await _unless_abandoned(request, work(validate(kind, fields)))
        return attachment(result) if isinstance(result, Upload) else _json_response(result)

    def post(path: str, kind: type[Fields], work: Callable[[Fields], Coroutine[Any, Any, Any]]) -> None:
        @app.post(path)
        async def endpoint(request: Request) -> Response:
            return await answer(request, kind, work)

    post("/translate", TranslateFields, service.translate)
    post("/detect", TextFields, service.detect)
    post("/review/open", OpenFields, reviewing.open)
    post("/review/translate", RowFields, reviewing.translate)
    post("/review/file", RenderFields, reviewing.render)
    post("/review/memory", MemoryFields, reviewing.memory)

    @app.post("/translate_file")
    async def translate_file(request: Request) -> Response:
        async def work(fields: FileFields) -> dict[str, Any]:
            file, rest = await files.translate(fields)
            return {"translatedFileUrl": f"{request.base_url}download_file/{downloads.keep(file)}", **rest}

        return await answer(request, FileFields, work)

    @app.get("/download_file/{token}/{name}")
    async def download_file(token: str) -> Response:
        return attachment(downloads.fetch(token))

    @app.get("/languages")
    async def languages() -> list[dict[str, Any]]:
        return service.languages.listing()

    @app.get("/frontend/settings")
    async def settings() -> dict[str, Any]:
        return {
            "charLimit": MAX_CHARACTERS,
            "frontendTimeout": MILLISECONDS_OF_TYPING,
            "apiKeys": bool(api_key),
            "keyRequired": bool(api_key),
            "suggestions": False,
            "filesTranslation": True,
            "supportedFilesFormat": SUFFIXES,
            "language": {"source": named(translators[0].source), "target": named(translators[0].target)},
            "textOnlyPairs": service.languages.text_only_pairs(),
        }

    @app.get("/health")
    async def health() -> dict[str, str]:
        return {"status": "ok"}

    @app.get("/")
    async def page() -> FileResponse:
        return FileResponse(PAGE / "index.html", headers=PAGE_POLICY | {"Cache-Control": "no-cache"})

    app.mount("/page", _PageFiles(directory=PAGE))
    return app


async def _unless_abandoned(request: Request, work: Coroutine[Any, Any, Any]) -> Any:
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


def _json_response(content: Any, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    # A message may quote half of a surrogate pair, which comes out as JSON's own escape.
    body = json.dumps(content, ensure_ascii=False).encode(errors="backslashreplace")
    return Response(body, status, headers, media_type="application/json")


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
    return _json_response({"error": message}, status, headers)
