import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.text.pretend import copy, forget, inputs, through


@pytest.mark.parametrize("line_break", ["\n", "\r\n", "  \n", r"\n", "<br>"])
def test_a_wrapped_sentence_is_translated_whole_and_wrapped_again(line_break):
    model = {"A boy holds a paper plane in his hand.": "Ein Junge hält einen Papierflieger in der Hand."}
    result = through(model, f"A boy holds a paper{line_break}plane in his hand.")
    assert result == f"Ein Junge hält einen{line_break}Papierflieger in der Hand."


@pytest.mark.parametrize(
    "text",
    [
        "Free returns on\nall shoes",
        "Thank you\nfor your visit",
        "A man riding a red\nbicycle",
        "Made for the\nMacBook Air",
        "We spent a week in\nRome.",
        "Lined with warm\nScottish wool.",
        "The whole set costs only\n20 dollars.",
        "the parcel has not\nleft our house and may\narrive late.",
    ],
)
def test_lines_of_one_sentence_are_joined(text):
    assert inputs(text) == [text.replace("\n", " ")]
    assert through(copy, text) == text


@pytest.mark.parametrize(
    "text",
    [
        "Soft cotton\nmachine washable\nmade in Portugal",
        "red mug\nblue mug",
        "You need:\nflour\nsugar.",
        "The wind is in the trees,\nAnd night is on the hill.",
        "Care instructions\nWash cold.",
        "Sign in\nSign out",
        "It rains.\nwe stay in.",
    ],
)
def test_lists_headings_and_verse_keep_their_lines(text):
    assert inputs(text) == [line.rstrip(",") for line in text.split("\n")]


def test_a_break_after_a_comma_stays_there():
    model = {"If it rains, we stay at home.": "Wenn es morgen wirklich regnet, bleiben wir."}
    assert through(model, "If it rains,\nwe stay at home.") == "Wenn es morgen wirklich regnet,\nbleiben wir."


def test_a_glossary_term_may_be_wrapped():
    result = through(
        lambda _: "Eine gute Regenjacke.", "It is a good rain\njacket.", glossary={"rain jacket": "Regenjacke"}
    )
    assert result == "Eine gute\nRegenjacke."


@given(st.lists(st.sampled_from(["The dog ", "and the", " runs far", ".", ",", "\n", "{a}"])).map("".join))
def test_no_line_break_is_lost(text):
    assert through(forget, text).count("\n") == text.count("\n")
