from pathlib import Path

import pytest

from benchmarks import routing
from sightword.data.corpora import Example
from sightword.research.systems import System
from tests.tiny import picture, save_tiny_model

# The photo mends a bat, and changes nothing else.
REFERENCE = {noun: f"Das {noun} ist dort im Garten." for noun in ("bat", "dog", "something")}
BLIND = REFERENCE | {"bat": "Das Ding ist dort im Garten."}


def table(path, nouns):
    rows = (f"The {noun} sleeps.\ta.png\t{REFERENCE[noun]}" for noun in nouns)
    path.write_text("\n".join(["text\timage\treference", *rows]), encoding="utf-8")


@pytest.fixture
def printed(tmp_path, monkeypatch, capsys):
    def translate(self, texts, pictures=None):
        return [(REFERENCE if pictures else BLIND)[text.split()[1]] for text in texts]

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(System, "translate", translate)
    monkeypatch.setattr(routing.log, "addHandler", lambda handler: None)
    Path("a.png").write_bytes(picture())
    for name in ("val", "test", "masked"):
        table(Path(f"{name}.tsv"), ["dog", "dog", "something" if name == "masked" else "dog", "bat"] * 5)
    Path("wise.csv").write_text("word,semd\nbat,2\ndog,1\n")
    Path("foolish.csv").write_text("word,semd\nbat,1\ndog,2\n")
    model = str(save_tiny_model(Path("model"), fusion=True))
    routing.main([".", "--model", model, "--lsa", "wise.csv", "--sbert", "foolish.csv", "--masked", "masked.tsv"])
    return capsys.readouterr().out


def test_a_good_router_meets_the_oracle_and_a_bad_one_falls_below_chance(printed):
    whole, masked = printed.split("masked.tsv", 1)
    for part in (whole, masked):
        rows = {cells[0]: cells for line in part.splitlines() if (cells := line.strip("| ").split(" | "))}
        quarter = {router: float(rows[router][3]) for router in ("LSA", "S-BERT", "random", "oracle")}
        assert 100 == quarter["oracle"] == quarter["LSA"] > quarter["random"] > quarter["S-BERT"]
        assert ("100.00 (25%)" in rows["LSA"]) == (part is whole)


def test_one_noun_of_a_line_is_masked():
    lines = [Example("A man feeds a dog.", ""), Example("He sleeps.", "")]
    first, second = (line.text for line in routing.with_a_noun_masked(lines))
    assert first in ("A something feeds a dog.", "A man feeds a something.") and second == "He sleeps."
