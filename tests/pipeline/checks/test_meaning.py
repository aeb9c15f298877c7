import gzip
import json
import random

import pytest

from benchmarks.reproduce.default_adapter import written_rows
from sightword import UserError
from sightword.languages.nouns import Noun
from sightword.pipeline.checks import dictionary
from sightword.pipeline.checks.doubts import GRAVE
from sightword.terms.hints import Hint
from tests.pipeline.checks.drafts import doubts, kinds


@pytest.mark.parametrize(
    ("text", "target", "right", "wrong"),
    [
        ("Do not wash the cover.", "de", "Den Bezug nicht waschen.", "Den Bezug waschen."),
        ("Wash the cover.", "fr", "Laver la housse.", "Ne pas laver la housse."),
        ("It doesn’t fold.", "fr", "Il ne se plie pas.", "Il se plie."),
        ("Price excl. tax", "de", "Preis zzgl. Steuer", "Preis inkl. Steuer"),
        ("Price including tax", "fr", "Prix taxes comprises", "Prix hors taxes"),
        ("Batteries not included", "de", "Ohne Batterien", "Batterien enthalten"),
        ("A jar without a lid", "fr", "Un bocal sans couvercle", "Un bocal avec couvercle"),
        ("A jar with a lid", "de", "Ein Glas mit Deckel", "Ein Glas ohne Deckel"),
        ("Sugar-free biscuits", "de", "Zuckerfreie Kekse", "Zuckerkekse"),
        ("Non-slip mat", "fr", "Tapis antidérapant", "Tapis glissant"),
        ("A sleeveless dress", "de", "Ein ärmelloses Kleid", "Ein Kleid mit Ärmeln"),
        ("The chair is uncomfortable.", "de", "Der Stuhl ist unbequem.", "Der Stuhl ist bequem."),
        ("The chair is comfortable.", "fr", "La chaise est confortable.", "La chaise est inconfortable."),
        ("Women's boots", "de", "Damenstiefel", "Herrenstiefel"),
        ("Shake before use.", "fr", "Agiter avant usage.", "Agiter après usage."),
    ],
)
def test_the_opposite_is_doubted(text, target, right, wrong):
    assert not doubts(text, right, target)
    assert "negation" in kinds(text, wrong, target)


@pytest.mark.parametrize(
    ("text", "target", "draft"),
    [
        ("Wireless mouse", "fr", "Souris sans fil"),
        ("The seller has a display of hats.", "fr", "Le marchand a un stand de chapeaux."),
        ("Two women wearing shorts walk down the street.", "fr", "Deux femmes en short marchent dans la rue."),
        ("Visit us in Bath or Reading.", "de", "Besuchen Sie uns in Bath oder Reading."),
        ("Just fifty cents", "fr", "Seulement cinquante cents"),
        ("Avoid direct sunlight.", "de", "Nicht dem direkten Sonnenlicht aussetzen."),
        ("Stainless steel pot", "de", "Edelstahltopf"),
        ("Baby takes her first steps.", "fr", "Bébé fait ses premiers pas."),
        ("The Jolly Elf mug", "de", "Der Jolly Elf Becher"),
        ("Der Tisch ist nicht aus Holz.", "de", "Der Tisch ist nicht aus Holz."),
    ],
)
def test_another_way_to_say_it_is_not_doubted(text, target, draft):
    assert not doubts(text, draft, target)


@pytest.mark.parametrize(
    ("text", "target", "draft"),
    [
        ("A lamp on the desk", "de", "Das Personal war sehr freundlich und hilfsbereit"),
        ("Oak shelf", "fr", "Le gouvernement du Canada a publié un rapport"),
        ("Velvet cushion", "de", "Die Kommission"),
    ],
)
def test_an_unrelated_sentence_is_grave(text, target, draft):
    assert [doubt.weight for doubt in doubts(text, draft, target, "invention")] == [GRAVE]


def test_what_is_added_or_left_out_is_named():
    (added,) = doubts("A red scarf", "Ein roter Schal, den die Kinder im Garten gefunden haben")
    (lost,) = doubts("Black leather boots with a zip", "Schwarze Stiefel mit Reißverschluss")
    assert (added.kind, lost.kind) == ("invention", "omission")
    assert "“Kinder”" in added.reason and "“leather”" in lost.reason
    assert not doubts("Black leather boots with a zip", "Schwarze Lederstiefel mit Reißverschluss")


def test_lost_brackets_are_doubted():
    assert kinds("Blue vase (large)", "Große blaue Vase") == {"brackets"}
    assert not doubts("Select your file(s)", "Sélectionnez votre ou vos fichiers", "fr")


def test_a_hint_explains_its_words():
    hint = Hint("garden table", (Noun("Freiluftplatte", "de"),), False, "glossary", firm=True)
    assert "invention" in kinds("A garden table", "Eine Freiluftplatte")
    assert not doubts("A garden table", "Eine Freiluftplatte", hints=(hint,))


@pytest.mark.parametrize("target", ["de", "fr"])
def test_unseen_references_pass_and_spoilt_ones_do_not(target):
    pairs = [(row["en"], row[target]) for row in written_rows(held_out=True) if "{" not in row["en"]]
    chance = random.Random(0)

    def doubted(pairs):
        return sum(bool(doubts(text, draft, target)) for text, draft in pairs) / len(pairs)

    assert doubted(pairs) < 0.04
    assert doubted([(text, chance.choice(pairs)[1]) for text, _ in pairs]) > 0.95
    assert doubted([(text, " ".join(words[: len(words) // 2])) for text, d in pairs if (words := d.split())[3:]]) > 0.8


def test_a_table_of_a_later_format_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(dictionary, "TABLES", tmp_path)
    dictionary.table_path("de").write_bytes(gzip.compress(json.dumps({"format": 99}).encode()))
    with pytest.raises(UserError, match="version 99"):
        dictionary.find_dictionary.__wrapped__("en", "de")
