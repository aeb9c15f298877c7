"""Loading every model before the first request, and then listening."""

import os
import socket
from collections.abc import Sequence
from dataclasses import replace
from multiprocessing.pool import ThreadPool

import uvicorn
from huggingface_hub import constants as hub

from sightword.errors import UserError
from sightword.jobs.settings import Settings
from sightword.pipeline.translator import Translator
from sightword.runtime.progress import log
from sightword.server.app import create_app

DEFAULT_TARGETS = ("de", "fr", "ro")


def run_server(settings: Settings, pairs: Sequence[tuple[str, str]], host: str, port: int, api_key: str | None) -> None:
    # A port that is taken should show before the models load, not after.
    with _bind(host, port) as listener:
        # A thread that has computed keeps its OpenMP team. With more teams than cores, each sleeps between
        # operations, which costs the batcher 40% of its speed. So loading gets a thread that ends.
        with ThreadPool(1) as loader:
            translators = loader.apply(_load, (settings, pairs))
        # From here on nothing is downloaded, whatever a request asks for.
        os.environ["HF_HUB_OFFLINE"] = "1"
        hub.HF_HUB_OFFLINE = True
        # No access log: it would record texts and keys that clients put in the address.
        config = uvicorn.Config(create_app(translators, api_key), log_level="warning", access_log=False)
        listener.listen(config.backlog)
        served = ", ".join(f"{translator.source}-{translator.target}" for translator in translators)
        log.info("Serving %s at http://%s:%d", served, f"[{host}]" if ":" in host else host, listener.getsockname()[1])
        uvicorn.Server(config).run([listener])


def _load(settings: Settings, pairs: Sequence[tuple[str, str]]) -> list[Translator]:
    translators = [replace(settings, source=source).load(target) for source, target in pairs]
    translators = translators or _default_translators(settings)
    for translator in translators:
        translator.prepare()
    return translators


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


def _default_translators(settings: Settings) -> list[Translator]:
    """The default languages, as far as the chosen model writes them."""
    if settings.source != "en":
        return [settings.load("en")]
    translators, refusals = [], []
    for target in DEFAULT_TARGETS:
        try:
            translators.append(settings.load(target))
        except UserError as refusal:
            refusals.append(refusal)
    if not translators:
        raise refusals[0]
    return translators
