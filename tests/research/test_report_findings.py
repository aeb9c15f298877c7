"""A report of every part: what it says, how it draws, and how it fits a phone."""

import json
from pathlib import Path
from types import SimpleNamespace

import lxml.html
import pytest
from matplotlib.colors import to_hex

from sightword.cli.main import main
from sightword.data.corpora import Example
from sightword.research import figures, probes, sweep_figures
from sightword.research.probe_section import swap_plot
from sightword.research.results import systems_by_name, write_result
from sightword.research.sweep import Outputs, sweep
from tests.server.page.conftest import browser  # noqa: F401
from tests.tiny import picture, tiny_model

COLOURS = ["red", "green", "blue", "yellow", "white", "black", "pink", "brown", "orange", "purple"]
SOURCES = [f"A {colour} {animal} runs." for animal in ("bat", "dog") for colour in COLOURS]
REFERENCES = [f"Das Tier ist {source.split()[1]} und läuft." for source in SOURCES]
SPOILT = [line.replace("läuft", "geht") for line in REFERENCES]


def probed(folder, looks):
    def translate(texts, pictures=None):
        seen = [path.stem for path in pictures] if looks and pictures else [text.split()[1] for text in texts]
        return [f"Das Tier ist {colour} und läuft." for colour in seen]

    pictures = [folder / f"{source.split()[1]}.png" for source in SOURCES]
    system = SimpleNamespace(model=tiny_model(), translate=translate, pictures=lambda examples: pictures)
    return probes.probe(system, list(map(Example, SOURCES, REFERENCES)), "sacrebleu", "x", 0) | {"answers": {}}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    for colour in COLOURS:
        (folder / f"{colour}.png").write_bytes(picture(colour))
    (folder / "ref").write_text("\n".join(REFERENCES), encoding="utf-8")
    arguments = ["report", "--to", "de", "--ref", folder / "ref", "--output", folder / "report.html"]
    for system, wrong in (("blind", 17), ("consqa-with-masked-copies", 0)):
        found = probed(folder, looks=not wrong)
        for seed in (1, 2, 3):
            run = folder / system / f"seed-{seed}"
            run.mkdir(parents=True)
            (run / "test.de").write_text("\n".join(SPOILT[: wrong + seed] + REFERENCES[wrong + seed :]), "utf-8")
            log = [{"step": 1, "loss": 5}, {"step": 2, "loss": seed}, {"step": 2, "saved_bleu": 40 + seed - wrong}]
            (run / "metrics.jsonl").write_text("\n".join(map(json.dumps, log)))
            if seed == 1 or (seed == 2 and wrong):
                write_result(run / "probe.json", "probe", found)
        seeds = folder / system / "seed-*"
        arguments += ["--hyp", seeds / "test.de", "--probe", seeds / "probe.json", "--run", folder / system]
    # The picture mends the bats, and spoils the dogs.
    outputs = Outputs(SOURCES, REFERENCES, SPOILT[:10] + REFERENCES[10:], REFERENCES[:10] + SPOILT[10:])
    swept = sweep(outputs, {"wise": lambda text: float("bat" in text)}, {}, "de", "sacrebleu")
    write_result(folder / "sweep.json", "sweep", swept | {"mean": "geometric"})
    with pytest.raises(SystemExit) as stop:
        main([*map(str, arguments), "--sweep", str(folder / "sweep.json")])
    assert not stop.value.code
    return folder


def rows_of(section):
    return [" ".join(" ".join(row.itertext()).split()) for row in section.xpath(".//tbody/tr")]


def test_the_page_opens_with_its_answers(folder):
    page = lxml.html.parse(folder / "report.html")
    best, blind, seeing, share = page.xpath("//div[@class='findings']/p/text()")
    assert best.startswith("consqa-with-masked-copies has the best BLEU") and "over the next, blind, is signif" in best
    assert blind.startswith("blind looks in 0 of 2 runs") and "whole, +0.00 ± 0.00" in blind
    assert "looks: against another picture" in seeing and "with colours masked (p < 0.001)" in seeing
    assert "is 50% (10 of 20): BLEU 100.00" in share


def test_tables_have_spreads_and_p_values_and_mark_the_best(folder):
    scores, _, swept, training, _ = lxml.html.parse(folder / "report.html").xpath("//section")
    baseline, other = rows_of(scores)
    assert (baseline.count("±"), baseline.count("p "), other.count("±"), other.count("p < 0.001")) == (4, 0, 4, 4)
    assert [len(row.xpath(".//strong")) for row in scores.xpath(".//tbody/tr")] == [0, 5]
    assert swept.xpath(".//th/strong/text()") == ["Hybrid (10)"]
    assert rows_of(training) == ["blind 3 of 3 25.00 ± 1.00", "consqa-with-masked-copies 3 of 3 42.00 ± 1.00"]


@pytest.mark.parametrize("effect", [0.4, 30])
def test_a_swap_plots_axis_shows_the_effect(effect):
    row = {"own": 44, "swapped": 44 - effect, "none": 44 - effect / 2, "chance_gap": effect / 4}
    (axes,) = figures.draw(lambda axes: swap_plot("whole", [0, 100], [44, 44 - effect], row, axes)).axes
    low, high = axes.get_ylim()
    assert low < 44 - effect and high > 44 + effect / 4 and effect > (high - low) / 2


def test_a_colour_has_one_meaning(folder):
    palette, found = figures.Palette(), json.loads((folder / "sweep.json").read_text())
    row = {"own": 2, "swapped": 1, "none": 1}
    figure = figures.draw(
        lambda axes: sweep_figures.hybrids(found, palette, axes),
        lambda axes: figures.curves({"a": [([1], [1])], "_b": [([1], [2])]}, "", "", palette, axes),
        lambda axes: swap_plot("whole", [0, 100], [2, 1], row, axes),
    )
    meanings = {}
    for axes in figure.axes:
        for line, label in zip(*axes.get_legend_handles_labels(), strict=True):
            meanings.setdefault(to_hex(line.get_color()), []).append(label.strip())
    shared = [labels for labels in meanings.values() if len(labels) > 1]
    assert shared == [["multimodal", "own picture"], ["text-only", "no picture"]]
    assert ["_b"] in meanings.values()


@pytest.mark.parametrize(
    ("paths", "names"),
    [
        (["x/a.de", "x/b.de"], ["a", "b"]),
        (["runs/a/test.de", "runs/b/seed-1/test.de", "runs/b/seed-2/test.de"], ["a", "b"]),
        (["runs/a/seed-1", "runs/a/seed-2"], ["a"]),
        (["test.de", "b/test.de"], ["test.de", "b/test.de"]),
    ],
)
def test_systems_are_named_by_what_tells_them_apart(paths, names):
    assert list(systems_by_name(list(map(Path, paths)))) == names


def test_on_a_phone_nothing_scrolls_sideways_or_shrinks(folder, browser):  # noqa: F811
    page = browser.new_page(viewport={"width": 360, "height": 640})
    page.set_content((folder / "report.html").read_text("utf-8").replace("<details>", "<details open>"))
    overflow = "all => Math.max(...all.map(one => one.scrollWidth - one.clientWidth))"
    assert page.eval_on_selector_all("html, .scrolls", overflow) == 0
    scale = "all => Math.min(...all.map(one => one.width / one.naturalWidth))"
    assert page.eval_on_selector_all(".panels img", scale) > 0.95
    page.close()
