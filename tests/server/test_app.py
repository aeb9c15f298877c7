import base64
from concurrent.futures import ThreadPoolExecutor
from urllib.error import HTTPError

import httpx2
import pytest
from libretranslatepy import LibreTranslateAPI

from sightword.server import app, intake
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
    address = start_server([Echo()], "sésame")
    assert LibreTranslateAPI(address, "sésame").translate("a", "en", "de") == "a [de]"
    for key in (None, "wrong"):
        for call in (LibreTranslateAPI(address, key).translate, LibreTranslateAPI(address, key).detect):
            with pytest.raises(HTTPError, match="403"):
                call("a")
    assert httpx2.get(f"{address}/health", trust_env=False).json() == {"status": "ok"}


def test_a_list_gets_lists_and_is_judged_as_one_language(client):
    texts = ["The dog runs over the grass, and the children are following it.", "Kindergarten Rucksack"]
    answer = client.post("/translate", json={"q": texts, "source": "auto", "target": "de", "alternatives": 1}).json()
    assert answer["translatedText"] == [f"{text} [de]" for text in texts]
    assert [guess["language"] for guess in answer["detectedLanguage"]] == ["en", "en"]
    assert answer["alternatives"] == [[f"{text} 0"] for text in texts]
    assert answer["review"] == [[], []]


@pytest.mark.parametrize(
    ("text", "language", "label", "reason"),
    [
        ("Bermuda Cargo Pantalon", "en", " [de]", None),
        ("12345", "en", " [de]", None),
        ("¿Dónde está la estación de tren?", "en", " [de]", "looks like Spanish"),
        ("Le chien court dans la prairie avec les enfants.", "en", " [de]", "looks like French"),
        ('<p class="the-text-of-this">Der Hund läuft über die Wiese.</p>', "de", "", "German already"),
    ],
)
def test_auto_chooses_among_the_languages_on_offer_and_flags_any_other(client, text, language, label, reason):
    answer = client.post("/translate", json={"q": text, "source": "auto", "target": "de"}).json()
    assert (answer["detectedLanguage"]["language"], answer["translatedText"]) == (language, text + label)
    assert [reason in each for each in answer["review"]] == [True] * bool(reason)


def test_a_regional_target_gets_its_own_translator_or_else_a_variant(start_server):
    library = LibreTranslateAPI(start_server([Echo("de"), Echo("de-CH")]))
    assert [library.translate("a", "en_US", code) for code in ("DE_ch", "de-AT")] == ["a [de-CH]", "a [de-AT]"]
    assert library.languages()[2] == {"code": "de-CH", "name": "German (Switzerland)", "targets": []}


def test_a_plain_request_gets_its_translation_and_review(client):
    request = GOOD | {"format": "html", "source": "en-GB", "api_key": "", "alternatives": None}
    assert client.post("/translate", json=request).json() == {"translatedText": "A bat. [de html]", "review": []}
    assert client.post("/translate", json=GOOD | {"q": "A bat??"}).json()["review"] == ["It has 2 question marks."]
    assert client.post("/translate", data=GOOD | {"q": ["a", "b"]}).json()["translatedText"] == ["a [de]", "b [de]"]


def test_a_glossary_and_a_formality_hold_for_their_own_request_alone(client):
    responses = [
        client.post("/translate", json=GOOD | {"glossary": {"bat": "Keule"}}),
        client.post("/translate", data=GOOD | {"glossary": '{"bat": "Stock"}', "formality": "informal"}),
        client.post("/translate", json=GOOD),
    ]
    texts = [response.json()["translatedText"] for response in responses]
    assert texts == ["A Keule. [de]", "A Stock. [de informal]", "A bat. [de]"]


def test_the_settings_have_what_libretranslates_clients_read(start_server):
    address = start_server([Echo("de"), Echo("ro", route="never")])
    settings = httpx2.get(f"{address}/frontend/settings", trust_env=False).json()
    assert {".csv", ".po", ".xlsx"} < set(settings.pop("supportedFilesFormat"))
    assert settings == {
        "charLimit": 10_000,
        "frontendTimeout": 500,
        "apiKeys": False,
        "keyRequired": False,
        "suggestions": False,
        "filesTranslation": True,
        "language": {"source": {"code": "en", "name": "English"}, "target": {"code": "de", "name": "German"}},
        "textOnlyPairs": [{"source": "en", "target": "ro"}],
    }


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
        ({"source": "auto", "target": "ja"}, "en to ja is not supported"),
        ({"target": "German"}, "not a language code"),
        ({"formality": "rude"}, "bad formality"),
        ({"glossary": "/terms.csv"}, "bad glossary"),
        ({"glossary": '"terms.csv"'}, "bad glossary"),
        ({"glossary": "[" * 100_000}, "bad glossary"),
        ({"glossary": {"bat": " "}}, "bad glossary"),
        ({"glossary": {str(number): "a" for number in range(1001)}}, "at most 1000"),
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
    monkeypatch.setattr(app, "MAX_REQUEST_BYTES", 1000)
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
