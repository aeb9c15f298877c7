import numpy as np
import pytest

from sightword.errors import UserError
from sightword.research.labels import shipped_labels
from sightword.terms.lexicon import SHIPPED, Lexicon, Sense, find_lexicon, lexicon_path, name_of, read_lexicon


def test_the_shipped_term_base_was_built_from_the_shipped_labels():
    built = [sense for sense in read_lexicon(SHIPPED / "de+fr.npz").senses if sense.names]
    assert [sense._replace(cues={}) for sense in built] == [s._replace(cues={}) for s in shipped_labels(["de", "fr"])]
    assert len(built) > 15_000


def test_every_thing_has_its_genders():
    for sense in shipped_labels(["de", "fr"]):
        for noun in (sense.nouns(language)[0] for language in ("de", "fr") if sense.kind in ("thing", "part", "role")):
            assert (noun.gender or noun.plural_only) and "/" not in noun.plural, sense


@pytest.mark.parametrize(
    ("text", "name"), [("Flip-Flop", "flip flop"), ("Salt & Pepper", "salt and pepper"), ("Approx.", "approx.")]
)
def test_spellings_of_one_name(text, name):
    assert name_of(text) == name


@pytest.mark.parametrize(
    ("term", "language", "article", "plural"),
    [
        ("Hochzeitsreisekleid", "de", "das", "Hochzeitsreisekleider"),
        ("Bio-Trinkflasche", "de", "die", "Bio-Trinkflaschen"),
        ("batte de fer", "fr", "une", "battes de fer"),
    ],
)
def test_a_users_term_is_inflected_like_its_head(term, language, article, plural):
    noun = find_lexicon("en", language).noun(term, language)
    assert (noun.with_article(False), noun.written(True)) == (f"{article} {term}", plural)


def test_a_built_lexicon_lies_over_the_shipped_one(empty_cache):
    senses = [Sense(["bat"], shown, {"de": [word]}, {}) for shown, word in (("a", "Eins"), ("b", "Zwei"))]
    vectors = np.random.default_rng(0).normal(size=(2, 768))
    lexicon_path(["de"]).parent.mkdir(parents=True)
    Lexicon(senses, lambda: vectors, [], {}).save(lexicon_path(["de"]))
    assert np.allclose(read_lexicon(lexicon_path(["de"])).vectors, vectors - vectors.mean(axis=0), atol=0.1)
    lexicon = find_lexicon("en", "de")
    assert [lexicon.senses[row] for row in lexicon.rows_of("bat", "de")] == senses
    assert lexicon.rows_of("spice rack", "de") and len(lexicon.vectors) == len(lexicon.senses)


@pytest.mark.parametrize("kept", [0, 100, 100_000])
def test_a_cut_lexicon_is_named(tmp_path, kept):
    path = tmp_path / "de.npz"
    path.write_bytes((SHIPPED / "de+fr.npz").read_bytes()[:kept])
    with pytest.raises(UserError, match=r"de\.npz"):
        read_lexicon(path)
