import json

import lxml.html
import pytest

from sightword.research.differences import largest_differences
from tests.tiny import picture

MARKUP = '<script>alert("x")</script><img src=x onerror=alert(1)> {{ 7 * 7 }} & $\\frac{$'


def test_differences_are_ranked_and_their_words_marked():
    outputs = {"a": ["same", "ein Hund läuft", "eine Katze"], "b": ["same", "ein Pferd läuft", "die Katze"]}
    by_line = {"a": [50, 90, 40], "b": [50, 80, 70]}
    found = largest_differences(outputs, by_line, [], ["", "", ""], [None, "absent.png", None], 5)
    assert [one.line for one in found] == [3, 2]
    assert found[1].versions[1].words == [("ein", False), ("Pferd", True), ("läuft", False)]
    assert found[1].thumbnail is None


def test_the_page_stands_alone_and_users_text_stays_text(sightword, tmp_path):
    run = tmp_path / "$\\frac{$ <b>run"
    run.mkdir()
    log = [{"step": 10, "loss": 5.0}, {"step": 20, "loss": 4.0}, {"step": 20, "val_bleu": 3.0}]
    (run / "metrics.jsonl").write_text("\n".join(map(json.dumps, log)) + '\n{"step": 30, "lo')
    (tmp_path / "dog.png").write_bytes(picture())
    files = [
        ("--src", "src", [f"A dog {MARKUP}", "A man."]),
        ("--ref", "ref", [f"Ein Hund {MARKUP}", "Ein Mann."]),
        ("--hyp", "<i>first", [f"Ein Hund {MARKUP}", "Ein Mann."]),
        ("--hyp", "second", ["Eine Katze", "Ein Mann."]),
        ("--images", "images", ["dog.png", ""]),
        ("--semd-table", "table.tsv", ["word\tsemd", "dog\t1", "man\t2", "$\\frac{$\t3"]),
    ]
    arguments = ["report", "--to", "de", "--run", run, "--title", MARKUP, "--output", tmp_path / "r.html"]
    for option, name, lines in files:
        (tmp_path / name).write_text("\n".join(lines) + "\n")
        arguments += [option, tmp_path / name]
    assert sightword(*arguments).code == 0

    page = lxml.html.parse(tmp_path / "r.html")
    assert page.xpath("//h2/text()") == ["Scores", "Training", "Semantic diversity"]
    assert page.xpath("//h1/text()") == [MARKUP]
    assert page.xpath("//article//b/text()") == [f"A dog {MARKUP}"]
    assert [cell.text_content().strip() for cell in page.xpath("//tbody//th")] == ["<i>first", "second"]
    assert not page.xpath("//script | //link | //*[@onerror]")
    kinds = [address.partition(";")[0] for address in page.xpath("//@src")]
    assert kinds == ["data:image/jpeg"] + ["data:image/svg+xml"] * 6


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("word\tsemd", "is not what a sweep writes"),
        ('{"kind": "sweep", "format": 9}', "format version 9"),
        ('{"kind": "sweep", "format": 1}', "not a whole sweep"),
    ],
)
def test_a_file_that_is_no_sweep_is_named(sightword, tmp_path, content, message):
    (tmp_path / "s.json").write_text(content)
    run = sightword("report", "--sweep", tmp_path / "s.json", "--output", tmp_path / "r.html")
    assert (run.code, message in run.err, (tmp_path / "r.html").exists()) == (2, True, False)
