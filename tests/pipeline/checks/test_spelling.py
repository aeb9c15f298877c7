import pytest

from sightword.languages.nouns import Noun
from sightword.terms.hints import Hint
from tests.pipeline.checks.drafts import doubts


@pytest.mark.parametrize(
    ("text", "draft", "target", "word"),
    [
        ("Pink ballet shoes", "Rosale Ballettschuhe", "de", "Rosale"),
        ("With an extension table", "Mit einem Ausziehenisch", "de", "Ausziehenisch"),
        ("Broil for 3 minutes.", "3 Minuten broilieren.", "de", "broilieren"),
        ("A creamy soup", "Une soupe crémelle", "fr", "crémelle"),
    ],
)
def test_a_made_up_word_is_doubted_and_barred(text, draft, target, word):
    assert [doubt.barred for doubt in doubts(text, draft, target, "spelling")] == [(word,)]


@pytest.mark.parametrize(
    ("text", "draft", "target"),
    [
        ("Workshop stool cover", "Werkstatthockerbezug", "de"),
        ("With unglazed school sinks", "Mit unlackierten Schulwaschbecken", "de"),
        ("Zorblax mug", "Tasse Zorblax", "de"),
        ("The heart of today's offer", "Le cœur de l'offre d'aujourd'hui", "fr"),
        ("Ultra-light tents", "Tentes ultralégères", "fr"),
        ("Ein Hund", "Un câine blorfic", "ro"),
    ],
)
def test_compounds_inflections_and_names_pass(text, draft, target):
    assert not doubts(text, draft, target, "spelling")


def test_a_users_own_term_passes():
    hint = Hint("mug", (Noun("Quaxelo", "de"),), False, "glossary", firm=True)
    assert doubts("A mug", "Ein Quaxelo", kind="spelling")
    assert not doubts("A mug", "Ein Quaxelo", kind="spelling", hints=(hint,))
