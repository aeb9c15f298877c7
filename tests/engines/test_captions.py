import pytest

from sightword.engines.captions import as_caption
from sightword.text.masked import Sentence
from tests.tiny import tiny_vocabulary


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a small dog is running", "A small dog is running."),
        ("A small dog runs.", "A small dog runs."),
        ("Brown Leather Boots From London", "Brown leather boots from London"),
    ],
)
def test_a_model_of_captions_reads_a_caption(text, expected):
    assert as_caption(Sentence(text, (), ()), tiny_vocabulary()) == expected
