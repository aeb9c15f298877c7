import pytest

from sightword.languages.nouns import Noun
from sightword.terms.understudies import find_understudy


@pytest.mark.parametrize(
    ("label", "language", "plural", "written", "finished"),
    [
        ("der Kranich/Kraniche", "de", False, "wegen des Stuhles", "wegen des Kranichs"),
        ("der Kranich/Kraniche", "de", True, "vor den Stühlen", "vor den Kranichen"),
        ("das Fass/Fässer", "de", False, "des Buchs", "des Fasses"),
        ("der Reisebus/Reisebusse", "de", False, "des Stuhls", "des Reisebusses"),
        ("der Dirigent/Dirigenten", "de", False, "mit dem Soldaten", "mit dem Dirigenten"),
        ("der Motor/Motoren", "de", False, "mit dem Stuhl", "mit dem Motor"),
        ("das Taxi/Taxis", "de", True, "in den Büchern", "in den Taxis"),
        ("un écrou", "fr", False, "de l'oiseau", "de l'écrou"),
        ("un hochet", "fr", False, "le chapeau", "le hochet"),
        ("une hélice", "fr", False, "Étoile rouge", "Hélice rouge"),
        ("un sceau", "fr", True, "des chapeaux", "des sceaux"),
    ],
)
def test_the_chosen_word_takes_the_understudys_case(label, language, plural, written, finished):
    assert find_understudy(Noun.parse(label, language), plural, "", "").replaced(written) == finished


def test_an_understudy_is_not_already_in_the_sentence():
    seal = Noun.parse("die Robbe/Robben", "de")
    assert find_understudy(seal, False, "A seal and two lamps.", "").english == "bottle"
    assert find_understudy(seal, False, "A seal and a light.", "Ein Siegel und eine Lampe.").english == "bottle"


@pytest.mark.parametrize(("label", "language"), [("Robbe", "de"), ("des lunettes", "fr"), ("foca", "es")])
def test_there_is_none_without_a_gender(label, language):
    assert find_understudy(Noun.parse(label, language), False, "", "") is None
