"""A WordNet of a few synsets, and hashes in place of the two text encoders."""

import zlib
from collections import defaultdict

import nltk
import numpy as np
import pytest
import yaml

from sightword.research import lexicon_building
from sightword.research.wordnet_senses import WordNet
from sightword.terms.advice import Advisor
from sightword.terms.lexicon import Lexicon, Sense, find_lexicon, lexicon_path
from sightword.text.masked import Sentence

KINDS = ("noun.animal", "noun.artifact", "noun.cognition")
SYNSETS = [
    ("noun.animal", ["blick"], "bicho"),
    ("noun.artifact", ["blick", "lever"], "palanca"),
    ("noun.cognition", ["blick"], "idea"),
    ("noun.artifact", ["rolling_blick"], "rodillo"),
    ("noun.animal", ["wug"], "pájaro"),
    ("noun.artifact", ["wug"], "pájaro"),
    ("noun.artifact", ["rack"], "estante"),
]


def hashed(texts, device=None):
    vectors = np.stack([np.random.default_rng(zlib.crc32(text.encode())).normal(size=768) for text in texts])
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


@pytest.fixture
def nltk_data(tmp_path, monkeypatch, empty_cache):
    wordnet, wiktionary = (tmp_path / "nltk_data/corpora" / name for name in ("wordnet", "extended_omw/wikt"))
    wordnet.mkdir(parents=True)
    wiktionary.mkdir(parents=True)
    data, spanish, offsets = "", "# Wiktionary\tspa\n", defaultdict(list)
    for kind, names, word in SYNSETS:
        offset = f"{len(data):08d}"
        lemmas = " ".join(f"{name} 0" for name in names)
        data += f"{offset} {KINDS.index(kind):02d} n {len(names):02x} {lemmas} 000 | a secret definition\n"
        spanish += f"{offset}-n\tspa:lemma\t{word}\n"
        for name in names:
            offsets[name].append(offset)
    parts = ("noun", "verb", "adj", "adv")
    files = {name: "" for part in parts for name in (f"data.{part}", f"index.{part}", f"{part}.exc")} | {
        "data.noun": data,
        "index.noun": "".join(f"{n} n {len(o)} 0 {len(o)} 0 {' '.join(o)}\n" for n, o in sorted(offsets.items())),
        "lexnames": "".join(f"{number:02d}\t{kind}\t1\n" for number, kind in enumerate(KINDS)),
        "cntlist.rev": "lever%1:01:00:: 1 3\n",
        "index.sense": "",
    }
    for name, text in files.items():
        (wordnet / name).write_text(text)
    (wiktionary / "wn-wikt-spa.tab").write_text(spanish, encoding="utf-8")
    monkeypatch.setattr(lexicon_building, "encode_texts", hashed)
    monkeypatch.setattr(lexicon_building, "SentenceVectors", lambda device: type("", (), {"of": staticmethod(hashed)}))
    return tmp_path / "nltk_data"


def built():
    lexicon = find_lexicon("en", "es")
    return lexicon, [(*sense.names, sense.words["es"]) for sense in lexicon.senses]


def test_another_language_gets_the_picturable_senses_that_differ(sightword, nltk_data):
    assert sightword("lexicon", nltk_data, "--to", "es").code == 0
    lexicon, entries = built()
    assert entries == [("blick", ["bicho"]), ("blick", ["palanca"])]
    assert [sense.description for sense in lexicon.senses] == ["blick, animal", "blick, lever"]
    assert lexicon.compounds == {"rolling blick"}


def test_nltks_path_is_put_back(nltk_data):
    usual = list(nltk.data.path)
    assert list(WordNet(nltk_data).senses(["es"]))
    assert nltk.data.path == usual


def test_a_users_labels_replace_a_nouns_senses(sightword, nltk_data, tmp_path):
    labels = tmp_path / "mine.csv"
    labels.write_text('Word;Picture;es;cues\nblick;a tool;"llave, clave";lever\nblick;a fish;pez;\n')
    assert sightword("lexicon", nltk_data, "--to", "es", "--labels", labels).code == 0
    lexicon, entries = built()
    assert entries == [("blick", ["llave", "clave"]), ("blick", ["pez"])]
    assert [sense.cues for sense in lexicon.senses] == [{"lever": 1}, {}]


def test_building_twice_gives_the_same_file(sightword, nltk_data, tmp_path):
    sightword("lexicon", nltk_data, "--to", "es")
    sightword("lexicon", nltk_data, "--to", "es", "--output", tmp_path)
    assert (tmp_path / "es.npz").read_bytes() == lexicon_path(["es"]).read_bytes()


def test_mistakes_are_named(sightword, nltk_data, tmp_path):
    for arguments, cause in (((tmp_path, "--to", "es"), "wordnet"), ((nltk_data, "--to", "klingon"), "klingon")):
        result = sightword("lexicon", *arguments)
        assert result.code == 2 and cause in result.err


def test_labels_in_no_wanted_language_are_refused(sightword, nltk_data, tmp_path):
    labels = tmp_path / "mine.csv"
    labels.write_text("word,picture,Spanish\nblick,a tool,llave\n")
    result = sightword("lexicon", nltk_data, "--to", "es", "--labels", labels)
    assert result.code == 2 and "column named es" in result.err


def test_a_regions_lexicon_is_found_for_its_language(sightword, nltk_data):
    assert sightword("lexicon", nltk_data, "--to", "es-MX").code == 0
    assert built()[1][0] == ("blick", ["bicho"])
    assert "once" in sightword("lexicon", nltk_data, "--to", "es-MX", "--to", "es").err


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    """And a small term base in place of the one that ships."""
    names = ["wine rack", "towel rack", "roof rack", "rolling blick", *(f"thing {number}" for number in range(60))]
    senses = [Sense([name], f"a {name}", {"de": ["das Ding"]}, {}) for name in names]
    (shipped := tmp_path / "shipped").mkdir()
    Lexicon(senses, lambda: hashed([sense.description for sense in senses]), [], {}).save(shipped / "de.npz")
    monkeypatch.setattr(lexicon_building, "SHIPPED", shipped)
    (folder := tmp_path / "product-taxonomy/data/localizations/categories").mkdir(parents=True)
    for locale, words in {
        "en": ["Wine Racks", "Towel Racks", "Shoe Racks"],
        "es": ["Estantes para vino", "Toalleros eléctricos", "Estantes de zapatos"],
    }.items():
        categories = {f"hg-{number}": {"name": word} for number, word in enumerate(words)}
        (folder / f"{locale}.yml").write_text(yaml.safe_dump({locale: {"categories": categories}}))
    return tmp_path / "product-taxonomy"


def test_a_picture_chooses_among_the_taxonomys_categories(sightword, nltk_data, checkout):
    assert sightword("lexicon", nltk_data, "--to", "es", "--taxonomy", checkout).code == 0
    advisor = Advisor(find_lexicon("en", "es"), "es")

    def forced(title, shown):
        sentence = Sentence(title, (), ())
        hints = advisor.advise(sentence, advisor.mentions(sentence), hashed([shown])[0]).hints
        return [hint.term for hint in hints if hint.firm]

    assert forced("Oak Rack", "a wine rack") == ["estante para vino"]
    assert forced("Oak Racks", "a wine rack") == ["estantes para vino"]
    assert forced("Oak Rack", "this is a photo of shoe rack.") == ["estante de zapatos"]
    assert forced("Oak Racks", "a towel rack") == ["toalleros eléctricos"]
    assert forced("Oak Rack", "a towel rack") == []  # Its singular is not known.
    assert forced("Oak Rack", "a roof rack") == []


def test_only_the_categories_that_the_term_base_lacks_are_encoded(sightword, nltk_data, checkout, monkeypatch):
    encoded = []
    monkeypatch.setattr(lexicon_building, "encode_texts", lambda texts, device: encoded.extend(texts) or hashed(texts))
    assert "5 senses" in sightword("lexicon", nltk_data, "--to", "es", "--taxonomy", checkout).out
    assert [text for text in encoded if "blick" not in text] == ["this is a photo of shoe rack."]


def test_a_users_labels_overrule_the_taxonomy(sightword, nltk_data, checkout, tmp_path):
    (labels := tmp_path / "mine.csv").write_text("word,picture,es\nwine rack,,botellero\n")
    assert sightword("lexicon", nltk_data, "--to", "es", "--taxonomy", checkout, "--labels", labels).code == 0
    lexicon = find_lexicon("en", "es")
    assert [lexicon.senses[row].words["es"] for row in lexicon.rows_of("wine racks", "es")] == [["botellero"]]


def test_the_taxonomy_does_not_replace_the_shipped_words(sightword, nltk_data, checkout):
    result = sightword("lexicon", nltk_data, "--to", "de", "--taxonomy", checkout)
    assert result.code == 2 and "other languages" in result.err and not lexicon_path(["de"]).exists()
