import json
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from sightword.jobs.settings import Settings, read_glossaries


def test_lines_match_one_for_one_and_keep_their_own_pictures(translate):
    Path("list").write_text("red.png\nred.png\nred.png\nblue.png\n\n")
    run = translate("in.txt", "\ufeffA dog.\r\n\r\n   \r\nA\u2028cat.\r\nNone.", "--images", "list")
    assert run.out == "A dog. [de red]\n\n\nA\u2028cat. [de blue]\nNone. [de]\n"


@pytest.mark.parametrize("names", [1, 3])
def test_a_list_of_another_length_is_refused_before_any_work(translate, names):
    Path("list").write_text("red.png\n" * names)
    run = translate("in.txt", "a\nb\n", "--images", "list")
    assert (run.code, run.out) == (2, "")
    assert f"in.txt has 2 lines and list has {names}" in run.err


def test_a_table_keeps_its_columns_separator_line_ends_and_mark(translate):
    content = '\ufeffSpring;;\r\nSKU;Text;Image\r\n007;"a;b";red.png\r\n;;\r\n=A1;=SUM(A1);\r\n9;;gone.png\r\n'
    assert translate("in.csv", content, "--output", "out.csv").code == 0
    assert Path("out.csv").read_bytes().decode() == (
        "\ufeffSKU;Text;Image;translation\r\n"
        '007;"a;b";red.png;"a;b [de red]"\r\n'
        "=A1;=SUM(A1);;'=SUM(A1) [de]\r\n"
        "9;;gone.png;\r\n"
    )


def test_lines_written_to_a_spreadsheet_hold_no_formula(translate):
    translate("in.txt", "=1+1\na,=2\n", "--output", "out.csv")
    assert Path("out.csv").read_text() == '\'=1+1 [de]\n"a,=2 [de]"\n'


def test_json_lines_come_back_byte_for_byte_with_one_key_more(translate):
    content = '\ufeff{"text":"=a","n":[19.90,1E400,12345678901234567890.0],"s":"\\u00e9"@ }\r\n\r\n{"text": 1.50@}\n\n'
    expected = content.replace("@", ', "translation": "=a [de]"', 1).replace("@", ', "translation": "1.50 [de]"')
    assert translate("in.jsonl", content.replace("@", ""), "--output", "out.jsonl").code == 0
    assert Path("out.jsonl").read_bytes() == expected.encode()


def test_excels_unicode_text_is_a_table_and_comes_back_as_marked_utf8(translate):
    run = translate("in.txt", "text\timage\r\nCafé\tred.png\r\n".encode("utf-16"), "--encoding", "utf-16")
    assert run.out == "\ufefftext\timage\ttranslation\r\nCafé\tred.png\tCafé [de red]\r\n"


def test_a_shops_export_gets_a_column_for_each_text_and_language(translate):
    options = ["--to", "fr", "--text-column", "Title", "--text-column", "Body", "--image-column", "image src"]
    assert translate("shop.csv", "Title,Body,Image Src\nBat,<p>Wood</p>,red.png\n", *options).out.splitlines() == [
        "Title,Body,Image Src,Title_de,Title_fr,Body_de,Body_fr",
        "Bat,<p>Wood</p>,red.png,Bat [de red],Bat [fr red],<p>Wood</p> [de html red],<p>Wood</p> [fr html red]",
    ]


def test_json_names_the_language_when_there_are_several(translate):
    results = map(json.loads, translate("in.txt", "a\n", "--to", "fr", "--json").out.splitlines())
    assert [(r["target"], r["translation"], r["used_image"]) for r in results] == [
        ("de", "a [de]", False),
        ("fr", "a [fr]", False),
    ]


def test_every_missing_picture_is_listed_before_any_work(translate, echoes):
    run = translate("in.csv", "text,image\na,red.png\nb,gone.png\nc,c.jpg\n")
    assert (run.code, run.out, echoes["de"].batches) == (2, "", [])
    assert "row 3: The picture gone.png" in run.err
    assert "row 4: The picture c.jpg" in run.err


def test_a_table_with_no_image_column_is_translated_with_a_remark(translate):
    run = translate("in.csv", "text,photo\na,red.png\n")
    assert run.out.endswith("a [de]\n") and run.err.count("no pictures are used") == 1


def test_pictures_are_not_looked_for_when_none_would_be_consulted(translate):
    assert translate("in.csv", "text,image\na,gone.png\n", "--route", "never").out.endswith("a [de]\n")


@pytest.mark.parametrize(
    ("name", "content", "options", "mark"),
    [
        ("in.csv", "text,image\na,gone.png\n", [], "a [de],The picture gone.png"),
        ("in.txt", "a\n", ["--images", "list"], "a [de]\t[picture_error: The picture gone.png"),
        ("in.txt", "a\n", ["--images", "list", "--json"], '"picture_error": "The picture gone.png'),
        ("in.html", "<img alt=a src=gone.png>", ["--json"], '"review": ["The picture gone.png'),
    ],
)
def test_going_on_without_a_picture_is_marked(translate, name, content, options, mark):
    Path("list").write_text("gone.png\n")
    assert mark in translate(name, content, "--skip-broken", *options).out


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("in.csv", "text,Translation\na,mine\n", [], "already has a column 'translation'"),
        ("in.csv", "text,photo\na,red.png\n", ["--image-dir", "."], "--image-column"),
        ("in.txt", "a\n", ["--to", "fr"], "need a table"),
        ("in.txt", "a\n" + "b" * 10_001, [], "line 2: The text has 10,001 characters"),
        ("in.xls", "PK", [], "CSV UTF-8"),
        ("in.csv", "text\na\n", ["--output", "out.xlsx"], "the same extension"),
        ("in.srt", "", ["--output", "out.vtt"], "the same extension"),
        ("in.po", "", ["--to", "fr"], "once for each"),
        ("in.csv", "Handle,Title\n", ["--to", "fr"], "once for each"),
        ("in.txt", "a\n", ["--image", "red.png"], "--images LIST"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_mistakes_get_a_message_and_no_output(translate, name, content, options, message):
    run = translate(name, content, *options)
    assert (run.code, run.out) == (2, "")
    assert message in run.err


def test_one_glossary_serves_several_languages_only_if_it_just_protects_names(translate):
    Path("names.csv").write_text("source,target\nGreen Fox,Green Fox\n")
    Path("terms.csv").write_text("source,target\njacket,Jacke\n")
    assert translate("in.csv", "text\na\n", "--to", "fr", "--glossary", "names.csv").code == 0
    assert "one --glossary for each" in translate("in.csv", "text\na\n", "--to", "fr", "--glossary", "terms.csv").err


def test_a_glossary_serves_only_its_own_source_language(folder, monkeypatch):
    Path("en.csv").write_text("source,target\npain,Schmerz\n")
    Path("fr.csv").write_text("source,target\npain,Brot\n")
    glossaries = read_glossaries([Path("en.csv"), Path("fr.csv")], [("en", "de"), ("fr", "de")], "utf-8")
    module = SimpleNamespace(Translator=lambda *_, glossary, **__: glossary)
    monkeypatch.setitem(sys.modules, "sightword.pipeline.translator", module)
    loaded = [Settings(source, glossaries=glossaries).load("de") for source in ("en", "fr", "ro")]
    assert loaded == [{"pain": "Schmerz"}, {"pain": "Brot"}, None]


def test_a_long_description_of_a_shop_is_translated_in_parts(translate):
    run = translate("in.csv", "Handle,Title,Body (HTML)\na,," + "<p>A long sentence.</p> " * 500)
    assert (run.out.count("<p>A long sentence.</p>"), run.out.count("[de html]")) == (500, 2)
