"""Errors and results cross the border between processes."""

import pickle

import pytest

from sightword.data.pictures import PictureError, open_picture
from sightword.errors import DownloadError, UserError
from sightword.metrics.scores import evaluate
from sightword.results import Candidate, Choice, ItemError, Score, Translation
from tests.tiny import picture, tiny_translator


class KeywordError(UserError):
    def __init__(self, *, line):
        super().__init__(f"Line {line} is wrong.")
        self.line = line


def copied(value):
    return pickle.loads(pickle.dumps(value))


@pytest.mark.parametrize(
    "error",
    [
        UserError("No."),
        DownloadError("No."),
        ItemError(3, "No."),
        PictureError("a.png", "is empty"),
        KeywordError(line=2),
    ],
)
def test_an_error_keeps_its_type_message_and_fields(error):
    assert (type(copied(error)), str(copied(error)), vars(copied(error))) == (type(error), str(error), vars(error))


def test_an_error_as_it_is_raised():
    with pytest.raises(PictureError) as raised:
        open_picture(b"not a picture")
    assert str(copied(raised.value)) == str(raised.value)


def test_results():
    choice = Choice("bat", "Schläger", (Candidate("club", "Schläger", 1.0),), True)
    results = [Translation("Ein Schläger.", True, [choice]), Score(-1.0, 0.5)]
    results.append(tiny_translator(fusion=True).translate("A dog runs.", picture(), alternatives=1))
    assert copied(results) == results


def test_scores_of_metrics():
    scores = evaluate(["Ein Hund läuft am Strand."], [["Ein Hund rennt am Strand."]], "de")
    assert [score.value for score in copied(scores).values()] == [score.value for score in scores.values()]
