"""The kinds of text that trip a pretrained model, through the real t5-small."""

import re

import pytest

from sightword import Translator

pytestmark = pytest.mark.pretrained

# The text, what must come back exactly, and a pattern for the German around it.
CASES = [
    ("A girl feeds a horse. It is brown. Mrs. Diaz opens the door.", ["Diaz"], "pferd.*braun.*tür"),
    ("a black cat, a white dog, " * 15 + "and a tiger.", [], "(katze.*){15}tiger"),
    ("SMALL WOODEN TABLE FOR THE GARDEN", [], "(?-i:^[^a-zß]*TISCH[^a-zß]*$)"),
    ("Happy Children Playing In The Snow", [], "kinder.*schnee"),
    ("🎁 A gift for your mother 👩🏾‍🦱 and your father!!", ["🎁", "👩🏾‍🦱", "!!"], "mutter.*vater"),
    ("Przemysław visits Ελένη in 大阪.", ["Przemysław", "Ελένη", "大阪"], "besucht"),
    ("{user} bought %d books for $1,050.00.", ["{user}", "%d"], r"%d bücher.*1\.050,00\s\$"),
    ("Cable for MacBook, 2 m, 100 W, item QX-7b", ["MacBook", "100 W", "QX-7b"], "kabel"),
    ("A window of 90×120 cm lets in ≥ 3 m³ of air.", ["90×120", "≥", "m³"], "fenster.*luft"),
    ("Write to a.b@example.net or read https://example.net/a_b?c=1.", ["a.b@example.net", "/a_b?c=1"], "oder"),
    ("  Green cup\r\n- easy to clean\n", ["  ", "\r\n- "], r"^  grün.*\n.*\n$"),
]


@pytest.fixture(scope="module")
def translator():
    return Translator("de", model="google-t5/t5-small", device="cpu", glossary={"sofa": "Diwan", "Big Sky": "Big Sky"})


def test_everyday_text(translator):
    for (text, kept, pattern), result in zip(CASES, translator.translate_batch([c[0] for c in CASES]), strict=True):
        assert all(result.text.count(span) == text.count(span) for span in kept), result.text
        assert re.search(pattern, result.text, re.IGNORECASE), result.text
        assert not re.search("<unk>|⁇|extra_id|X[1-9]", result.text)


def test_html_and_glossary(translator):
    text = 'The <b>dog</b> sleeps on a sofa from <a href="/?a=1&amp;b=2">Big Sky</a>.'
    result = translator.translate(text, html=True).text
    assert re.fullmatch(r'Der <b>Hund</b> .*Diwan .*<a href="/\?a=1&amp;b=2">Big Sky</a>\.', result)
