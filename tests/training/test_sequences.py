import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from sightword.data.corpora import Example
from sightword.model.subwords import Subwords
from sightword.training.placeholders import placeholder_lines
from sightword.training.sequences import Sequences, SubwordSplitter

WORDS = {"green": "grün", "house": "Haus", "water": "Wasser", "small": "klein", "garden": "Garten", "sleeps": "schläft"}
VOCABULARY = Subwords.learn([*WORDS, *WORDS.values()] * 3, 400)


@given(st.lists(st.lists(st.sampled_from(list(WORDS))).map(" ".join), min_size=1), st.integers(0, 99))
def test_splitting_subwords_keeps_the_text(texts, seed):
    splitter = SubwordSplitter(VOCABULARY, 0.9)
    whole = Sequences.of([VOCABULARY.encode_source(text) for text in texts])
    sampled = splitter.sample(whole, np.random.default_rng(seed))
    rows = sampled.padded(np.arange(len(texts)), sampled.lengths.max(), VOCABULARY.pad)
    assert [VOCABULARY.decode(row.tolist()) for row in rows] == texts
    assert set(sampled.tokens) <= set(splitter.reachable(whole))
    assert len(whole.tokens) < 50 or len(sampled.tokens) > len(whole.tokens)


def test_a_placeholder_replaces_words_that_translate_each_other():
    random = np.random.default_rng(0)
    sentences = [random.choice(list(WORDS), 3, replace=False) for _ in range(300)]
    examples = [Example(" ".join(words), " ".join(WORDS[word] for word in words)) for words in sentences]
    lines = placeholder_lines(examples, VOCABULARY.placeholders, 0.2)
    assert len(lines) == 60
    for line in lines:
        assert "⟦" in line.text
        assert [WORDS.get(word, word) for word in line.text.split()] == line.reference.split()
