"""What all commands share: the version, missing extras, a full disk, and outputs that are also inputs."""

import errno
import gc
import os
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest

from sightword.runtime.extras import MODULES_OF_EXTRA
from tests.tiny import picture, save_tiny_model
from tests.training.questions.toy_corpus import write_corpus

WITHOUT_EXTRAS = """
import shlex, sys
sys.modules.update(dict.fromkeys(sys.argv[1].split()))  # None makes an import fail.
from sightword.cli.main import main

for command in sys.argv[2:]:
    try:
        main(shlex.split(command))
    except SystemExit as stop:
        print("exit", stop.code or 0, file=sys.stderr)
"""


def test_version(sightword):
    result = sightword("--version")
    assert (result.code, result.out) == (0, f"sightword {version('sightword')}\n")


def test_the_garbage_collector_is_tuned_only_while_a_command_runs(sightword, monkeypatch):
    usual, seen = gc.get_threshold(), []
    monkeypatch.setattr("sightword.model.shipped.shipped_models", lambda: seen.append(gc.get_threshold()) or [])
    sightword("models")
    assert seen[0][0] > usual[0] and gc.get_threshold() == usual


def test_the_collector_is_off_for_one_sentence_and_on_again_afterwards(sightword, monkeypatch):
    seen = []
    monkeypatch.setattr("sightword.jobs.running.translate_sentence", lambda *_: seen.append(gc.isenabled()))
    assert sightword("translate", "A dog.", "--to", "de").code == 0
    assert (seen, gc.isenabled(), gc.get_freeze_count()) == ([False], True, 0)


def test_without_extras_translating_works_and_research_says_what_to_install(tmp_path):
    model, lines = save_tiny_model(tmp_path / "model"), tmp_path / "lines.txt"
    lines.write_text("A dog runs.\n")
    write_corpus(tmp_path)
    working = [
        f"translate 'A dog runs.' --to de --model {model}",
        f"translate --input {lines} --output {tmp_path}/lines.de.txt --to de --model {model}",
        f"score 'A dog.' 'Ein Hund.' --to de --model {model}",
        f"questions --data {tmp_path} --to de --all-lines --cloze --output {tmp_path}/questions.jsonl",
        "semd score 'A dog runs.'",
    ]
    refused = [
        f"evaluate --hyp {lines} --ref {lines} --to de",
        f"train transformer --data {tmp_path} --to de --out {tmp_path}/run",
        f"probe --data {tmp_path} --to de",
        f"report --hyp {lines} --ref {lines} --to de --output {tmp_path}/report.html",
        f"lexicon {tmp_path} --to de",
        f"semd build {lines} --output {tmp_path}/semd.tsv",
        f"semd build {lines} --method sbert --output {tmp_path}/semd.tsv",
        f"semd routers --data {tmp_path} --to de",
        f"semd sweep --data {tmp_path} --to de",
    ]
    hidden = " ".join(module for modules in MODULES_OF_EXTRA.values() for module in modules)
    ran = subprocess.run([sys.executable, "-c", WITHOUT_EXTRAS, hidden, *working, *refused], capture_output=True)
    report = ran.stderr.decode()
    assert report.count("exit 0") == len(working), report
    assert report.count("pip install '.[research]'\nexit 2") == len(refused), report
    assert not (tmp_path / "run").exists()


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_standard_output_gets_one_message():
    with Path("/dev/full").open("w") as full:
        ran = subprocess.run([sys.executable, "-m", "sightword", "models"], stdout=full, stderr=subprocess.PIPE)
    assert (ran.returncode, ran.stderr.count(b"\n")) == (2, 1)
    assert b"Free some space" in ran.stderr


def test_a_full_disk_names_the_file_and_leaves_nothing(sightword, tmp_path, monkeypatch):
    def full(*_, **__):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    before, output = {*write_corpus(tmp_path).iterdir()}, tmp_path / "questions.jsonl"
    monkeypatch.setattr("sightword.training.questions.pairs.print", full, raising=False)
    result = sightword("questions", "--data", tmp_path, "--to", "de", "--all-lines", "--cloze", "--output", output)
    assert result.code == 2 and f"Cannot write {output}" in result.err
    assert {*tmp_path.iterdir()} == before


@pytest.mark.parametrize(
    ("victim", "command"),
    [
        ("photo.npy", "features photo.npy --output photo.npy"),
        ("a.names.txt", "features a.names.txt --output a.npy"),
        ("de.npz", "lexicon . --to de --labels de.npz --output ."),
        ("train.jsonl", "questions --data . --to de --cloze --output train.jsonl"),
        ("encoder/model.bin", "semd build lines.txt --method sbert --encoder encoder --output encoder/model.bin"),
        ("lines.txt", "semd build lines.txt --output lines.txt"),
        ("run/sightword.json", "probe --data . --to de --model run --output run/sightword.json"),
        ("page.html", "report --hyp page.html --ref lines.txt --to de --output page.html"),
    ],
)
def test_no_command_writes_over_what_it_reads(sightword, tmp_path, monkeypatch, victim, command):
    monkeypatch.chdir(tmp_path)
    Path("lines.txt").write_text("A dog runs.\n")
    content = picture() if "features" in command else b'{"format": 1, "languages": "en-de", "text": "A dog."}\n'
    Path(victim).parent.mkdir(exist_ok=True)
    Path(victim).write_bytes(content)
    result = sightword(*command.split())
    assert result.code == 2 and "another name" in result.err
    assert Path(victim).read_bytes() == content
