import pytest
from hypothesis import given
from hypothesis import strategies as st

from sightword.text.choices import ICU_CHOICE
from tests.text.pretend import copy, forget, inputs, through


@pytest.mark.parametrize(
    ("text", "target", "model", "expected"),
    [
        (
            "{n, plural, one {# guest is} other {# guests are}} arriving.",
            "de",
            {"1 guest is arriving.": "1 Gast kommt an.", "27 guests are arriving.": "27 Gäste kommen an."},
            "{n, plural, one {# Gast kommt} other {# Gäste kommen}} an.",
        ),
        (
            "{who} has {n, plural, =0 {no knife} other {# knives}} here. Look.",
            "de",
            {"⟦A⟧ has no knife here.": "⟦A⟧ hat kein Messer hier.", "Look.": "Schau."}
            | {"⟦A⟧ has 27 knives here.": "⟦A⟧ hat 27 Messer hier."},
            "{who} hat {n, plural, =0 {kein} other {#}} Messer hier. Schau.",
        ),
        (
            "Buy {n, plural, one {# knife} other {# knives}} now",
            "de",
            {"Buy 1 knife now": "Jetzt 1 Messer kaufen", "Buy 27 knives now": "Jetzt 27 Messer kaufen"},
            "Jetzt {n, plural, one {# Messer} other {# Messer}} kaufen",
        ),
        (
            "{n} cat{n, plural, one {} other {s}} left",
            "de",
            {"1 cat left": "1 Katze übrig", "27 cats left": "27 Katzen übrig"},
            "{n} {n, plural, one {Katze} other {Katzen}} übrig",
        ),
        (
            "It is your {n, selectordinal, one {#st} other {#th}} day.",
            "fr",
            {"It is your 27th day.": "C'est votre 27ème jour."},
            "C'est votre {n, selectordinal, one {#er} other {#e}} jour.",
        ),
        (
            "{g, select, female {She} other {He}} left {place}.",
            "fr",
            {"She left ⟦A⟧.": "Elle est partie d'⟦A⟧.", "He left ⟦A⟧.": "Il est parti d'⟦A⟧."},
            "{g, select, female {Elle est partie} other {Il est parti}} d’{place}.",
        ),
        (
            "{n, plural, one {# cat} other {# cats}}",
            "cs",
            {"1 cat": "1 kočka", "2 cats": "2 kočky", "27 cats": "27 koček"},
            "{n, plural, one {# kočka} few {# kočky} other {# koček}}",
        ),
        (
            "{a, plural, one {# cat} other {# cats}} in {b, plural, other {# boxes}}",
            "de",
            {"1 cat in 27 boxes": "In 27 Kisten 1 Katze", "27 cats in 33 boxes": "In 33 Kisten 27 Katzen"},
            "{a, plural, one {In {b, plural, other {# Kisten {a, number} Katze}}} "
            "other {In {b, plural, other {# Kisten {a, number} Katzen}}}}",
        ),
    ],
)
def test_each_branch_is_translated_in_its_sentence(text, target, model, expected):
    assert through(model, text, target=target) == expected


def test_too_many_variants_leave_the_branches_to_stand_alone():
    text = " and ".join(f"{{n{n}, plural, one {{# cat}} other {{# cats}}}}" for n in range(6))
    assert inputs(text) == ["1 cat", "27 cats"] * 6 + [" and ".join("_" * 6)]
    assert through(copy, text) == text


words = st.lists(st.sampled_from(["red", "cats", "sleep.", "{who}", "<b>big</b>"]), max_size=3).map(" ".join)
messages = st.recursive(
    words,
    lambda inner: (
        st.builds("{} {{n, plural, one {{# {}}} other {{# {}}}}} {}".format, words, inner, inner, inner)
        | st.builds("{} <i>{{g, select, a {{{}}} other {{{}}}}}</i> {}".format, words, inner, inner, words)
    ),
    max_leaves=5,
)


@given(messages, st.sampled_from([copy, forget, lambda text: " ".join(reversed(text.split()))]))
def test_the_message_stays_valid_whatever_the_model_writes(text, model):
    def assert_valid(message):
        for choice in ICU_CHOICE.finditer(message):
            assert choice.captures("key") in (["one", "other"], ["a", "other"])
            for branch in choice.captures("branch"):
                assert_valid(branch[1:-1].replace("#", ""))
        rest = ICU_CHOICE.sub("", message).replace("{who}", "").replace("{n, number}", "")
        assert not set(rest) & set("{}#")
        assert all(rest.count(f"<{tag}>") == rest.count(f"</{tag}>") for tag in "bi")

    result = through(model, text)
    assert_valid(result)
    assert all((part in result) == (part in text) for part in ("{who}", "plural", "select"))
