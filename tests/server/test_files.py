import base64
import json
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sightword.results import Candidate, Choice, Translation
from sightword.server import downloads, files
from sightword.server.uploads import PictureNames, Upload
from tests.echo import Echo
from tests.tiny import picture

PAIR = {"source": "en", "target": "de"}
SHOP = (
    b"Handle,Title,Body (HTML),Variant Price,Image Src\r\n"
    b"a,Bat,<p>Is it big??</p>,9.90,https://cdn.example/files/r%C3%B6d.png?v=1\r\n"
    b"b,Cap???,,1.50,https://cdn.example/files/cap.png\r\n"
)


@pytest.fixture(scope="module")
def client(start_server):
    with httpx2.Client(base_url=start_server([Echo("de"), Echo("de", "fr")]), trust_env=False, timeout=60) as client:
        yield client


def send(client, name, content, pictures=(), path="/translate_file", **fields):
    return client.post(path, data=PAIR | fields, files=[("file", (name, content)), *(("image", p) for p in pictures)])


def translated(client, *arguments, **fields):
    return client.get(send(client, *arguments, **fields).json()["translatedFileUrl"]).text


def test_a_shop_export_comes_back_whole_with_its_doubtful_rows_worst_first(client):
    answer = send(client, "C:\\shop\\Größe.csv", SHOP, [("RÖD.png", picture("red"))]).json()
    download = client.get(answer["translatedFileUrl"])
    expected = SHOP.replace(b"Bat", b"Bat [de red]").replace(b"</p>", b"</p> [de html red]")
    assert download.content == expected.replace(b"Cap???", b"Cap??? [de]")
    assert download.headers["content-disposition"] == "attachment; filename*=UTF-8''Gr%C3%B6%C3%9Fe.de.csv"
    assert download.headers["content-type"] == "application/octet-stream"
    (row,) = answer["review"]
    assert (row["text"], row["translatedText"]) == ("Cap???", "Cap??? [de]") and row["place"].endswith("3, Title")
    assert row["review"] == [
        "It has 3 question marks.",
        "Its picture, cap.png, matches none or several of those given.",
    ]
    ranked = send(client, "a.txt", b"one??\ntwo\nthree????\n").json()["review"]
    assert [row["text"] for row in ranked] == ["three????", "one??"]


def test_a_files_pictures_are_only_those_uploaded_or_embedded(client, tmp_path):
    (tmp_path / "red.png").write_bytes(picture("red"))
    embedded = f"data:image/png;base64,{base64.b64encode(picture('green')).decode()}"
    cells = [tmp_path / "red.png", f"{client.base_url}/page/bat-animal.png", "broken.png", embedded, "logo.svg"]
    table = "text\timage\n" + "".join(f"{number}\t{cell}\n" for number, cell in enumerate(cells))
    for pictures, flagged in (([], []), ([("broken.png", b"junk")], ["0", "1", "2"])):
        answer = send(client, "a.tsv", table.encode(), pictures).json()
        lines = client.get(answer["translatedFileUrl"]).text.splitlines()[1:]
        assert [line.split("\t")[2] for line in lines] == ["0 [de]", "1 [de]", "2 [de]", "3 [de green]", "4 [de]"]
        assert [row["text"] for row in answer["review"]] == flagged


def test_a_file_takes_columns_an_encoding_and_a_glossary_and_is_detected_as_a_whole(client):
    fields = {"text_column": "name", "encoding": "cp1252", "glossary": '{"bat": "Keule"}'}
    assert "Café Keule [de]" in translated(client, "a.csv", "id,name\n1,Café bat\n".encode("cp1252"), **fields)
    french = "Le chien court dans la prairie avec les enfants.\nT-shirt\nNous livrons en deux jours.\n"
    answer = send(client, "a.txt", french.encode(), source="auto").json()
    assert (answer["detectedLanguage"]["language"], answer["review"]) == ("fr", [])


@pytest.mark.parametrize(
    ("name", "content", "fields", "message"),
    [
        ("a.docx", b"PK", {}, "cannot write back whole"),
        ("a.xlsx", b"not a workbook", {}, "a.xlsx"),
        ("a.csv", b"id,name\n1,a\n", {}, "'text'"),
        ("a.txt", b"caf\xe9", {}, "encoding"),
        ("a.txt", b"a\n" + b"b" * 10_001, {}, "line 2: The text has 10,001 characters"),
        ("a.txt", b"a\n" * 11, {}, "limit of 10 texts"),
        ("a.txt", b" " * 20_001, {}, "over 20,000 bytes"),
        ("a.txt", b"a", {"target": "ja"}, "en to ja is not supported"),
        ("a.txt", b"a", {"image": "a.png"}, "must be an uploaded file"),
        ("a.txt", b"a", {"fields": "[]"}, "must be a JSON object"),
    ],
    ids=range(10),
)
def test_a_bad_file_gets_400_and_the_cause(client, monkeypatch, name, content, fields, message):
    monkeypatch.setattr(files, "MAX_SEGMENTS", 10)
    monkeypatch.setattr(files, "MAX_FILE_BYTES", 20_000)
    for path in ("/translate_file", "/review/open"):
        response = send(client, name, content, path=path, **fields)
        assert response.status_code == 400 and message in response.json()["error"]


def test_a_download_needs_its_own_address_and_the_other_calls_the_key(start_server):
    with httpx2.Client(base_url=start_server([Echo()], "key"), trust_env=False) as client:
        for path in ("/translate_file", *(f"/review/{call}" for call in ("open", "translate", "file", "memory"))):
            assert send(client, "a.txt", b"a", path=path).status_code == 403
        addresses = [send(client, "a.txt", text, api_key="key").json()["translatedFileUrl"] for text in (b"a", b"b")]
        assert [client.get(address).text.strip() for address in addresses] == ["a [de]", "b [de]"]
        assert client.get(addresses[0].replace("/a.de.txt", "x/a.de.txt")).status_code == 404


def test_old_downloads_make_room_for_new_ones(monkeypatch):
    monkeypatch.setattr(downloads, "MAX_BYTES_KEPT", 50_000)
    kept = downloads.Downloads()
    first, *_, last = [kept.keep(Upload("a", b"a" * 20_000)).partition("/")[0] for _ in range(3)]
    assert kept.fetch(last).name == "a"
    with pytest.raises(Exception, match="no such file"):
        kept.fetch(first)


def test_only_so_many_files_are_translated_at_once(start_server, monkeypatch):
    echo, entered, release = Echo(), threading.Event(), threading.Event()
    monkeypatch.setattr(files, "MAX_FILES_AT_ONCE", 1)
    monkeypatch.setattr(echo, "check", lambda *_: (entered.set(), release.wait(60)))
    with httpx2.Client(base_url=start_server([echo]), trust_env=False) as client, ThreadPoolExecutor() as pool:
        first = pool.submit(send, client, "a.csv", b"text,image\na,a.png\n", [("a.png", picture("red"))])
        entered.wait(60)
        assert send(client, "a.txt", b"a").status_code == 429
        release.set()
        assert first.result().status_code == send(client, "a.txt", b"a").status_code == 200


def test_the_page_is_told_why_its_pictures_are_unused_and_when_its_rows_do_not_fit(client):
    def call(path, content, **fields):
        return send(client, "a.csv", content, path=f"/review/{path}", fields=json.dumps(fields)).json()

    opened = call("open", SHOP, pictures=["other.png"])
    assert "None of the pictures" in opened["remarks"][0] and not any(row["picture"] for row in opened["segments"])
    assert "names no pictures" in call("open", b"text\na\n", pictures=["a.png"])["remarks"][0]
    assert "nothing left to translate" in call("open", b"text\n")["error"]
    assert "3 texts, and 1 translations" in call("file", SHOP, translations=[{"text": "a"}])["error"]


def test_a_gender_is_offered_as_a_term_without_its_article(start_server, monkeypatch):
    echo, candidates = Echo(), (Candidate("a woman", "die Ärztin", 0.9), Candidate("a size", "S/M", 0.1))
    result = Translation("Ärztin", True, [Choice("doctor", "Ärztin", candidates, True)])
    monkeypatch.setattr(echo, "translate", lambda *_, **__: result)
    request = PAIR | {"segments": [{"text": "doctor"}]}
    (row,) = httpx2.post(f"{start_server([echo])}/review/translate", json=request, trust_env=False).json()
    assert [candidate["term"] for candidate in row["choices"][0]["candidates"]] == ["Ärztin", "S/M"]


@pytest.mark.parametrize(
    ("reference", "position"),
    [
        ("https://cdn.example/files/Cafe%CC%81%20bat.png?v=1#top", 0),
        ("C:\\photos\\café bat.PNG", 0),
        ("blue/1.jpg", 2),
        ("https://cdn.example/2024/red/1.jpg", 1),
        ("1.jpg", None),
        ("no #1 at 100%25.jpg", 3),
        ("bat.png", None),
    ],
)
def test_pictures_are_matched_by_name_and_told_apart_by_folder(reference, position):
    names = PictureNames(["Café bat.png", "/shop/red/1.jpg", "/shop/blue/1.jpg", "no #1 at 100%25.jpg"])
    assert names.find(reference) == position


@given(st.text("aÄ .%#?/\\2", min_size=1))
def test_a_picture_is_found_by_its_own_name(name):
    assert PictureNames(["other.png", name]).find(name) == 1
