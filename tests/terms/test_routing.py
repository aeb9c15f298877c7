import pytest

from sightword.errors import UserError
from sightword.terms.routing import make_router

TEXTS = ["This is a bat.", "People have a problem.", "They sleep."]


def routed(name, fuses=False, **settings):
    router = make_router(name, is_ambiguous=lambda text: "bat" in text, fuses=fuses, **settings)
    return [router(text) for text in TEXTS]


@pytest.mark.parametrize(
    ("name", "fuses", "expected"),
    [
        ("always", False, [True, True, True]),
        ("never", True, [False, False, False]),
        ("auto", False, [True, False, False]),
        ("auto", True, [True, True, True]),
        ("semd", True, [False, True, False]),
    ],
)
def test_routes(name, fuses, expected):
    assert routed(name, fuses) == expected


def test_semd_routes_sentences_above_the_threshold(tmp_path):
    (tmp_path / "t.tsv").write_text("word\tsemd\nbat\t2\nproblem\t1\n")
    assert routed("semd", semd_table=tmp_path / "t.tsv", semd_threshold=1) == [True, False, False]
    with pytest.raises(UserError, match="needs --semd-threshold"):
        routed("semd", semd_table=tmp_path / "t.tsv")


@pytest.mark.parametrize(
    ("name", "settings", "message"),
    [
        ("sometimes", {}, "auto, always, never, semd"),
        ("auto", {"semd_threshold": 1.0}, "only with --route semd"),
        ("semd", {"source": "fr"}, "English"),
    ],
)
def test_bad_settings(name, settings, message):
    with pytest.raises(UserError, match=message):
        routed(name, **settings)
