"""Receiving a request's fields, whether they come as JSON, a form or an upload."""

import asyncio
import json
from collections.abc import AsyncGenerator, AsyncIterator, Iterable
from contextlib import asynccontextmanager, suppress
from typing import Any
from urllib.parse import parse_qsl

from fastapi import Request
from starlette.formparsers import MultiPartException, MultiPartParser

from sightword.errors import UserError
from sightword.server.batching import BusyError
from sightword.server.fields import MAX_TEXTS
from sightword.server.uploads import Upload

MAX_UPLOADS = 2000
MAX_FIELDS = 4 * MAX_TEXTS
MAX_BYTES_HELD = 400_000_000
SECONDS_TO_SEND = 60
SECONDS_TO_DISCARD = 1


class Intake:
    """Reads request bodies, and bounds the memory that they hold between them until they are answered."""

    def __init__(self) -> None:
        self.bytes_held = 0

    @asynccontextmanager
    async def fields_of(self, request: Request, limit: int) -> AsyncIterator[dict[str, Any]]:
        body = bytearray()
        try:
            await self._receive(request, body, limit)
            yield dict(request.query_params) | await _parse(request, body)
        finally:
            self.bytes_held -= len(body)

    async def _receive(self, request: Request, body: bytearray, limit: int) -> None:
        pieces = request.stream()
        try:
            self._admit(int(request.headers.get("content-length", 0)), limit)
            async with asyncio.timeout(SECONDS_TO_SEND):
                async for piece in pieces:
                    body += piece
                    self.bytes_held += len(piece)
                    self._admit(len(body), limit)
        except TimeoutError:
            raise UserError(f"The request did not arrive within {SECONDS_TO_SEND} seconds.") from None
        except (UserError, BusyError):
            # A client that is cut off while it sends sees a broken connection, not the answer.
            with suppress(TimeoutError):
                async with asyncio.timeout(SECONDS_TO_DISCARD):
                    async for _ in pieces:
                        pass
            raise

    def _admit(self, size: int, limit: int) -> None:
        if size > limit:
            raise UserError(f"A request may have at most {limit:,} bytes.")
        if self.bytes_held > MAX_BYTES_HELD:
            raise BusyError


async def _parse(request: Request, body: bytearray) -> dict[str, Any]:
    """Beside uploads, a part named `fields` may have the other fields as JSON."""
    kind = request.headers.get("content-type", "").lower()
    try:
        if kind.startswith("multipart/form-data"):
            parts = _collect(await _multipart_fields(request, body))
            fields = json.loads(str(parts.pop("fields", "{}")))
        elif "json" in kind or body.startswith(b"{"):
            parts, fields = {}, json.loads(body)
        else:
            return _collect(parse_qsl(body.decode(), True, errors="strict", max_num_fields=MAX_FIELDS))
    except (ValueError, RecursionError, MultiPartException) as error:
        raise UserError(f"The request is not well-formed UTF-8 JSON or form data ({error}).") from error
    if not isinstance(fields, dict):
        raise UserError("The request must be a JSON object.")
    return fields | parts


async def _multipart_fields(request: Request, body: bytearray) -> list[tuple[str, Any]]:
    async def stream() -> AsyncGenerator[bytes]:
        yield bytes(body)

    parser = MultiPartParser(
        request.headers, stream(), max_files=MAX_UPLOADS, max_fields=MAX_FIELDS, max_part_size=len(body)
    )
    form = await parser.parse()
    try:
        # A browser's form sends a nameless, empty file when none was chosen.
        return [
            (
                name,
                value
                if isinstance(value, str)
                else Upload(value.filename, await value.read())
                if value.filename
                else "",
            )
            for name, value in form.multi_items()
        ]
    finally:
        await form.close()


def _collect(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    """A field that is repeated, or written `q[]`, is a list."""
    lists: dict[str, list[Any]] = {}
    for name, value in pairs:
        lists.setdefault(name, []).append(value)
    return {
        name.removesuffix("[]"): values if len(values) > 1 or name.endswith("[]") else values[0]
        for name, values in lists.items()
    }
