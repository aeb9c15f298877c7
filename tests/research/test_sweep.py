import json

import numpy as np
import pytest
import sacrebleu

from sightword.research.sweep import ABOVE_ANY_SEMD, Outputs, pick_thresholds, sweep

LINES = 40
SOURCES = [f"The {'bat' if line % 4 == 0 else 'dog'} is number {line}." for line in range(LINES)]
REFERENCES = [f"Das Tier dort hat die Nummer {line}." for line in range(LINES)]
SPOILT = [line.replace("dort", "hier") for line in REFERENCES]
# The picture mends the bats, and spoils the dogs.
TEXT_ONLY = [SPOILT[line] if line % 4 == 0 else REFERENCES[line] for line in range(LINES)]
MULTIMODAL = [REFERENCES[line] if line % 4 == 0 else SPOILT[line] for line in range(LINES)]
OUTPUTS = Outputs(SOURCES, REFERENCES, TEXT_ONLY, MULTIMODAL)
MEASURES = {"wise": lambda text: 1.0 + ("bat" in text), "foolish": lambda text: 1.0 + ("dog" in text)}


@pytest.fixture(scope="module")
def found():
    return sweep(OUTPUTS, MEASURES, {"wise": 1.5}, "de", "sacrebleu")


def test_a_hybrid_scores_as_its_lines_do(found):
    hybrids = found["tables"]["wise"]["hybrids"]
    assert [row["system"] for row in hybrids] == [f"Hybrid ({size})" for size in range(2, 40, 2)]
    lines = [MULTIMODAL[line] if line in (0, 4, 8, 12) else TEXT_ONLY[line] for line in range(LINES)]
    for metric in ("bleu", "chrf", "ter"):
        expected = getattr(sacrebleu, f"corpus_{metric}")(lines, [REFERENCES]).score
        assert hybrids[1][metric] == pytest.approx(expected, abs=1e-4)
        assert hybrids[1]["p_values"][metric] < 0.05


def test_curves_run_from_one_system_to_the_other_under_the_oracle(found):
    for curve in (found["random"]["mean"], *(table["curve"] for table in found["tables"].values())):
        ends = (found["text_only"]["bleu"], found["multimodal"]["bleu"])
        assert (curve[0], curve[-1]) == pytest.approx(ends, abs=1e-4)
        assert np.all(np.array(curve) <= np.array(found["oracle"]) + 1e-9)
    assert max(found["oracle"]) == pytest.approx(100)


def test_only_a_good_router_beats_chance(found):
    assert found["tables"]["wise"]["p_chance"] < 0.01
    assert found["tables"]["foolish"]["p_chance"] > 0.99


def test_thresholds_are_picked_and_applied(found):
    assert pick_thresholds(OUTPUTS, MEASURES, "de", "sacrebleu") == {"wise": 1.5, "foolish": ABOVE_ANY_SEMD}
    validated = found["tables"]["wise"]["validated"]
    assert (validated["routed"], validated["bleu"]) == (10, 100)


@pytest.mark.parametrize("lines", [1, 3])
def test_fewer_lines_than_steps(lines):
    few = Outputs(*(part[:lines] for part in (SOURCES, REFERENCES, TEXT_ONLY, MULTIMODAL)))
    assert sweep(few, {"wise": MEASURES["wise"]}, {}, "de", "multi30k")["sizes"] == list(range(lines + 1))


def test_two_output_files_with_a_threshold_from_another_sweep(sightword, tmp_path):
    files = {"--src": SOURCES, "--ref": REFERENCES, "--text-hyp": TEXT_ONLY, "--multimodal-hyp": MULTIMODAL}
    files = {option: lines[:4] for option, lines in files.items()} | {"--semd-table": ["word,semd", "bat,2", "dog,1"]}
    arguments = ["semd", "sweep", "--to", "de"]
    for option, lines in files.items():
        (tmp_path / option[2:]).write_text("\n".join(lines))
        arguments += [option, tmp_path / option[2:]]
    first = sightword(*arguments, "--output", tmp_path / "val.json", "--plot", tmp_path / "sweep.svg")
    assert "use --semd-threshold 1.5" in first.out
    assert "<svg" in (tmp_path / "sweep.svg").read_text()
    second = sightword(*arguments, "--validation", tmp_path / "val.json", "--json")
    assert json.loads(second.out)["tables"]["semd-table"]["validated"]["bleu"] == 100

    (tmp_path / "notes.json").write_text("{}")
    for refused in (
        ["--validation", tmp_path / "val.json", "--mean", "arithmetic"],
        ["--output", tmp_path / "ref"],
        ["--output", tmp_path / "notes.json"],
        ["--data", tmp_path],
    ):
        assert sightword(*arguments, *refused).code == 2
    assert (tmp_path / "notes.json").read_text() == "{}"
