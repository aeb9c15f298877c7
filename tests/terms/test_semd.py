import gzip
import itertools
import json
import math
import random
import tarfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sightword.errors import UserError
from sightword.research import lsa
from sightword.research.corpus import corpus_files, read_documents, words_of
from sightword.terms.semd import read_semd_table, semantic_diversity
from sightword.terms.sentence_semd import SentenceScorer

BNC = """<?xml version="1.0" encoding="UTF-8"?>
<bncDoc xml:id="A00"><teiHeader><title>Header words</title><s n="0"><w>hidden</w></s></teiHeader>
<{0}><div><p><s n="1"><w c5="AT0" hw="the" pos="ART">The </w><mw c5="AV0"><w hw="café">café </w></mw>
<w c5="VVZ" hw="open" pos="VERB">opens</w><c c5="PUN">.</c></s>
<s n="2"><w>Fish </w><c>&amp; </c><w>chips</w></s></p></div></{0}></bncDoc>"""


def read(*paths):
    return [list(document) for document in read_documents(corpus_files(paths))]


@pytest.fixture
def topics(tmp_path):
    """Twelve topics with no word in common but `thing`; `bank` belongs to two of them."""
    chance, folder = random.Random(0), tmp_path / "corpus"
    folder.mkdir()
    for number in range(72):
        topic = "abcdefghijkl"[number % 12]
        words = [f"{topic}{letter}" for letter in "mnopqrstuv"] + ["thing"] + ["bank"] * (topic in "ab")
        (folder / f"{number}.txt").write_text(" ".join(chance.choices(words, k=200)))
    return folder


def test_semd_equals_the_mean_over_all_pairs():
    vectors = np.random.default_rng(0).normal(0.5, size=(9, 6))
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    mean = np.mean([first @ second for first, second in itertools.combinations(vectors, 2)])
    assert semantic_diversity(vectors.sum(0)[None], np.array([9]))[0] == pytest.approx(-math.log10(mean))


def test_a_mean_cosine_of_zero_or_less_gives_the_greatest_semd():
    opposite, orthogonal, same = [0.0, 0.0], [1.0, 1.0], [2.0, 0.0]
    assert semantic_diversity(np.array([opposite, orthogonal, same]), np.full(3, 2)).tolist() == [3, 3, 0]


@pytest.mark.parametrize("kind", ["wtext", "stext"])
def test_bnc_xml_gives_its_sentences_and_not_its_header(tmp_path, kind):
    (tmp_path / "A00.xml").write_text(BNC.format(kind), encoding="utf-8")
    assert read(tmp_path) == [["The café opens .", "Fish & chips"]]


def test_a_folder_and_its_archive_read_alike(tmp_path):
    folder = tmp_path / "corpus"
    (folder / "deep").mkdir(parents=True)
    (folder / "a.txt").write_bytes("\ufeffOne wrapped\r\n  line.\r\n\r\nAnother.".encode())
    (folder / "deep" / "b.txt.gz").write_bytes(gzip.compress(b"Packed."))
    (folder / "deep" / "c.xml").write_text(BNC.format("wtext"), encoding="utf-8")
    for skipped in ("._a.txt", "photo.jpg"):
        (folder / skipped).write_bytes(b"\xff\0")
    with tarfile.open(tmp_path / "corpus.tgz", "w:gz") as archive:
        archive.add(folder, "corpus")
    expected = [["One wrapped\nline.", "Another."], ["Packed."], ["The café opens .", "Fish & chips"]]
    assert read(folder) == read(tmp_path / "corpus.tgz") == expected


def test_bad_corpora_are_named(tmp_path):
    (tmp_path / "old.txt").write_bytes("café".encode("cp1252"))
    with tarfile.open(tmp_path / "c.tar", "w") as archive:
        archive.add(tmp_path / "old.txt", "old.txt")
    (tmp_path / "cut.tar").write_bytes((tmp_path / "c.tar").read_bytes()[:300])
    (tmp_path / "cut.xml").write_text(BNC[:200])
    cases = {"c.tar": r"old\.txt in .*--encoding", "cut.tar": "tar archive", "cut.xml": "XML", "absent": "not a file"}
    for name, message in cases.items():
        with pytest.raises(UserError, match=message):
            read(tmp_path / name)


def test_words_are_forms_in_lower_case():
    assert words_of("Two T-shirts, 3 Cafe\u0301s -- done.") == ["two", "t-shirts", "cafés", "done"]


@given(st.lists(st.integers(0, 30), max_size=8), st.integers(2, 12))
def test_contexts_keep_every_word_and_stay_near_their_size(lengths, size):
    contexts = list(lsa._contexts([iter("word " * length for length in lengths)], size))
    assert sum(map(len, contexts)) == sum(lengths)
    assert all(min(size // 2, sum(lengths)) <= len(context) < 1.5 * size for context in contexts)


def test_lsa_ranks_words_by_breadth_of_use(sightword, topics, tmp_path):
    assert sightword("semd", "build", topics, "--method", "lsa", "--output", tmp_path / "t.tsv").code == 0
    assert (tmp_path / "t.tsv").read_text().startswith("word\tsemd\n")
    semd = read_semd_table(tmp_path / "t.tsv")
    assert semd["am"] < semd["bank"] < semd["thing"]

    (tmp_path / "words").write_text("Bank\nunseen\n")
    sightword("semd", "build", topics, "--words", tmp_path / "words", "--output", tmp_path / "one.tsv")
    assert read_semd_table(tmp_path / "one.tsv") == {"bank": semd["bank"]}


def test_build_refuses_too_little_text_and_its_own_input(sightword, topics, tmp_path):
    before = (topics / "0.txt").read_text()
    assert "overwrite" in sightword("semd", "build", topics, "--output", topics / "0.txt").err
    assert (topics / "0.txt").read_text() == before
    for unwritable in (tmp_path, tmp_path / "absent" / "t.tsv", tmp_path / "t.tsv.gz"):
        assert "Cannot write" in sightword("semd", "build", topics, "--output", unwritable).err
    run = sightword("semd", "build", topics / "0.txt", "--output", tmp_path / "t.tsv")
    assert (run.code, "too small" in run.err, (tmp_path / "t.tsv").exists()) == (2, True, False)


@pytest.fixture
def table(tmp_path):
    (tmp_path / "norms.csv").write_text("Word;SemD;Frequency\nDog;1,0;5\nball;4,0;9\ncat;NA;1\nHund;2;3\n")
    return tmp_path / "norms.csv"


@pytest.mark.parametrize(
    ("text", "geometric", "arithmetic"),
    [
        ("A small dog chases a ball.", 2, 5 / 4),
        ("A small dog chases a ball near a cat.", 2, 5 / 4),  # an unknown noun is left out
        ("The dogs sleep.", 0, 0),  # forms, not lemmas
        ("They run quickly.", 0, 0),
        ("", 0, 0),
    ],
)
def test_sentence_scores(table, text, geometric, arithmetic):
    scorer = SentenceScorer(table)
    assert (scorer.score(text), scorer.score(text, "arithmetic")) == pytest.approx((geometric, arithmetic))


def test_other_languages_need_a_table_and_a_tagger(table):
    assert SentenceScorer(table, "de").score("Der Hund schläft.") == pytest.approx(2)
    with pytest.raises(UserError, match="table is English"):
        SentenceScorer(None, "de")
    with pytest.raises(UserError, match="--tagger spacy"):
        SentenceScorer(table, "fr")
    with pytest.raises(UserError, match="spacy download no_such_pipeline"):
        SentenceScorer(table, tagger="no_such_pipeline")


def test_spacy_can_find_the_nouns(table):
    pytest.importorskip("en_core_web_sm")
    assert SentenceScorer(table, tagger="spacy").score("A small dog chases a ball.") == pytest.approx(2)


@pytest.mark.parametrize("row", ["dog\thigh", "dog\t-1", "dog\tinf", "Cat\t2"])
def test_a_bad_table_row_is_named(tmp_path, row):
    (tmp_path / "t.tsv").write_text(f"word\tsemd\ncat\t1\n{row}\n")
    with pytest.raises(UserError, match="row 3"):
        read_semd_table(tmp_path / "t.tsv")


def test_score_works_at_once_with_the_shipped_table(sightword, tmp_path):
    (tmp_path / "lines").write_text("People have a problem.\n\nThe enzyme binds.\n")
    run = sightword("semd", "score", "--input", tmp_path / "lines", "--json")
    broad, blank, narrow = (json.loads(line) for line in run.out.splitlines())
    assert broad["geometric"] > narrow["geometric"] > blank["geometric"] == 0
    assert list(narrow["nouns"]) == ["enzyme"]
