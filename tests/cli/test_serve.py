import os
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx2
import huggingface_hub
import pytest
import uvicorn
from fastapi.testclient import TestClient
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


def test_everything_is_loaded_at_the_start_and_nothing_can_be_downloaded_while_it_serves(sightword, monkeypatch):
    events = []

    def note(event):
        events.append((event, huggingface_hub.is_offline_mode()))

    monkeypatch.setenv("HF_HUB_OFFLINE", "0")
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr(Settings, "load", lambda settings, target: Echo(target, settings.source))
    monkeypatch.setattr(Echo, "prepare", lambda echo: note(f"{echo.source}-{echo.target}"))
    monkeypatch.setattr(uvicorn.Server, "run", lambda server, sockets: note("serving"))
    assert sightword("serve", "--port", "0", "--to", "de", "--to", "fr:en").code == 0
    assert events == [("en-de", False), ("fr-en", False), ("serving", True)]
    assert (huggingface_hub.is_offline_mode(), os.environ["HF_HUB_OFFLINE"]) == (False, "0")


def test_options_reach_every_translator(sightword, monkeypatch, tmp_path):
    loaded = []

    def load(settings, target):
        loaded.append((settings.source, target, settings.memory, settings.endpoint, settings.llm, settings.llm_for))
        return Echo(target, settings.source)

    monkeypatch.setattr(Settings, "load", load)
    monkeypatch.setattr(uvicorn.Server, "run", lambda server, sockets: None)
    shared = (tmp_path / "memory.tmx", "http://llm.invalid/v1", "name", "doubtful")
    options = [
        each for pair in zip(("--memory", "--endpoint", "--llm", "--llm-for"), shared, strict=True) for each in pair
    ]
    assert sightword("serve", "--port", "0", "--to", "DE_ch,fr_CA:en", "--to", "de-CH", *options).code == 0
    assert loaded == [("en", "de-CH", *shared), ("fr-CA", "en", *shared)]
    assert "not an origin" in sightword("serve", "--allow-origin", "shop.example").err


def test_a_request_for_a_variety_or_formality_gets_a_translator_with_the_pairs_glossary(
    sightword, monkeypatch, tmp_path
):
    loaded, answers = [], []

    def load(settings, target):
        loaded.append((target, settings.formality, settings.glossaries[settings.source, target]))
        return Echo(target)

    def run(server, sockets):
        with TestClient(server.config.app, "http://localhost") as client:
            for fields in (
                {"formality": "formal"},
                {"target": "de_ch"},
                {"target": "de-CH"},
                {"formality": "informal"},
            ):
                answers.append(client.post("/translate", json={"q": "a", "source": "en", "target": "de"} | fields))

    monkeypatch.setattr(Settings, "load", load)
    monkeypatch.setattr(uvicorn.Server, "run", run)
    (tmp_path / "terms.csv").write_text("source,target\nbat,Keule\n")
    assert sightword("serve", "--port", "0", "--to", "de", "--glossary", tmp_path / "terms.csv").code == 0
    assert [answer.json()["translatedText"] for answer in answers] == ["a [de]", "a [de-CH]", "a [de-CH]", "a [de]"]
    terms = {"bat": "Keule"}
    assert loaded == [("de", "formal", terms), ("de-CH", "formal", terms), ("de", "informal", terms)]


NEVER_DONE = """
import sys, threading
from concurrent.futures import ThreadPoolExecutor
from sightword.cli.main import main
from sightword.jobs.settings import Settings
from sightword.server import startup
from tests.echo import Echo

def search(*arguments, **options):
    print("Searching", file=sys.stderr, flush=True)
    ThreadPoolExecutor().submit(threading.Event().wait).result()

Echo.translate_batch, Settings.load, startup.SECONDS_TO_FINISH = search, lambda settings, target: Echo(target), 0
main(["serve", "--port", "0", "--to", "de"])
"""


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_ends_the_server_in_the_middle_of_a_search_and_its_client_is_told(stop):
    server = subprocess.Popen([sys.executable, "-c", NEVER_DONE], stderr=subprocess.PIPE, text=True)
    with server, ThreadPoolExecutor() as pool:
        try:
            address = next(line for line in server.stderr if line.startswith("Serving")).split()[-1]
            request = {"q": "a", "source": "en", "target": "de"}
            response = pool.submit(httpx2.post, f"{address}/translate", json=request, trust_env=False, timeout=60)
            assert server.stderr.readline() == "Searching\n"
            server.send_signal(stop)
            assert (server.wait(60), server.stderr.read()) == (0, "")
        finally:
            server.kill()
    assert (response.result().status_code, response.result().json()) == (503, {"error": "The server is stopping."})
