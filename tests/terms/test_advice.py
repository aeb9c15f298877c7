import pytest

from sightword.terms.advice import Advisor
from sightword.terms.lexicon import find_lexicon
from sightword.text.masked import Sentence

ANIMAL, CLUB, NEITHER = "bat, flying mammal with wings", "baseball bat", "spice rack"


def terms(advice):
    return {hint.words: hint.term for hint in advice.hints}


def needs_picture(text, **settings):
    advisor = Advisor(find_lexicon("en", "de"), "de", **settings)
    return advisor.needs_picture(text, advisor.mentions(Sentence(text, (), ())))


def test_the_picture_chooses_the_sense(advise):
    advice = advise("This is a bat.", ANIMAL)
    (choice,), (hint,) = advice.choices, advice.hints
    assert (choice.word, choice.chosen, choice.changed, choice.cause) == ("bat", "Fledermaus", True, "picture")
    assert choice.candidates[0].translation == "Fledermaus"
    assert sum(candidate.score for candidate in choice.candidates) == pytest.approx(1, abs=0.001)
    assert hint.firm and hint.is_followed("Das ist eine Fledermaus.")
    assert not hint.is_followed("Das sind Fledermäuse.")


def test_a_picture_that_shows_no_sense_changes_nothing(advise):
    advice = advise("This is a bat.", NEITHER)
    assert advice.hints == advise("This is a bat.").hints
    assert (advice.choices[0].changed, advice.choices[0].cause) == (False, "term base")


def test_a_sentence_that_settles_the_sense_wins_and_is_named_as_the_cause(advise):
    (choice,) = (each for each in advise("The bat flew out of the cave.", CLUB).choices if each.word == "bat")
    assert (choice.chosen, choice.changed, choice.cause) == ("Fledermaus", False, "sentence")
    assert not needs_picture("The bat hangs in a cave.")


def test_a_longer_name_has_its_sense_whatever_the_picture(advise):
    assert terms(advise("He holds a baseball bat.", ANIMAL, "fr")) == {"baseball bat": "batte de baseball"}


def test_plurals(advise):
    assert terms(advise("Look at the two bats.", ANIMAL)) == {"bats": "Fledermäuse"}
    assert terms(advise("Look at the two bats.", ANIMAL, "fr")) == {"bats": "chauves-souris"}


@pytest.mark.parametrize(
    "text", ["They bat first.", "It is on top of it.", "The bat cave is dark.", "Slip into something warm."]
)
def test_verbs_idioms_and_compounds_need_no_picture(text):
    assert not needs_picture(text)


def test_a_title_has_a_product_modifiers_parts_and_attributes(advise):
    advice = advise("Set of 2 Oak Spice Racks with Hooks, Navy")
    places = {mention.text: mention.place for mention in advice.mentions}
    assert places == {"Oak": "modifier", "Spice Racks": "product", "Hooks": "part", "Navy": "attribute"}
    assert terms(advice) == {"Oak": "Eiche", "Spice Racks": "Gewürzregale", "Hooks": "Haken", "Navy": "marineblau"}


def test_the_product_is_not_one_of_its_modifiers_and_its_rare_name_is_firm(advise):
    assert {hint.words for hint in advise("Black and Gold Waterproof Spice Rack").hints if hint.firm} == {"Spice Rack"}
    assert "Waterproof" not in terms(advise("Waterproof Wood Glue"))


@pytest.mark.parametrize(
    ("text", "term"), [("Turkey", "Türkei"), ("Made in Turkey", "Türkei"), ("Smoked Turkey Slices", "Pute")]
)
def test_a_country_is_known_by_its_place(advise, text, term):
    assert terms(advise(text)).get("Turkey", "Pute") == term


def test_the_picture_finds_the_longer_term(advise):
    assert terms(advise("Pine Rack", "wine rack"))["Rack"] == "Weinregal"
    assert terms(advise("There is a rack.", "wine rack"))["rack"] == "Regal"


def test_the_picture_of_a_product_does_not_rename_its_parts(advise):
    assert terms(advise("Suitcase with Wheels", "steering wheel"))["Wheels"] == "Rollen"


def test_common_words_of_running_text_are_left_to_the_model(advise):
    assert not advise("The board met in the spring to discuss the case.").hints


def test_sense_scores_follow_the_picture(advise):
    for shown, right, wrong in ((ANIMAL, "Fledermaus", "Schläger"), (CLUB, "Schläger", "Fledermaus")):
        advice = advise("A bat.", shown)
        assert advice.sense_score(right) > advice.sense_score("Dingsda") == 0 > advice.sense_score(wrong)


@pytest.mark.parametrize(
    ("text", "shown", "settings", "term", "cause"),
    [
        ("A plumber is resting.", "a woman", {}, "Klempnerin", "picture"),
        ("A plumber is resting.", "a man", {}, "Klempner", "picture"),
        ("A plumber is resting his feet.", "a woman", {}, "Klempner", "sentence"),
        ("The plumber, Mrs Lee, is resting.", "a man", {}, "Klempnerin", "sentence"),
        ("A female plumber is resting.", "a man", {}, "Klempnerin", "sentence"),
        ("A plumber is resting.", "a man", {"gender": "feminine"}, "Klempnerin", "setting"),
    ],
)
def test_the_gender_of_a_role(advise, text, shown, settings, term, cause):
    choice = advise(text, shown, **settings).choices[0]
    assert (choice.chosen, choice.cause) == (term, cause)


@pytest.mark.parametrize(
    ("text", "shown", "settings"),
    [
        ("A plumber is resting.", "a woman", {"gender": "off"}),
        ("A plumber is resting.", "a crowd + a group of people", {}),
        ("A plumber is resting.", "spice rack", {}),
        ("A plumber talks to a woman.", "a woman", {}),
        ("A plumber and a dentist are resting.", "a woman", {}),
        ("She called the plumber.", "a woman", {}),
    ],
)
def test_no_gender_is_guessed(advise, text, shown, settings):
    assert terms(advise(text, shown, **settings)).get("plumber", "Klempner") == "Klempner"


@pytest.mark.parametrize(
    ("text", "gender"),
    [
        ("She became a plumber in 2010.", "f"),
        ("My brother is a plumber.", "m"),
        ("Anna works as a plumber.", "f"),
        ("Our plumber Sophie is resting.", "f"),
        ("The plumber, a mother of two, is resting.", "f"),
        ("As a plumber, she works nights.", "f"),
        ("The plumber kisses his wife.", "m"),
        ("The plumber thanks her customers.", "f"),
        ("A bearded plumber is resting.", "m"),
        ("Her plumber is resting.", None),
        ("The plumber helps her.", None),
        ("The plumber gave her the bill.", None),
        ("She is waiting for a plumber.", None),
        ("She is the daughter of a plumber.", None),
        ("Anna calls the plumber.", None),
        ("The girl watches a plumber wash her hands.", None),
    ],
)
def test_the_sentence_gives_a_gender_only_to_its_own_person(advise, text, gender):
    for shown in ("a man", "a woman"):
        chosen = [(choice.chosen, choice.cause) for choice in advise(text, shown).choices if choice.word == "plumber"]
        assert chosen == ([({"m": "Klempner", "f": "Klempnerin"}[gender], "sentence")] if gender else [])


@pytest.mark.parametrize("text", ["Plumber at work", "A plumber talks to customers."])
def test_the_picture_gives_the_gender_of_a_heading_and_before_an_audience(advise, text):
    assert "Klempnerin" in terms(advise(text, "a woman")).values()


@pytest.mark.parametrize(
    ("text", "word", "term"),
    [
        ("Ivory and Blush", "Blush", "zartrosa"),
        ("Three yards of linen", "yards", "Yards"),
        ("Prices without VAT", "VAT", "MwSt."),
        ("Blanket for Kids", "Kids", "Kinder"),
        ("Waterproof pet cover", "pet", "Haustier"),
        ("Home > Kitchen > Pans", "Home", None),
        ("Home > Kitchen > Pans", "Pans", "Pfannen"),
        ("Designed by Mark Wood", "Wood", None),
        ("Pull to open", "Pull", None),
        ("Store upright", "upright", None),
        ("Keeps drinks cold", "Keeps", None),
        ("Print...", "Print", None),
        ("He cuts bread on a board.", "a board", None),
    ],
)
def test_a_word_is_read_by_its_place(advise, text, word, term):
    assert terms(advise(text)).get(word) == term


@pytest.mark.parametrize(
    ("label", "target", "answer"),
    [
        ("Dresses", "de", "Kleider"),
        ("Concealed zip", "de", "verdeckter Reißverschluss"),
        ("China", "fr", "Chine"),
        ("Duplicate", "de", None),
    ],
)
def test_a_lone_label_has_a_firm_term_unless_it_may_be_a_verb(advise, label, target, answer):
    assert next((hint.term for hint in advise(label, target=target).hints if hint.firm), None) == answer
