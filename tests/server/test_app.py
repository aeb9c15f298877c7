import base64
import threading
from concurrent.futures import ThreadPoolExecutor
from urllib.error import HTTPError

import httpx2
import pytest
from libretranslatepy import LibreTranslateAPI

from sightword.errors import UserError
from sightword.server import batching, intake
from sightword.server.batching import Batcher, Order
from tests.echo import Echo
from tests.tiny import picture

GOOD = {"q": "A bat.", "source": "en", "target": "de"}


def encoded(colour):
    return base64.b64encode(picture(colour)).decode()


@pytest.fixture(scope="module")
def echo():
    return Echo("de")


@pytest.fixture(scope="module")
def address(start_server, echo):
    return start_server([echo, Echo("fr"), Echo("en", source="de")])


@pytest.fixture(scope="module")
def client(address):
    with httpx2.Client(base_url=address, trust_env=False, timeout=30) as client:
        yield client


def test_libretranslates_own_client_works(address):
    library = LibreTranslateAPI(address)
    assert library.translate("Äpfel & Öl", "de", "en") == "Äpfel & Öl [en]"
    assert library.translate("A dog runs.", "auto", "fr") == "A dog runs. [fr]"
    assert library.detect("Der Hund läuft über die Wiese.")[0]["language"] == "de"
    assert library.languages()[0] == {"code": "en", "name": "English", "targets": ["de", "fr"]}


def test_an_api_key_guards_translation_but_not_health(start_server):
    address = start_server([Echo()], api_key="sésame")
    assert LibreTranslateAPI(address, "sésame").translate("a", "en", "de") == "a [de]"
    for key in (None, "wrong"):
        for call in (LibreTranslateAPI(address, key).translate, LibreTranslateAPI(address, key).detect):
            with pytest.raises(HTTPError, match="403"):
                call("a")
    assert httpx2.get(f"{address}/health", trust_env=False).json() == {"status": "ok"}


def test_a_list_gets_lists_and_each_text_its_own_language(client):
    texts = ["The dog runs over the grass.", "Der Hund läuft über die Wiese."]
    answer = client.post("/translate", json={"q": texts, "source": "auto", "target": "de", "alternatives": 1}).json()
    assert answer["translatedText"] == [f"{texts[0]} [de]", texts[1]]
    assert [guess["language"] for guess in answer["detectedLanguage"]] == ["en", "de"]
    assert answer["alternatives"] == [[f"{texts[0]} 0"], []]


def test_a_plain_request_gets_only_its_translation(client):
    request = GOOD | {"format": "html", "source": "en-GB", "api_key": "", "alternatives": None}
    assert client.post("/translate", json=request).json() == {"translatedText": "A bat. [de html]"}
    assert client.post("/translate", data=GOOD | {"q": ["a", "b"]}).json()["translatedText"] == ["a [de]", "b [de]"]


def test_a_picture_comes_as_an_upload_or_base64(client):
    responses = [
        client.post("/translate", data=GOOD, files={"image": ("a.png", picture("red"))}),
        client.post("/translate", data=GOOD | {"image": encoded("red")}),
        client.post("/translate", json=GOOD | {"image": f"data:image/png;base64,{encoded('red')}"}),
    ]
    for answer in (response.json() for response in responses):
        assert (answer["translatedText"], answer["usedImage"]) == ("A bat. [de red]", True)
        assert answer["choices"][0]["chosen"] == "red"
    each = client.post("/translate", json=GOOD | {"q": ["a", "b"], "image": [None, encoded("blue")]})
    assert each.json()["translatedText"] == ["a [de]", "b [de blue]"]


def test_a_path_or_address_is_never_opened(client, address, tmp_path):
    (tmp_path / "red.png").write_bytes(picture("red"))
    for name in (str(tmp_path / "red.png"), (tmp_path / "red.png").as_uri(), f"{address}/health"):
        response = client.post("/translate", json=GOOD | {"image": name})
        assert response.status_code == 400 and "opens no paths" in response.json()["error"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"q": None}, "missing q"),
        ({"q": [1]}, "bad q"),
        ({"q": []}, "1 to 256"),
        ({"q": ["a"] * 257}, "1 to 256"),
        ({"q": "a" * 10_001}, "limit is 10,000"),
        ({"q": ["a" * 9_000] * 6}, "50,000"),
        ({"target": "ja"}, "en to ja is not supported"),
        ({"source": "auto", "q": "¿Dónde está la estación de tren?"}, "es to de is not supported"),
        ({"format": "pdf"}, "bad format"),
        ({"alternatives": -1}, "bad alternatives"),
        ({"image": "AAAA"}, "is not a JPEG"),
        ({"image": {"url": "a"}}, "upload"),
        ({"image": [None, None]}, "2 pictures"),
    ],
)
def test_bad_fields_get_400_and_the_cause(client, change, message):
    response = client.post("/translate", json=GOOD | change)
    assert response.status_code == 400 and message in response.json()["error"]


@pytest.mark.parametrize(
    "kind", ["application/json", "multipart/form-data; boundary=x", "multipart/form-data", "text/plain"]
)
def test_malformed_bodies_get_400(client, kind):
    lone_surrogate = rb'{"q": "\ud800", "source": "en", "target": "de"}'
    for body in (b"", b"{", b"[1]", b"q=\xff", b"--x\r\nbad", b"[" * 100_000, lone_surrogate):
        response = client.post("/translate", content=body, headers={"content-type": kind})
        assert response.status_code == 400 and response.json()["error"]


def test_a_request_past_the_byte_limits_is_refused_whether_or_not_it_states_its_length(client, monkeypatch):
    monkeypatch.setattr(intake, "MAX_REQUEST_BYTES", 1000)
    for body in (b"q=" + b"a" * 2000, iter([b"q=", b"a" * 2000])):
        assert "at most 1,000 bytes" in client.post("/translate", content=body).json()["error"]
    monkeypatch.setattr(intake, "MAX_BYTES_HELD", 100)
    assert client.post("/translate", json=GOOD | {"q": "a" * 200}).status_code == 429
    assert client.post("/translate", json=GOOD).status_code == 200


def test_concurrent_requests_get_their_own_answers(client):
    def ask(number):
        colour = ("red", "blue")[number % 2]
        response = client.post("/translate", json=GOOD | {"q": str(number), "image": encoded(colour)})
        return response.json()["translatedText"] == f"{number} [de {colour}]"

    with ThreadPoolExecutor(16) as pool:
        assert all(pool.map(ask, range(64)))


def hold(echo, monkeypatch):
    """Keeps the translator in its next batch until released. It refuses any batch with the text `bad`."""
    entered, release, original = threading.Event(), threading.Event(), echo.translate_batch

    def slow(texts, images, **options):
        entered.set()
        release.wait(30)
        if "bad" in texts:
            raise UserError("bad text")
        return original(texts, images, **options)

    monkeypatch.setattr(echo, "translate_batch", slow)
    return entered, release


def test_a_full_queue_answers_429_and_recovers(client, echo, monkeypatch):
    monkeypatch.setattr(batching, "MAX_WAITING_TEXTS", 2)
    entered, release = hold(echo, monkeypatch)
    with ThreadPoolExecutor() as pool:
        first = pool.submit(client.post, "/translate", json=GOOD | {"q": ["a", "b"]})
        entered.wait(30)
        refused = client.post("/translate", json=GOOD)
        release.set()
    assert (refused.status_code, refused.headers["retry-after"]) == (429, "1") and refused.json()["error"]
    assert first.result().status_code == client.post("/translate", json=GOOD).status_code == 200


def test_waiting_texts_are_batched_a_bad_one_fails_alone_and_an_abandoned_one_is_dropped(monkeypatch):
    echo, batcher = Echo(), Batcher()
    entered, release = hold(echo, monkeypatch)
    batcher.submit(Order(echo, "first"))
    entered.wait(30)
    answers = {text: batcher.submit(Order(echo, text)) for text in ("a", "b", "gone", "bad", "c")}
    answers["gone"].cancel()
    release.set()
    assert [answers[text].result(30).text for text in "abc"] == ["a [de]", "b [de]", "c [de]"]
    assert isinstance(answers["bad"].exception(), UserError)
    assert echo.batches == [["first"], ["a", "b"], ["c"]]
