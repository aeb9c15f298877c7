from hypothesis import given
from hypothesis import strategies as st

from sightword.model.subwords import Subwords

VOCABULARY = Subwords.learn(["A dog runs.", "Ein Hund läuft."], 1000)


@given(st.text(st.characters(exclude_categories=["Cs"], exclude_characters="▁")))
def test_any_text_survives_with_its_case(text):
    assert VOCABULARY.decode(VOCABULARY.encode_target(text)) == " ".join(text.split())


def test_it_can_spell_what_it_has_seen_and_its_placeholders():
    assert VOCABULARY.can_spell(f"Hund {VOCABULARY.placeholders[0]} läuft")
    assert not VOCABULARY.can_spell("Hund 東")
