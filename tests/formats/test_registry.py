import pytest

from sightword.errors import UserError
from sightword.formats.registry import open_store, recognise_content
from sightword.formats.store import Options, Translated


@pytest.mark.parametrize(
    ("name", "content", "kind"),
    [
        ("test.lc.norm.tok.cs", "a dog\n", "lines"),
        ("notes", "{name} is here\n[1] A note\n", "lines"),
        ("in.txt", "", "lines"),
        ("in.txt", "text\timage\n", "table"),
        ("in.CSV", "Handle,Title,text\n", "table"),
        ("in.json", '{"text": "a"}\n{"text": "b"}\n', "table"),
        ("in.json", '{"text": "a"}\n', "json_locale"),
        ("in.csv", "Spring\nhandle;title\n", "shopify"),
        ("standard input", "\ufeffTitle,URL handle\r\n", "shopify"),
        ("in.csv", 'ID,Type,SKU,Name,"Short description"\n', "woocommerce"),
        ("in.csv", "Type,Field,Locale,Default content,Translated content\n", "shopify_translations"),
        ("page", "<!DOCTYPE html>\n", "html_page"),
        ("de.pot", "", "gettext"),
    ],
)
def test_a_file_is_known_by_its_name_and_content(name, content, kind):
    assert recognise_content(content.encode(), Options(name, "en", "de")).name == kind


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("strings.xml", "<resources/>", r"strings.xml is a resource file .*\(.xml\)"),
        ("a.DOCX", "PK", "office document"),
        ("a.properties", "a=b", "resource file"),
        ("a.xls", "", "XLSX"),
        ("a.txt", '# A comment\n\nmsgid ""\n', "looks like a PO file"),
        ("a", "1\r\n00:00:01,000 --> 00:00:02,000\r\n", "looks like SRT"),
        ("a.txt", '{\n  "a": "b"\n}', "looks like JSON"),
    ],
)
def test_a_kind_that_cannot_be_kept_whole_is_refused_by_name(name, content, message):
    with pytest.raises(UserError, match=message):
        open_store(content.encode(), Options(name, "en", "de"))


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("in.txt", "a\n\na\n", "=0\n\n=1\n"),
        ("in.csv", "text,n\na,1\n,2\na,1\n", "text,n,translation\na,1,'=0\n,2,\na,1,'=1\n"),
        (
            "in.jsonl",
            '{"text":"a"}\n{"text":"a"}',
            '{"text":"a", "translation": "=0"}\n{"text":"a", "translation": "=1"}',
        ),
    ],
)
def test_a_streamed_format_is_also_a_store(name, content, expected):
    store = open_store(content.encode(), Options(name, "en", "de"))
    assert store.render([Translated("=0"), Translated("=1")]) == expected.encode()
    first, second = (segment.key for segment in store.segments)
    assert store.translations_in(expected.encode()) == {first: "=0", second: "=1"}
