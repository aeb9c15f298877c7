import pytest

from sightword.text.faults import is_cut_short, is_looped, with_same_ends, without_loops


@pytest.mark.parametrize(
    ("source", "translation", "looped"),
    [
        ("Slippers", "Hausschuhe Hausschuhe", True),
        ("A man sits on a wall", "Ein Mann auf einer Mauer auf einer Mauer auf einer Mauer", True),
        ("Wow", "Oh" + "h" * 60, True),
        ("very very very very good", "sehr sehr sehr sehr gut", False),
        ("Those who see the cat", "Die, die die Katze sehen", False),
        ("A man in a hat and a woman in a coat", "Ein Mann mit einem Hut und eine Frau mit einem Mantel", False),
    ],
)
def test_loops(source, translation, looped):
    assert is_looped(source, translation) == looped
    if looped:
        assert not is_looped(source, without_loops(translation))


@pytest.mark.parametrize(
    ("source", "translation", "short"),
    [
        ("cotton dress - no sleeves - two pockets", "Baumwollkleid - ohne Ärmel", True),
        ("A woman reads a book while her son plays outside.", "Eine Frau liest.", True),
        ("holds 12", "12", True),
        ("A big, brown dog runs.", "Ein großer brauner Hund rennt.", False),
        ("A woman reads a book while her son plays outside.", "女人在看书，她的儿子在外面玩。", False),
    ],
)
def test_missing_clauses(source, translation, short):
    assert is_cut_short(source, translation) == short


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
