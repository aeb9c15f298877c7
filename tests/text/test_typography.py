"""Quotation marks, ends, spaces and scripts."""

import pytest

from sightword.languages.codes import parse_language
from sightword.languages.punctuation import punctuation_of
from sightword.text.ends import with_same_ends
from sightword.text.typography import typeset
from tests.text.pretend import copy, inputs, through


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        ("de", "Say „press ‚Go‘ now“ twice"),
        ("de_ch", "Say «press ‹Go› now» twice"),
        ("fr", "Say « press “Go” now » twice"),
        ("pt-BR", "Say “press ‘Go’ now” twice"),
        ("zh-TW", "Say 「press 『Go』 now」 twice"),
        ("qaa", "Say \"press 'Go' now\" twice"),
    ],
)
def test_quotation_marks_are_the_target_s(target, expected):
    assert through(copy, "Say \"press 'Go' now\" twice", target=target) == expected


@pytest.mark.parametrize(
    ("text", "read", "expected"),
    [
        ('"Run!" he said.', ['"Run!" he said.'], "„Run!“ he said."),
        (
            "She said: “It is late. Go home.”",
            ["She said:", "It is late.", "Go home."],
            "She said: „It is late. Go home.“",
        ),
        ("[Used] Oak bench", ["Used", "Oak bench"], "[Used] Oak bench"),
        ("'Good. Warm,' she said.", ["Good.", "Warm", "she said."], "„Good. Warm“, she said."),
        *((text, [text], text) for text in ('a 10" x 12" tray', "the boys' rock 'n' roll", 'set a="b" here')),
    ],
)
def test_marks_around_whole_sentences_are_set_aside(text, read, expected):
    assert inputs(text) == read
    assert through(copy, text) == expected


@pytest.mark.parametrize(
    ("text", "written", "expected"),
    [
        ('He said "wait"', 'Il a dit « attends"', "Il a dit « attends »"),
        ('He said "wait".', "Il a dit « attends.", "Il a dit « attends »."),
        ('It is called "odd" here', "On parle d'« étrange » ici", "On parle d'« étrange » ici"),
        ("Good price", "« Bon prix »", "Bon prix"),
        ("Name (optional)", "Nom (facultatif", "Nom (facultatif)"),
        ("A → B → Help", "A > B > Aide", "A → B → Aide"),
    ],
)
def test_marks_that_the_model_mixes_or_loses(text, written, expected):
    assert through(lambda _: written, text, target="fr") == expected


@pytest.mark.parametrize(
    ("source", "translation", "language", "expected"),
    [
        ("Red shoes", "rote Schuhe.", "de", "Rote Schuhe"),
        ("a red shoe", "Ein roter Schuh.", "de", "ein roter Schuh"),
        ("shoes", "Schuhe", "de", "Schuhe"),
        ("Shoes", "1.2.3. Schuhe", "de", "Schuhe"),
        ("Wait.", "Warte!", "de", "Warte."),
        ("Save...", "Speichern.", "de", "Speichern..."),
        ("Save…", "Speichern...", "de", "Speichern…"),
        ("Price with tax", "Preis inkl. MwSt.", "de", "Preis inkl. MwSt."),
        ("Box, 30 pcs.", "Karton, 30 Stück", "de", "Karton, 30 Stück"),
        ('It says "Stop".', "Da steht „Halt.“", "de", "Da steht „Halt.“"),
        ("Hat (new!)", "Hut (neu).", "de", "Hut (neu)"),
        ("Delete it?", "Le supprimer.", "fr", "Le supprimer ?"),
        ("Delete it?", "Le supprimer", "fr-CA", "Le supprimer?"),
        ("Filter by:", "Filtrer par", "fr", "Filtrer par :"),
        ("It rains.", "下雨了", "zh", "下雨了。"),
        ("It rains.", "बारिश हो रही है", "hi", "बारिश हो रही है।"),
        ("It rains.", "Անձրև է։", "hy", "Անձրև է։"),
        ("It rains.", "ฝนตก", "th", "ฝนตก"),
        ("Why?", "لماذا", "ar", "لماذا؟"),
        ("Why?", "Γιατί;", "el", "Γιατί;"),
        ("Good", "iyi", "tr", "İyi"),
    ],
)
def test_a_translation_begins_and_ends_as_its_source(source, translation, language, expected):
    assert with_same_ends(translation, source, language) == expected


def test_an_ellipsis_comes_back_although_the_model_cannot_spell_it():
    assert through({"Saving...": "Wird gespeichert..."}, "Saving…") == "Wird gespeichert…"


def test_regions_have_their_own_letters_and_spaces():
    assert (
        through(lambda _: "Große Straße für ⟦A⟧", "Big road for {weiß}", target="de-CH") == "Grosse Strasse für {weiß}"
    )
    assert through(lambda _: "Note : prêt ?", "Note: ready?", target="fr-CA") == "Note : prêt?"


def test_turkish_capitals_keep_their_dots():
    assert through(lambda _: "iyi ışık", "GOOD LIGHT", target="tr") == "İYİ IŞIK"
    assert inputs("İYİ IŞIKLAR", source="tr", target="en") == ["İyi ışıklar"]


def test_sentences_are_joined_as_the_target_s_script_joins_them():
    chinese = {"It rains, sadly.": "可惜,下雨了.", "We stay.": "我们留下。"}
    assert through(chinese, "It rains, sadly. We stay.", target="zh-Hans") == "可惜，下雨了。我们留下。"
    english = {"可惜, 下雨了.": "It rains, sadly.", "我们留下.": "We stay"}
    assert through(english, "可惜，下雨了。我们留下。", source="zh", target="en") == "It rains, sadly. We stay."


@pytest.mark.parametrize(
    ("text", "written", "expected"),
    [
        ("Read part\xa03 now", "Jetzt Teil 3 lesen", "Jetzt Teil\xa03 lesen"),
        ("Add 2.5\u202fkg of it", "Davon 2,5 kg zugeben", "Davon 2,5\u202fkg zugeben"),
        ("Ask Dr.\xa0Lee for 5&nbsp;apples", "Dr. Lee um 5 Äpfel bitten", "Dr.&nbsp;Lee um 5&nbsp;Äpfel bitten"),
        ("A\xa0red\xa0hat", "Ein roter Hut", "Ein roter Hut"),
    ],
)
def test_a_space_that_must_not_break_stays_beside_its_number_or_name(text, written, expected):
    assert through(lambda _: written, text) == expected


def test_no_space_follows_a_french_elision():
    french = punctuation_of(parse_language("fr-CA"))
    assert typeset("Voici l' écrou qu' il tient", french, straight_quotes=False) == "Voici l'écrou qu'il tient"
