import numpy as np
import pytest

from benchmarks.review_flags import trade_off
from sightword.pipeline.cautions import CAUTIONS, LOW_CONFIDENCE, contradicting_picture
from sightword.pipeline.retrying import Outcome
from sightword.results import Translation
from sightword.terms.advice import Advisor
from sightword.terms.lexicon import find_lexicon
from sightword.text.masked import Sentence
from tests.pipeline.checks.drafts import attempt


def cautions(text, draft, shown=None, score=None):
    """`shown` is the name of what a picture shows, beyond doubt and with nothing else."""
    advisor, sentence = Advisor(find_lexicon("en", "de"), "de"), Sentence(text, (), ())
    advice = advisor.advise(sentence, advisor.mentions(sentence))
    if shown:
        advice.likeness = np.zeros(len(advisor.lexicon.senses))
        advice.likeness[list(advisor.lexicon.rows_of(shown, "de"))] = 6
    outcome = Outcome(draft, [], [attempt(text, draft, score=score, hints=tuple(advice.hints))])
    return {doubt.kind: doubt for caution in CAUTIONS for doubt in caution(advice, outcome)}


def test_an_unknown_product_is_named():
    assert (
        "“Snorkelwhisk”"
        in cautions("Oak Snorkelwhisk, Set of 2", "Schnorchelbesen aus Eiche, 2er-Set")["product"].reason
    )


@pytest.mark.parametrize(
    ("text", "draft"),
    [
        ("Black Umbrella", "Schwarzer Regenschirm"),
        ("Save Changes", "Änderungen speichern"),
        ("It glorps.", "Es glorpt."),
    ],
)
def test_a_known_product_and_other_text_raise_no_caution(text, draft):
    assert not cautions(text, draft)


def test_a_term_that_was_passed_over_is_offered():
    assert "“Schläger”" in cautions("Black Bat", "Schwarzer Schatten")["term"].reason


def test_a_picture_of_something_else():
    assert "picture" in cautions("Wooden Bat", "Holzschläger", shown="umbrella")
    assert "picture" not in cautions("Wooden Bat", "Holzschläger", shown="bat")


def test_a_picture_of_another_sense():
    """The picture is too weak to overrule the cues."""
    text, lexicon = "Wooden Baseball Training Bat", find_lexicon("en", "de")
    advisor, sentence = Advisor(lexicon, "de"), Sentence(text, (), ())
    advice = advisor.advise(sentence, advisor.mentions(sentence))
    club, animal = list(lexicon.rows_of("bat", "de"))[:2]
    advice.likeness = np.zeros(len(lexicon.senses))
    advice.likeness[[club, animal]] = 2.2, 2.7
    (doubt,) = contradicting_picture(advice, None)
    assert doubt.reason == "The picture looks more like “Fledermaus” than “Schläger”."


def test_a_participle_is_no_unknown_product():
    assert "product" not in cautions("Made in Turkey", "Hergestellt in der Türkei")


def test_a_dependable_word_that_became_another():
    assert "“green”" in cautions("The door is green.", "Die Tür ist schwer.")["word"].reason


def test_lower_confidence_weighs_more():
    found = [cautions("Hello.", "Hallo.", score=factor * LOW_CONFIDENCE).get("confidence") for factor in (0.9, 1.1, 2)]
    assert found[0] is None and 1 <= found[1].weight < found[2].weight


def test_the_trade_off_counts_wrong_rows_and_all_rows():
    judged = [(Translation("", doubt=doubt), right) for doubt, right in ((0, True), (1, True), (3, False), (0, False))]
    assert trade_off(judged)[:2] == [(1, 0.5, 0.5), (2, 0.5, 0.25)]
