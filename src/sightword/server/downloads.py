"""Translated files, held in memory for a while under names that cannot be guessed."""

import secrets
from urllib.parse import quote

from cachetools import TTLCache
from starlette.exceptions import HTTPException
from starlette.responses import Response

from sightword.server.uploads import Upload

MINUTES_KEPT = 30
MAX_BYTES_KEPT = 200_000_000
LEAST_BYTES_COUNTED = 10_000


class Downloads:
    """When it is full, the files that have waited longest make room."""

    def __init__(self) -> None:
        self._files: TTLCache[str, Upload] = TTLCache(
            MAX_BYTES_KEPT, 60 * MINUTES_KEPT, getsizeof=lambda file: max(len(file.content), LEAST_BYTES_COUNTED)
        )

    def keep(self, file: Upload) -> str:
        """Its path under /download_file. Clients take the last part for the file's name."""
        token = secrets.token_urlsafe(24)
        self._files[token] = file
        return f"{token}/{_quoted(file.name)}"

    def fetch(self, token: str) -> Upload:
        if (file := self._files.get(token)) is None:
            raise HTTPException(404, f"There is no such file. A translated file is kept for {MINUTES_KEPT} minutes.")
        return file


def attachment(file: Upload) -> Response:
    """Never shown by a browser, where a translated page's scripts would run as the server's own."""
    headers = {
        "Content-Disposition": f"attachment; filename*=UTF-8''{_quoted(file.name)}",
        "X-Content-Type-Options": "nosniff",
        "Cache-Control": "no-store",
    }
    return Response(file.content, headers=headers, media_type="application/octet-stream")


def _quoted(name: str) -> str:
    return quote(name, safe="", errors="replace")
