import socket
import threading

import pytest
import uvicorn

from sightword.server.app import create_app
from tests.echo import Echo


def vary(offered, target, formality):
    return Echo(" ".join(filter(None, (target, formality))), offered.source)


@pytest.fixture(scope="module")
def start_server():
    """`start_server(translators, api_key, origins)` serves them on a free loopback port and returns its address."""
    running = []

    def start(translators, *options):
        listener = socket.create_server(("127.0.0.1", 0))
        server = uvicorn.Server(uvicorn.Config(create_app(translators, vary, *options), log_config=None))
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        running.append((server, thread))
        return f"http://127.0.0.1:{listener.getsockname()[1]}"

    yield start
    for server, thread in running:
        server.should_exit = True
        thread.join(5)
