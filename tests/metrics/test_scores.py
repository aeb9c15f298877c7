import random
import subprocess
import sys

import nltk.corpus
import numpy as np
import pytest
import sacrebleu
from sacrebleu.significance import PairedTest

from sightword.errors import UserError
from sightword.metrics.protocols import is_tokenised, prepare
from sightword.metrics.scores import Score, bleu, evaluate, line_bleu
from sightword.metrics.significance import LEVEL, SAMPLES, chance_gap, p_value, p_value_of_runs

REFERENCES = ["Ein Hund läuft über die Wiese.", "Zwei Männer, die lachen, sitzen auf einer Bank."]
OTHER_REFERENCES = ["Ein Hund rennt über das Gras.", "Zwei lachende Männer sitzen auf der Bank."]
HYPOTHESES = ["Ein Hund rennt über die Wiese.", "Zwei Männer sitzen auf einer bank."]
FRENCH = ["Un homme dort sur l'herbe, près d'un « café ».", "L'enfant joue avec un T-shirt & un ballon."]
FRENCH_TOKENISED = [
    "un homme dort sur l&apos; herbe , près d&apos; un &quot; café &quot; .",
    "l&apos; enfant joue avec un t-shirt &amp; un ballon .",
]


def noisy(references, rate, seed):
    chance = random.Random(seed)
    return [" ".join("x" if chance.random() < rate else word for word in line.split()) for line in references]


@pytest.mark.parametrize("references", [[REFERENCES], [REFERENCES, OTHER_REFERENCES]])
def test_scores_equal_sacrebleus(references):
    scores = evaluate(HYPOTHESES, references, "de")
    assert scores["bleu"].value == pytest.approx(sacrebleu.corpus_bleu(HYPOTHESES, references).score)
    assert scores["chrf"].value == pytest.approx(sacrebleu.corpus_chrf(HYPOTHESES, references).score)
    assert scores["ter"].value == pytest.approx(sacrebleu.corpus_ter(HYPOTHESES, references).score)
    assert all(f"nrefs:{len(references)}" in score.signature for score in scores.values())


def test_line_bleu_equals_sacrebleus_sentence_bleu():
    expected = [
        sacrebleu.sentence_bleu(ours, [theirs]).score for ours, theirs in zip(HYPOTHESES, REFERENCES, strict=True)
    ]
    assert line_bleu(evaluate(HYPOTHESES, [REFERENCES], "de")["bleu"]) == pytest.approx(expected)


def test_multi30k_protocol_tokenises_once():
    unescaped = [line.replace("&apos;", "'").replace("&quot;", '"').replace("&amp;", "&") for line in FRENCH_TOKENISED]
    for lines in (FRENCH_TOKENISED, unescaped):
        assert prepare(lines, "fr", "multi30k") == FRENCH_TOKENISED
    assert prepare(FRENCH[1:], "fr", "multi30k") == FRENCH_TOKENISED[1:]
    assert bleu(FRENCH[1:], [FRENCH_TOKENISED[1:]], "fr") == pytest.approx(100)


def test_sacrebleu_protocol_gives_tokenised_files_the_scores_of_raw_ones():
    tokenised = [line.replace(".", " .").replace(",", " ,") for line in REFERENCES]
    raw, joined = evaluate(HYPOTHESES, [REFERENCES], "de"), evaluate(HYPOTHESES, [tokenised], "de")
    assert [score.value for score in joined.values()] == [score.value for score in raw.values()]
    assert "detok:moses" in joined["bleu"].signature
    assert "detok" not in raw["bleu"].signature


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["Quelle belle photo !", "Où est-il ?", "Voici : un chien."], False),
        (["A dog runs .", "A cat sleeps.", "A bird sings."], False),
        (["a dog runs .", "he lives in the u.s.", "yes , he does ."], True),
        (["un chien sur l&apos; herbe"], True),
    ],
)
def test_the_whole_file_decides_whether_it_is_tokenised(lines, expected):
    assert is_tokenised(lines) == expected


def test_meteor_matches_stems_of_the_target_language():
    # Three of three words match in one chunk: 1 - 0.5 * (1/3)^3.
    assert evaluate(["zwei kleinen Hunden"], [["zwei kleine Hunde"]], "de")["meteor"].value == pytest.approx(
        98.148, abs=1e-3
    )
    without_stemmer = evaluate(["zwei kleinen Hunden"], [["zwei kleine Hunde"]], "cs")["meteor"]
    assert without_stemmer.value == pytest.approx(100 / 6)
    assert "stem:none" in without_stemmer.signature


def test_wordnet_is_never_downloaded(monkeypatch):
    monkeypatch.setattr(nltk.corpus, "wordnet", nltk.corpus.LazyCorpusLoader("absent", nltk.corpus.CorpusReader))
    with pytest.raises(UserError, match=r"nltk\.downloader wordnet"):
        evaluate(["a dog"], [["a hound"]], "en", wordnet=True)


def test_bleu_needs_no_nltk():
    code = "import sys; sys.modules['nltk'] = None; from sightword.metrics.scores import bleu; "
    code += "assert bleu(['A b c d.'], [['a b c d .']], 'en') > 99"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_blank_lines_are_scored_and_unequal_counts_refused():
    assert evaluate(["", HYPOTHESES[1]], [REFERENCES], "de")["meteor"].statistics[0, 0] == 0
    with pytest.raises(UserError, match="2 hypotheses against 1 references"):
        evaluate(HYPOTHESES, [REFERENCES[:1]], "de")


def test_mixing_statistics_equals_scoring_the_mixed_lines():
    first, second = (evaluate(lines, [REFERENCES], "de") for lines in (HYPOTHESES, OTHER_REFERENCES))
    for name, score in evaluate([HYPOTHESES[0], OTHER_REFERENCES[1]], [REFERENCES], "de").items():
        assert first[name].mixed(second[name], np.array([False, True])).value == pytest.approx(score.value)


@pytest.mark.parametrize(("test", "theirs", "tolerance"), [("bootstrap", "bs", 0.003), ("randomisation", "ar", 1e-9)])
def test_p_values_agree_with_sacrebleus(test, theirs, tolerance):
    references = [f"{line} Nummer {number}" for number in range(20) for line in REFERENCES]
    systems = [("a", noisy(references, 0.2, 1)), ("b", noisy(references, 0.25, 2))]
    _, results = PairedTest(systems, {"BLEU": sacrebleu.BLEU()}, [references], test_type=theirs)()
    baseline, system = (evaluate(lines, [references], "de", metrics=["bleu"])["bleu"] for _, lines in systems)
    assert 0.01 < results["BLEU"][1].p_value < 0.9
    assert p_value(system, baseline, test) == pytest.approx(results["BLEU"][1].p_value, abs=tolerance)
    assert p_value(baseline, baseline, test) == 1


def line_scores(random, lines, shift=0.0):
    return Score.mean_of(random.normal(0.5 + shift, 0.1, lines).tolist(), "")


def test_equal_systems_are_called_different_no_more_often_than_the_level(monkeypatch):
    monkeypatch.setitem(SAMPLES, "randomisation", 199)
    monkeypatch.setitem(SAMPLES, "bootstrap", 199)
    random = np.random.default_rng(0)
    pairs = [(line_scores(random, 30), line_scores(random, 30)) for _ in range(600)]
    assert 0.03 < np.mean([p_value(*pair) < LEVEL for pair in pairs]) < 0.06
    # The same sample shows the bootstrap's fault, so it is large enough to show one.
    assert np.mean([p_value(*pair, "bootstrap") < LEVEL for pair in pairs]) > 0.06


def test_a_difference_is_significant_when_it_is_beyond_the_chance_gap():
    random = np.random.default_rng(1)
    pairs = [(line_scores(random, 40, shift), line_scores(random, 40)) for shift in np.linspace(0, 0.1, 8)]
    significant = [p_value(*pair) < LEVEL for pair in pairs]
    assert set(significant) == {True, False}
    assert [abs(ours.value - theirs.value) > chance_gap(ours, theirs) for ours, theirs in pairs] == significant


@pytest.mark.parametrize("baseline_runs", [1, 3])
def test_a_lead_must_hold_over_seeds_as_well_as_lines(baseline_runs):
    random = np.random.default_rng(0)
    baseline = [line_scores(random, 500) for _ in range(baseline_runs)]
    one_lucky_seed = [line_scores(random, 500, shift) for shift in (0.15, 0, 0)]
    steady = [line_scores(random, 500, 0.05) for _ in range(3)]
    assert p_value_of_runs(steady, baseline) < LEVEL < p_value_of_runs(one_lucky_seed, baseline)
