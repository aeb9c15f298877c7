import json

import pytest

from sightword.research.escalation import escalate, escalation_verdict, share_of_gain

REFERENCES = [f"Der Hund Nummer {number} läuft." for number in range(20)]
WEAK = ["Xyz" if number % 4 == 0 else line for number, line in enumerate(REFERENCES)]


def test_doubts_that_find_the_wrong_rows_bring_the_whole_gain_early():
    found = escalate(WEAK, [float(line == "Xyz") for line in WEAK], REFERENCES, REFERENCES, "de")
    assert found["doubted"] == {"share": 0.25, "chrf": pytest.approx(100)}
    assert share_of_gain(found, found["random"]["mean"][5]) == pytest.approx(0.25, abs=0.05)
    assert found["p_chance"] < 0.01 and "90% of it takes 25%" in escalation_verdict(found)


def test_a_stronger_engine_that_is_worse_gains_nothing():
    assert "nothing to gain" in escalation_verdict(escalate(REFERENCES, [0] * 20, WEAK, REFERENCES, "de"))


def test_the_command_reads_json_results_and_draws(sightword, tmp_path):
    results = (json.dumps({"translation": line, "review": ["Unsure."] * (line == "Xyz")}) for line in WEAK)
    (weak := tmp_path / "weak.jsonl").write_text("\n".join(results))
    (right := tmp_path / "right.txt").write_text("\n".join(REFERENCES), "utf-8")
    options = ("--strong", right, "--ref", right, "--to", "de")
    result = sightword("semd", "sweep", "--weak", weak, *options, "--plot", tmp_path / "curve.svg")
    assert "25% of all, and bring 100% of the gain" in result.out
    assert "<svg" in (tmp_path / "curve.svg").read_text("utf-8")
    assert "translate --json" in sightword("semd", "sweep", "--weak", right, *options).err
