"""Fetching pictures from the web, for `--download-images` alone."""

import hashlib
import string
import threading
import time
from collections import Counter
from collections.abc import Sequence
from http.client import HTTPException
from multiprocessing.pool import ThreadPool
from pathlib import Path
from typing import Any
from urllib import request
from urllib.parse import quote

from sightword.data.pictures import MAX_PICTURE_BYTES, open_picture
from sightword.jobs.public_hosts import PrivateHostError, PublicHostsHandler
from sightword.runtime.progress import log
from sightword.runtime.storage import cache_folder, replacing

SECONDS_FOR_A_PICTURE = 30.0
AT_A_TIME = 8
TIMEOUTS_BEFORE_A_HOST_IS_LEFT = 8
BLOCK_BYTES = 1 << 16


class Downloads:
    """Each address is asked once in a run, and not at all if the cache has its picture."""

    def __init__(self) -> None:
        self._problems: dict[str, str] = {}
        self._timeouts: Counter[str] = Counter()
        self._refusal = ""

    def fetch(self, addresses: Sequence[str]) -> None:
        if new := [each for each in addresses if each not in self._problems and not _cached(each).exists()]:
            has_warned = bool(self._refusal)
            with ThreadPool(AT_A_TIME) as pool:
                pool.map(self._fetch, new, chunksize=1)
            if self._refusal and not has_warned:
                log.warning("Pictures are not downloaded from your own machine or network: %s.", self._refusal)

    def result(self, address: str) -> tuple[Path | None, str | None]:
        """The picture, or what went wrong. It has neither for an address that was not fetched."""
        path = _cached(address)
        return (path, None) if path.exists() else (None, self._problems.get(address))

    def _fetch(self, address: str) -> None:
        host = address.split("//")[-1].partition("/")[0]
        try:
            if self._timeouts[host] >= TIMEOUTS_BEFORE_A_HOST_IS_LEFT:
                raise TimeoutError
            content = _within_the_time(address)
            open_picture(content, size=1)
        except TimeoutError:
            self._timeouts[host] += 1
            self._problems[address] = f"{host} took over {SECONDS_FOR_A_PICTURE:g} seconds"
        except PrivateHostError as error:
            self._problems[address] = self._refusal = str(error)
        except (OSError, ValueError, HTTPException) as error:
            self._problems[address] = str(getattr(error, "reason", error)).rstrip(".")
        else:
            with replacing(_cached(address)) as scratch:
                scratch.write_bytes(content)


def _cached(address: str) -> Path:
    return cache_folder("downloads") / hashlib.sha256(address.encode(errors="backslashreplace")).hexdigest()


def _within_the_time(address: str) -> bytes:
    """A socket's own timeout starts again with each byte, so the waiting is done from outside."""
    ended: list[bytes | Exception] = []

    def run() -> None:
        try:
            ended.append(_download(address, time.monotonic() + SECONDS_FOR_A_PICTURE))
        except Exception as error:
            ended.append(error)

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    thread.join(SECONDS_FOR_A_PICTURE)
    result = ended[0] if ended else TimeoutError()
    if isinstance(result, Exception):
        raise result
    return result


class _Redirects(request.HTTPRedirectHandler):
    def redirect_request(self, asked: Any, response: Any, *rest: Any) -> Any:
        response.close()  # Or its body would be read, however long.
        return super().redirect_request(asked, response, *rest)


def _download(address: str, deadline: float) -> bytes:
    # The usual opener would also follow `file:` and `ftp:`.
    opener = request.OpenerDirector()
    for handler in (
        *(request.ProxyHandler, PublicHostsHandler, request.UnknownHandler),
        *(_Redirects, request.HTTPErrorProcessor, request.HTTPDefaultErrorHandler),
    ):
        opener.add_handler(handler())
    url = address if "://" in address.partition("?")[0] else f"https://{address.lstrip('/')}"
    asked = request.Request(quote(url, safe=string.punctuation), headers={"User-Agent": "Sightword"})
    content = bytearray()
    with opener.open(asked, timeout=SECONDS_FOR_A_PICTURE) as response:
        while block := response.read1(BLOCK_BYTES):
            content += block
            if max(len(content), response.length or 0) > MAX_PICTURE_BYTES:
                raise ValueError(f"it has more than {MAX_PICTURE_BYTES:,} bytes")
            if time.monotonic() > deadline:
                raise TimeoutError
    return bytes(content)
