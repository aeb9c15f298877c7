import pytest
from hypothesis import given
from hypothesis import strategies as st

from sightword.training.questions.spans import Sentence
from sightword.training.questions.wh_questions import wh_questions, word_level_questions


def asked(text, rules=wh_questions):
    return {(one.kind, one.question, Sentence(text).quote(one.answer)) for one in rules(text)}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A brown dog runs across a field.", ("place", "Where does the brown dog run?", "across a field")),
        ("Two cooks are slicing onions.", ("phrase", "What are the two cooks slicing?", "onions")),
        ("A group of women singing in a church", ("place", "Where are the women singing?", "in a church")),
        ("A girl is flying a kite on a hill.", ("action", "What is the girl doing on a hill?", "flying a kite")),
        ("A man in a red coat is reading.", ("clothing", "What is the man wearing?", "a red coat")),
        ("A man in a red coat is reading.", ("person", "Who is reading?", "A man in a red coat")),
        ("A man and his son swim at dawn.", ("time", "When do the man and his son swim?", "at dawn")),
        ("A boy is looking at a clown.", ("phrase", "Who is the boy looking at?", "at a clown")),
        ("A cat is trying to open a door.", ("action", "What is the cat trying to do?", "open a door")),
        ("A dog jumps to catch a ball.", ("action", "Why does the dog jump?", "to catch a ball")),
        ("A woman is picking up a shell.", ("phrase", "What is the woman picking up?", "a shell")),
        ("A woman is walking up a hill.", ("place", "Where is the woman walking?", "up a hill")),
        ("A boy and a dog play in the snow.", ("place", "Where do the boy and the dog play?", "in the snow")),
        ("The keys are on the table.", ("place", "Where are the keys?", "on the table")),
        ("This is a bat.", ("subject", "What does the photo show?", "a bat")),
    ],
)
def test_questions(text, expected):
    assert expected in asked(text)


@pytest.mark.parametrize(
    "text", ["A man in a blue suit.", "A woman is talking on a phone.", "A dog with a toy in its mouth."]
)
def test_clothes_and_manners_are_not_places(text):
    assert "place" not in {kind for kind, _, _ in asked(text)}


def test_the_translator_gets_the_simple_present_and_no_stranded_preposition():
    candidates = wh_questions("A dog is playing with a stick.")
    assert "With what does the dog play?" in [one.to_translate for one in candidates]


def test_word_level_questions():
    assert asked("Two boys are washing a red car.", word_level_questions) >= {
        ("number", "How many boys are there?", "Two"),
        ("colour", "What color is the car?", "red"),
        ("phrase", "What are the two boys washing?", "car"),
    }


WORDS = "a the two red man dogs group of is are has running runs wearing in up to and while 's , . he catch"


@given(st.lists(st.sampled_from(WORDS.split()), max_size=12).map(" ".join))
def test_any_sentence_gives_only_wh_questions_about_its_own_words(text):
    for _, question, answer in asked(text) | asked(text, word_level_questions):
        assert question.startswith(("Wh", "How")) and question.endswith("?")
        assert answer and answer in text
