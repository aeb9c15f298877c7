import socket
import subprocess
import sys

from libretranslatepy import LibreTranslateAPI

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
