import pytest

from sightword.text.ends import with_same_ends


@pytest.mark.parametrize(
    ("source", "translation", "expected"),
    [
        ("Red shoes", "rote Schuhe.", "Rote Schuhe"),
        ("a red shoe", "Ein roter Schuh.", "ein roter Schuh"),
        ("shoes", "Schuhe", "Schuhe"),
        ("Is it red?", "Ist es rot", "Ist es rot?"),
    ],
)
def test_a_translation_begins_and_ends_as_its_source(source, translation, expected):
    assert with_same_ends(translation, source, "de") == expected
