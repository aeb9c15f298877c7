"""The replies that have been paid for, appended to a file one line each."""

import hashlib
import json
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from filelock import FileLock

from sightword.engines.llm_endpoint import Endpoint
from sightword.engines.llm_messages import Reply
from sightword.runtime.progress import log
from sightword.runtime.storage import cache_root

FORMAT = 1


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:32]


class Journal:
    """A line torn by a kill is passed over. If the cache cannot be written, replies last as long as the process."""

    def __init__(self, endpoint: Endpoint) -> None:
        name = digest(FORMAT, endpoint.url.rstrip("/"), endpoint.model, endpoint.parsed_parameters())
        self.replies: dict[str, Reply] = {}
        self._path = cache_root() / "llm" / f"{name}.jsonl"
        self._lock, self._bytes_read, self._is_writable = threading.Lock(), 0, True

    @contextmanager
    def opened(self) -> Iterator[None]:
        """A second process waits here, and then finds its replies already paid for."""
        with ExitStack() as stack:
            with self._writing():
                self._path.parent.mkdir(parents=True, exist_ok=True)
                stack.enter_context(FileLock(self._path.with_suffix(".lock")))
                self._path.touch(mode=0o600)
            if self._path.exists():
                self._read_on()
            yield

    def add(self, key: str, reply: Reply) -> None:
        with self._lock, self._writing():
            self.replies[key] = reply
            with self._path.open("a", encoding="ascii") as file:
                file.write("\n" + json.dumps([key, *reply]))

    def _read_on(self) -> None:
        with self._path.open("rb") as file:
            file.seek(self._bytes_read)
            for line in file:
                try:
                    key, status, text = json.loads(line)
                except (ValueError, TypeError):
                    continue
                if Reply(status, text).is_final:
                    self.replies[key] = Reply(status, text)
            self._bytes_read = file.tell()

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            if self._is_writable:
                log.warning("The LLM's replies cannot be saved, so another run will pay for them again: %s", error)
            self._is_writable = False
