import pytest
from hypothesis import given
from hypothesis import strategies as st

from sightword.languages.fr.nouns import plural_of
from sightword.languages.nouns import Noun


@pytest.mark.parametrize(
    ("singular", "plural"),
    [
        ("batte", "battes"),
        ("sceau", "sceaux"),
        ("bocal", "bocaux"),
        ("bal", "bals"),
        ("genou", "genoux"),
        ("clou", "clous"),
        ("noix", "noix"),
        ("chauve-souris", "chauves-souris"),
        ("cerf-volant", "cerfs-volants"),
        ("fer à repasser", "fers à repasser"),
        ("chef d'orchestre", "chefs d'orchestre"),
        ("haut-parleur", "haut-parleurs"),
        ("porte-bébé", "porte-bébés"),
        ("citron vert", "citrons verts"),
        ("tablette pour lave-vaisselle", "tablettes pour lave-vaisselle"),
        ("vis sans tête", "vis sans tête"),
        ("imprimante laser", "imprimantes laser"),
    ],
)
def test_french_plurals(singular, plural):
    assert plural_of(singular) == plural


def test_german_nouns_have_every_case():
    crane = Noun.parse("der Kran/Kräne", "de")
    assert {"Kran", "Krans"} <= set(crane.forms(plural=False))
    assert crane.forms(plural=True) == ("Kräne", "Kränen")
    assert "Dirigenten" in Noun.parse("der Dirigent/Dirigenten", "de").forms(plural=False)
    assert Noun.parse("die Robbe/Robben", "de").forms(plural=False) == ("Robbe",)


@pytest.mark.parametrize(("singular", "plural"), [("Baum", "Bäume"), ("Vogel", "Vögel"), ("Kind", "Kindern")])
def test_an_unknown_german_plural_is_among_the_guesses(singular, plural):
    assert plural in Noun.parse(singular, "de").forms(plural=True)


def test_a_singular_after_an_article_of_another_gender_is_another_word():
    sleeve = Noun.parse("une manche", "fr")
    assert sleeve.is_in("Voici la manche.", plural=False)
    assert not sleeve.is_in("Le manche est là.", plural=False)
    assert not sleeve.is_in("Voici les manches.", plural=False)


@pytest.mark.parametrize(
    ("label", "language", "translation", "found"),
    [
        ("der Schläger/Schläger", "de", "Zwei Baseballschläger.", True),
        ("der Kran/Kräne", "de", "Ein Kranich.", False),
        ("der Arm/Arme", "de", "Der Alarm.", False),
        ("un écrou", "fr", "Regardez l’écrou !", True),
        ("un arc", "fr", "Dans le parc.", False),
        ("un sceau", "fr", "DEUX SCEAUX", True),
    ],
)
def test_finding_a_noun_in_a_translation(label, language, translation, found):
    assert Noun.parse(label, language).is_in(translation) == found


@given(st.text("abcäöé-' .*(", min_size=1).filter(str.strip), st.sampled_from(["de", "fr", "es"]), st.booleans())
def test_a_noun_is_found_in_each_of_its_forms(label, language, plural):
    noun = Noun.parse(label, language)
    assert all(noun.is_in(f"x {form} y") for form in noun.forms(plural))


def test_an_adjective_in_a_german_term_is_inflected():
    zip_ = Noun.parse("der verdeckte Reißverschluss/verdeckten Reißverschlüsse", "de")
    assert (zip_.without_article(False), zip_.without_article(True)) == (
        "verdeckter Reißverschluss",
        "verdeckte Reißverschlüsse",
    )
    assert zip_.is_in("Rock mit verdecktem Reißverschluss", plural=False)
    assert Noun.parse("die Dose mit Deckel", "de").forms(plural=False) == ("Dose mit Deckel",)


@pytest.mark.parametrize(
    ("label", "language", "right", "garbled"),
    [
        ("der Fellpflegehandschuh/-e", "de", "Fellpflege-Handschuhe", "Fallpflegehandschuhe"),
        ("un fil pour coupe-bordure", "fr", "Fil rond pour coupe-bordure", "Fil rond pour coupe-bord"),
    ],
)
def test_a_term_is_found_however_it_is_joined(label, language, right, garbled):
    noun = Noun.parse(label, language)
    assert noun.is_loosely_in(right) and not noun.is_loosely_in(garbled)
