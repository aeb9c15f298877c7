import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from sightword.errors import UserError
from sightword.formats import yaml_locale
from tests.formats.stores import AWKWARD, MARKS, NEWLINES, PHRASES, marked, opened, read_back, texts, written

RAILS = """# Shop
---
en:
  base: &base
    bat: &word   Xbat  # stays
    'no': 'Xit''s not'
  shop:
    <<: *base
    again: *word
    sizes: [Xsmall, "Xlarge", 010, yes, ~, 2027-01-04]
    when: "%b %d"
    symbol: :year
    run: !!python/object/apply:os.getcwd [here]
    blob: !!binary YmF0
    body: |+  # kept
      Xone
        two

    folded: >-
      Xthree

      four
"""


def test_strings_and_the_language_key_change_and_nothing_else():
    store = opened(yaml_locale, RAILS)
    assert [segment.key for segment in store.segments][:3] == ["base.bat", "base.no", "shop.sizes.0"]
    output = written(store, lambda text: text.replace("X", "Y"))
    assert output == RAILS.replace("X", "Y").replace("en:\n", "de:\n")
    assert read_back(store, output) == [text.replace("X", "Y") for text in texts(store)]
    assert all(text.startswith("X") for text in texts(store))


def test_what_would_read_as_another_type_is_quoted():
    store = opened(yaml_locale, "en:\n  a: Nope\n  b: Nothing\n", "no")
    assert yaml.safe_load(written(store, {"Nope": "No", "Nothing": "Null"})) == {"no": {"a": "No", "b": "Null"}}


def test_reasons_become_comments():
    assert written(opened(yaml_locale, "a: Bat\nb: [Cap]\n"), marked, ["Why."]) == (
        'a: "«Bat»" # Review: Why.\nb: ["«Cap»"]\n'
    )


@pytest.mark.parametrize("forms", ["\n  one: A bat\n  other: Bats", " {one: A bat, other: Bats}"])
def test_the_plural_forms_that_the_target_needs_are_added(forms):
    output = written(opened(yaml_locale, f"bats:{forms}", "ro"))
    assert yaml.safe_load(output) == {"bats": {"one": "A bat", "few": "Bats", "other": "Bats"}}


BOMB = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(30))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (BOMB, "in, line 7: .* aliases"),
        ("a: &a [*a]", "no finished anchor"),
        ("a: b\n c: d", "in, line 2: this is not valid YAML"),
        ("a: b\nc: \x01", "in, line 2: this is not valid YAML"),
        ('a: "\\UFFFFFFFF"', "not valid YAML"),
        ("- " * 50_000, "nested more than"),
        ("de:\n  a: Schläger", "holds texts in de"),
    ],
    ids=range(7),
)
def test_bad_files_are_refused_with_the_place(text, message):
    with pytest.raises(UserError, match=message):
        opened(yaml_locale, text)


@given(
    st.lists(PHRASES | st.just("Two\nlines\n\n  here"), min_size=1, max_size=3),
    st.sampled_from([None, "'", '"', "|", ">"]),
    st.booleans(),
    MARKS,
    NEWLINES,
    AWKWARD,
)
def test_any_style_comes_back_the_same_and_takes_any_translation(phrases, style, in_flow, mark, newline, translation):
    def data(texts):
        return {"list": texts, "map": {"key": texts[0], "size": 1.5}}

    text = mark + yaml.safe_dump(data(phrases), default_style=style, default_flow_style=in_flow, line_break=newline)
    store = opened(yaml_locale, text)
    assert written(store) == text
    output = written(store, lambda _: translation, ["A: #reason"])
    assert yaml.safe_load(output) == data([translation] * len(phrases))
    assert read_back(store, output) == [translation] * (len(phrases) + 1)
