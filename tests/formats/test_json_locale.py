import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sightword.errors import UserError
from sightword.formats import json_locale
from tests.formats.stores import AWKWARD, MARKS, NEWLINES, PHRASES, marked, opened, read_back, texts, written


@pytest.mark.parametrize(
    "expected",
    [
        '/* theme */ {"a": {"b" :"«Bat»", "n": 1.50, "x": [null, "«Cap»", 1E3, "", "12"],}, // end\r\n"a.b": "«Hat»"}',
        '{"$schema": "locale", "date": "%B %d, %Y", "link": "@:common.ok", "ok": "«100%s sure»"}',
        '{"hi": {"message": "«Hi $A$»", "description": "Greets", "placeholders": {"a": {"example": "Tom"}}}}',
        '{"hi": {"defaultMessage": "«Hi»", "description": "Greets"}}',
        '{"error": {"message": "«Failed»", "description": "«Try again»"}, "ok": "«Fine»"}',
        '{"hi": "«Hi»", "@hi": {"description": "Greets", "placeholders": {"n": {"type": "int"}}}}',
        '{"id": {"label": "«Number»"}}',
    ],
)
def test_texts_change_and_metadata_and_spelling_stay(expected):
    store = opened(json_locale, expected.replace("«", "").replace("»", ""))
    assert written(store, marked) == expected
    assert read_back(store, expected) == [marked(text) for text in texts(store)]


def test_the_files_language_changes():
    assert written(opened(json_locale, '{"@@locale": "en", "a": "A"}', "de-CH")) == '{"@@locale": "de_CH", "a": "A"}'
    store = opened(json_locale, '{"en": {"a": "A"}}')
    assert written(store) == '{"de": {"a": "A"}}'
    assert store.translations_in(b'{"de": {"new": "C", "a": "B"}}') == {"new": "C", "a": "B"}


def test_the_plural_forms_that_the_target_needs_are_added():
    source = '{\n  "bat_one": "A bat",\n  "bat_other": "Bats",\n  "type_other": "Else"\n}'
    store = opened(json_locale, source, "ro")
    output = written(store)
    assert output == source.replace('"bat_other"', '"bat_few": "Bats",\n  "bat_other"')
    assert read_back(store, output) == texts(store) == ["A bat", "Bats", "Bats", "Else"]
    assert written(opened(json_locale, source, "fr")) == source


def test_a_file_that_escapes_its_letters_and_slashes_goes_on_doing_so():
    store = opened(json_locale, r'{"a_html": "<b>Caf\u00e9<\/b>"}')
    assert store.segments[0].html
    assert written(store, lambda _: "<b>Öl</b>") == r'{"a_html": "<b>\u00d6l<\/b>"}'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{\n"a": "b"\n"c": "d"}', "in, line 3: this is not valid JSON"),
        ('{"a": "b', "in, line 1: .*Unterminated"),
        ("", "not valid JSON"),
        ("[" * 100_000, "nested more than"),
        ('{"en": {"a": "Bat"}, "fr": {"a": "Batte"}}', "holds texts in en, fr"),
        (b'{"a": "\xe9"}', "--encoding"),
    ],
    ids=range(6),
)
def test_bad_files_are_refused_with_the_place(text, message):
    with pytest.raises(UserError, match=message):
        opened(json_locale, text)


VALUES = st.recursive(
    PHRASES | st.integers() | st.none(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text('k.#2"é'), inner, max_size=3),
    max_leaves=8,
)


@given(VALUES, MARKS, NEWLINES, st.sampled_from([None, 2, "\t"]), st.booleans(), AWKWARD)
def test_any_file_comes_back_the_same_and_takes_any_translation(value, mark, newline, indent, in_ascii, translation):
    def replaced(value):
        if isinstance(value, dict):
            return {key: replaced(each) for key, each in value.items()}
        return (
            list(map(replaced, value)) if isinstance(value, list) else translation if isinstance(value, str) else value
        )

    text = mark + json.dumps(value, indent=indent, ensure_ascii=in_ascii).replace("\n", newline)
    store = opened(json_locale, text)
    assert written(store) == text
    output = written(store, lambda _: translation)
    assert json.loads(output.encode()) == replaced(value)
    assert read_back(store, output) == [translation] * len({segment.key for segment in store.segments})
