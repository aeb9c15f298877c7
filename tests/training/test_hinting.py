from sightword.data.corpora import Example
from sightword.model.pretrained_vocabularies import Signal
from sightword.training.hinting import hinted
from tests.tiny import tiny_vocabulary


def lines(text, reference, swapped=0.0, **fields):
    """Each copy of a line draws its own chances."""
    return list(hinted([Example(text, reference, **fields)] * 40, "en", "de", tiny_vocabulary(), swapped))


def test_a_firm_hint_is_always_the_references_word():
    texts = {line.text for line in lines("This is a bat.", "Das ist eine Fledermaus.")}
    assert f"This is a {Signal.TERM}bat{Signal.FIRM}die Fledermaus{Signal.END}." in texts
    assert f"This is a {Signal.TERM}bat{Signal.SUGGESTED}der Schläger{Signal.END}." in texts
    assert not any(f"{Signal.FIRM}der" in text for text in texts)


def test_a_swapped_term_changes_the_hint_and_the_reference_alike():
    swapped = [line for line in lines("A red kettle.", "Ein roter Wasserkocher.", 0.99) if "kocher" not in line.text]
    assert any(Signal.FIRM in line.text for line in swapped)
    for line in (line for line in swapped if Signal.FIRM in line.text):
        term = line.text.partition(f"{Signal.FIRM}der ")[2].partition(Signal.END)[0]
        assert line.reference == f"Ein roter {term}."


def test_a_feminine_that_the_english_leaves_open_always_has_its_hint():
    assert all("die Klempnerin" in line.text for line in lines("A plumber rests.", "Eine Klempnerin ruht sich aus."))


def test_both_sides_have_the_same_placeholder_and_formality_is_signalled():
    line = lines("Hello {name}, how are you?", "Hallo {name}, wie geht es dir?", informal=True)[0]
    assert (line.text, line.reference) == (f"{Signal.INFORMAL}Hello ⟦A⟧, how are you?", "Hallo ⟦A⟧, wie geht es dir?")
