import itertools
import math
import zlib

import numpy as np
import pytest
import torch

from sightword.research import sbert, sentence_vectors
from sightword.research.sentence_vectors import SentenceVectors
from sightword.terms.semd import read_semd_table

BANK = [f"The bank is open on day {number}." for number in range(30)]
RIVER = [f"The river is wide at mile {number}." for number in range(5)]


class WordBag(torch.nn.Sequential):
    """An encoder that adds up a fixed vector for each word, and remembers what it was asked."""

    def __init__(self):
        super().__init__()
        self.asked, self.stops_after = [], math.inf

    def encode(self, sentences, **options):
        self.asked += sentences
        if len(self.asked) > self.stops_after:
            raise KeyboardInterrupt
        return np.array([vector_of(sentence) for sentence in sentences])


def vector_of(sentence):
    total = sum(np.random.default_rng(zlib.crc32(word.encode())).normal(size=16) for word in sentence.split())
    return total / np.linalg.norm(total)


@pytest.fixture
def encoder(monkeypatch, tmp_path):
    encoder = WordBag()
    monkeypatch.setenv("SIGHTWORD_CACHE", str(tmp_path))
    monkeypatch.setattr(sentence_vectors, "_load", lambda name, device: encoder)
    monkeypatch.setattr(sentence_vectors, "trains_in_bf16", lambda device: False)
    return encoder


def build(encoder, paragraphs, **options):
    vectors = SentenceVectors()
    encoder.asked.clear()
    return sbert.sbert_semd(lambda: [iter(paragraphs)], vectors, **options)


def test_each_sentence_is_one_context_and_is_encoded_once(encoder):
    semd = build(encoder, [" ".join(BANK), "\n".join(RIVER), RIVER[0].replace(" is", "\nis")])
    assert sorted(encoder.asked) == sorted(BANK + RIVER)
    cosines = [vector_of(first) @ vector_of(second) for first, second in itertools.combinations(RIVER, 2)]
    assert semd["river"] == pytest.approx(-math.log10(np.mean(cosines)), abs=1e-3)
    assert semd["the"] > semd["bank"]


def test_lines_without_full_stops_are_sentences(encoder):
    captions = [line.rstrip(".") for line in RIVER]
    build(encoder, ["\n".join(captions)])
    assert encoder.asked == captions


def test_limits_spare_the_encoder_and_can_be_raised(encoder):
    assert list(build(encoder, BANK + RIVER, wanted={"bank"}, max_contexts=6)) == ["bank"]
    sample = set(encoder.asked)
    assert len(sample) == 6
    assert sample < set(BANK)
    assert sample != set(BANK[:6])
    build(encoder, (BANK + RIVER)[::-1], wanted={"bank"}, max_contexts=10)
    assert len(encoder.asked) == 4


def test_a_stopped_build_resumes(encoder, monkeypatch, tmp_path):
    monkeypatch.setattr(sbert, "SENTENCES_PER_WRITE", 10)
    encoder.stops_after = 25
    with pytest.raises(KeyboardInterrupt):
        build(encoder, BANK)
    encoder.stops_after = math.inf
    resumed = build(encoder, BANK)
    assert encoder.asked == BANK[20:]
    monkeypatch.setenv("SIGHTWORD_CACHE", str(tmp_path / "empty"))
    assert build(encoder, BANK) == resumed


@pytest.mark.pretrained
def test_a_real_encoder_finds_the_word_with_two_uses(sightword, tmp_path):
    (tmp_path / "corpus.txt").write_text(
        "The bank approved my loan. The bank charges interest on a loan. We fished from the muddy bank. "
        "Reeds grow along the river bank. I repaid the loan with interest."
    )
    options = ["--method", "sbert", "--encoder", "sentence-transformers/all-MiniLM-L6-v2"]
    assert sightword("semd", "build", tmp_path / "corpus.txt", *options, "--output", tmp_path / "t.tsv").code == 0
    semd = read_semd_table(tmp_path / "t.tsv")
    assert semd["bank"] > semd["loan"] > 0
