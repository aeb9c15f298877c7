"""Loading every model before the first request, and then listening."""

import asyncio
import os
import socket
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from multiprocessing.pool import ThreadPool
from typing import TYPE_CHECKING, cast

import torch
import uvicorn
from fastapi import FastAPI
from huggingface_hub import constants as hub

from sightword.errors import DownloadError, UserError
from sightword.jobs.settings import Settings
from sightword.runtime.devices import choose_device
from sightword.runtime.progress import log
from sightword.runtime.workers import use_threads
from sightword.search.joint import JointSearches
from sightword.server.access import parse_origin
from sightword.server.app import create_app
from sightword.server.batching import LANES_PER_REQUEST, Batcher
from sightword.server.service import Vary

if TYPE_CHECKING:
    from sightword.pipeline.translator import Formality, Translator

DEFAULT_TARGETS = ("de", "fr", "ro")
SECONDS_TO_FINISH = 2
VARIANTS_KEPT = 16
LANES = 32


class _Server(uvicorn.Server):
    """Ends the process soon after a signal, however much work is left."""

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        asyncio.get_running_loop().call_later(SECONDS_TO_FINISH, cast(FastAPI, self.config.app).state.stopping.set)
        await super().shutdown(sockets)
        # An ordinary exit would wait for the threads of a search. The server has nothing to save.
        os._exit(0)


def run_server(
    settings: Settings,
    pairs: Sequence[tuple[str, str]],
    host: str,
    port: int,
    api_key: str | None,
    origins: Sequence[str],
) -> None:
    origins = [parse_origin(origin) for origin in origins]
    # A port that is taken should show before the models load, not after.
    with _bind(host, port) as listener:
        # A thread that has computed keeps its OpenMP team. With more teams than cores, each sleeps between
        # operations, which costs the batcher 40% of its speed. So loading gets a thread that ends.
        with ThreadPool(1) as loader:
            translators = loader.apply(_load, (settings, pairs))
        config = uvicorn.Config(
            create_app(translators, _variants(settings), api_key, origins, _batcher(settings)),
            log_level="warning",
            access_log=False,  # It would record texts and keys that clients put in the address.
            timeout_graceful_shutdown=SECONDS_TO_FINISH + 1,
        )
        listener.listen(config.backlog)
        served = ", ".join(f"{translator.source}-{translator.target}" for translator in translators)
        log.info("Serving %s at http://%s:%d", served, f"[{host}]" if ":" in host else host, listener.getsockname()[1])
        with _without_downloads():
            _Server(config).run([listener])


@contextmanager
def _without_downloads() -> Iterator[None]:
    before, hub.HF_HUB_OFFLINE = hub.HF_HUB_OFFLINE, True
    try:
        yield
    finally:
        hub.HF_HUB_OFFLINE = before


def _load(settings: Settings, pairs: Sequence[tuple[str, str]]) -> list["Translator"]:
    translators = [replace(settings, source=source).load(target) for source, target in pairs]
    translators = translators or _default_translators(settings)
    for translator in translators:
        translator.prepare()
    return translators


def _batcher(settings: Settings) -> Batcher:
    """On a CPU each request goes its own way, and they meet in the search. A GPU or an LLM gets them in batches."""
    if settings.endpoint or choose_device(settings.device).type != "cpu":
        return Batcher()
    searches = JointSearches(torch.get_num_threads())

    def start_lane() -> None:
        searches.join()
        use_threads(max(1, searches.cores // LANES_PER_REQUEST))  # for its pictures

    return Batcher(LANES, start_lane)


def _variants(settings: Settings) -> Vary:
    """A variant costs little, since translators with the same weights share one network."""

    @lru_cache(VARIANTS_KEPT)
    def vary(offered: "Translator", target: str, formality: "Formality | None") -> "Translator":
        formality = formality or settings.formality
        if (target, formality) == (offered.target, settings.formality):
            return offered
        glossaries = {(offered.source, target): settings.glossaries.get((offered.source, offered.target), {})}
        return replace(settings, source=offered.source, formality=formality, glossaries=glossaries).load(target)

    return vary


def _bind(host: str, port: int) -> socket.socket:
    # The protocol is named because asyncio turns off Nagle's delay only on sockets that say they are TCP.
    listener = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET, proto=socket.IPPROTO_TCP)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, os.name == "posix")
    try:
        listener.bind((host, port))
    except OSError as error:
        listener.close()
        raise UserError(f"Cannot listen on {host}:{port}: {error.strerror}. Try another --port.") from error
    return listener


def _default_translators(settings: Settings) -> list["Translator"]:
    """The default languages, as far as the chosen model writes them."""
    if settings.source != "en":
        return [settings.load("en")]
    translators, refusals = [], []
    for target in DEFAULT_TARGETS:
        try:
            translators.append(settings.load(target))
        except DownloadError:
            raise
        except UserError as refusal:
            refusals.append(refusal)
    if not translators:
        raise refusals[0]
    return translators
