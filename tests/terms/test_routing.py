import pytest

from sightword.errors import UserError
from sightword.terms.routing import make_router

TEXTS = ["This is a bat.", "People have a problem.", "They sleep."]


def routed(name, source="en", semd_table=None, semd_threshold=None):
    return list(map(make_router(name, source, semd_table, semd_threshold), TEXTS))


@pytest.mark.parametrize(
    ("name", "expected"), [("always", [True] * 3), ("never", [False] * 3), ("semd", [False, True, False])]
)
def test_routes(name, expected):
    assert routed(name) == expected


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
