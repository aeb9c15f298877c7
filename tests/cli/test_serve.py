import socket
import subprocess
import sys

import huggingface_hub
import uvicorn
from libretranslatepy import LibreTranslateAPI

from sightword.jobs.settings import Settings
from tests.echo import Echo
from tests.tiny import save_tiny_model


def test_the_server_offers_its_models_language_on_loopback_and_agrees_with_translate(sightword, tmp_path):
    options = ["--model", str(save_tiny_model(tmp_path / "model", "fr")), "--route", "never", "--beam", "1"]
    command = [sys.executable, "-m", "sightword", "serve", "--port", "0", *options]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            address = next(line for line in server.stderr if line.startswith("Serving en-fr at")).split()[-1]
            assert address.startswith("http://127.0.0.1:")
            answer = LibreTranslateAPI(address).translate("A dog runs.", "en", "fr")
        finally:
            server.terminate()
    assert answer + "\n" == sightword("translate", "A dog runs.", "--to", "fr", *options).out


def test_a_port_that_is_taken_is_reported_before_any_model_loads(sightword):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        run = sightword("serve", "--port", taken.getsockname()[1], "--model", "absent")
    assert run.code == 2 and "Try another --port" in run.err


def test_everything_is_loaded_at_the_start_and_nothing_can_be_downloaded_after(sightword, monkeypatch):
    events = []

    def note(event):
        events.append((event, huggingface_hub.is_offline_mode()))

    monkeypatch.setenv("HF_HUB_OFFLINE", "0")
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr(Settings, "load", lambda settings, target: Echo(target, settings.source))
    monkeypatch.setattr(Echo, "prepare", lambda echo: note(f"{echo.source}-{echo.target}"), raising=False)
    monkeypatch.setattr(uvicorn.Server, "run", lambda server, sockets: note("serving"))
    assert sightword("serve", "--port", "0", "--to", "de", "--to", "fr:en").code == 0
    assert events == [("en-de", False), ("fr-en", False), ("serving", True)]
