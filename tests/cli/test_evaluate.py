import json
import statistics
import sys

import pytest

from sightword.metrics.comet import split_command

REFERENCE = [f"Ein Hund läuft {count} Mal über die grüne Wiese." for count in range(30)]
WORSE = [line.replace("läuft", "geht").replace("grüne", "große") for line in REFERENCE]

# Writes what `comet-score --to_json` writes: 0.9 for a line equal to its reference, else 0.5.
COMET_STAND_IN = """
import json, sys
option = dict(zip(sys.argv[1::2], sys.argv[2::2]))
pairs = zip(open(option["-t"], encoding="utf-8"), open(option["-r"], encoding="utf-8"))
lines = [{"COMET": 0.9 if ours == theirs else 0.5} for ours, theirs in pairs]
json.dump({option["-t"]: lines}, open(option["--to_json"], "w"))
"""


@pytest.fixture
def write(tmp_path):
    def write(name, lines, end="\n", encoding="utf-8"):
        (tmp_path / name).write_bytes("".join(line + end for line in lines).encode(encoding))
        return tmp_path / name

    return write


def test_json_has_every_metric_and_a_signature(sightword, write):
    saved_on_windows = write("hyp", [*REFERENCE, ""], "\r\n", "utf-8-sig")
    run = sightword("evaluate", "--hyp", saved_on_windows, "--ref", write("ref", REFERENCE), "--to", "de", "--json")
    result = json.loads(run.out)
    assert (result["bleu"], result["chrf"], result["ter"]) == (100, 100, 0)
    assert result["meteor"] > 99
    assert all(part in result["signature"] for part in ("BLEU|", "chrF2|", "TER|", "METEOR|", "tok:13a"))


def test_later_systems_are_tested_against_the_first(sightword, write):
    reference = write("ref", REFERENCE)
    arguments = ["evaluate", "--hyp", reference, "--hyp", write("worse", WORSE), "--ref", reference, "--to", "de"]
    first, second = map(json.loads, sightword(*arguments, "--json").out.splitlines())
    assert "p_values" not in first
    assert all(p < 0.05 for p in second["p_values"].values())
    table = sightword(*arguments).out
    assert f"{second['bleu']:.2f}*" in table and "paired randomisation" in table


def test_the_seeds_of_a_system_give_a_mean_and_a_spread(sightword, write, tmp_path):
    files = []
    for seed, wrong in ((1, 10), (2, 12), (10, 14)):
        (tmp_path / f"run [a]/seed-{seed}").mkdir(parents=True)
        files.append(write(f"run [a]/seed-{seed}/test.de", WORSE[:wrong] + REFERENCE[wrong:]))
    (tmp_path / "run [a]/seed-notes").mkdir()
    write("run [a]/seed-notes/test.de", ["not a run"])
    common = ["evaluate", "--ref", write("ref", REFERENCE), "--to", "de"]
    singly = [json.loads(sightword(*common, "--hyp", path, "--json").out)["bleu"] for path in files]

    common += ["--hyp", write("worse", WORSE)]
    pattern = tmp_path / "run [a]/seed-*/test.de"
    _, group = map(json.loads, sightword(*common, "--hyp", pattern, "--json").out.splitlines())
    assert (group["system"], group["runs"]) == (str(pattern), 3)
    expected = (statistics.mean(singly), statistics.stdev(singly))
    assert (group["bleu"], group["deviations"]["bleu"]) == pytest.approx(expected, abs=1e-3)
    one_by_one = sightword(*common, *(part for path in files for part in ("--hyp", path))).out
    assert "{:.2f} ± {:.2f}*".format(*expected) in one_by_one and "(3 runs)" in one_by_one
    assert "Nothing matches" in sightword(*common, "--hyp", tmp_path / "seed-*/test.de").err


def test_unequal_line_counts_name_both(sightword, write):
    run = sightword("evaluate", "--hyp", write("hyp", WORSE[:17]), "--ref", write("ref", REFERENCE), "--to", "de")
    assert run.code == 2
    assert "hyp has 17" in run.err
    assert "ref has 30" in run.err


def test_comet_comes_from_the_users_command(sightword, write):
    reference, half = write("ref", REFERENCE), write("hyp", REFERENCE[:15] + WORSE[15:])
    arguments = ["evaluate", "--hyp", half, "--ref", reference, "--to", "de", "--json", "--comet"]
    command = f'"{sys.executable}" "{write("comet.py", [COMET_STAND_IN])}"'
    assert json.loads(sightword(*arguments, command, "--src", reference).out)["comet"] == pytest.approx(70)
    assert "--src" in sightword(*arguments, command).err
    missing = sightword(*arguments, reference.parent / "no-such-command", "--src", reference)
    assert missing.code == 2
    assert "unbabel-comet" in missing.err


@pytest.mark.parametrize(
    ("command", "windows", "expected"),
    [
        (r"comet\Scripts\comet-score --gpus 0", True, [r"comet\Scripts\comet-score", "--gpus", "0"]),
        (r'"C:\My tools\comet-score.exe" --model D:\m#1', True, [r"C:\My tools\comet-score.exe", "--model", r"D:\m#1"]),
        (r"C:\Users\O'Neil\comet-score", True, [r"C:\Users\O'Neil\comet-score"]),
        (r"my\ tools/comet-score --model 'a b'", False, ["my tools/comet-score", "--model", "a b"]),
    ],
)
def test_a_comet_command_keeps_its_paths(command, windows, expected):
    assert split_command(command, windows) == expected
