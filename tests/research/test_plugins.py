"""The example of docs/extending.md from training to probing, and the names that a stranger's model may not use."""

import json
import re
import shlex
import shutil
import sys
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file

from sightword.errors import UserError
from sightword.model.fusion import fusion_class
from sightword.vision.encoders import load_encoder
from sightword.vision.store import FeatureStore
from tests.tiny import picture, save_tiny_model
from tests.training.toy import TINY

ROOT = Path(__file__).parent.parent.parent
FILM, COLOURS = ((ROOT / "examples/plugins" / name).read_text("utf-8") for name in ("film.py", "colours.py"))
LEAVES_A_MARK = "\nopen('ran', 'w').close()\n"
GERMAN = {"red": "rot", "blue": "blau", "yellow": "gelb", "green": "grün"}


@pytest.fixture(autouse=True)
def write(tmp_path, monkeypatch, empty_cache):
    """Writes a file in the current folder, which is on the path as under `python -m`, and forgets its modules."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def forget():
        for name in ("film", "colours", "mine", "mine.methods", "mine.methods.film"):
            sys.modules.pop(name, None)

    def write(name, text):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
        sys.path_importer_cache.pop(str(tmp_path), None)
        forget()

    yield write
    forget()


def test_the_documented_example_trains_resumes_translates_and_is_probed(sightword, write, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "examples/plugins")
    for split, times in {"train": 40, "val": 2, "test": 5}.items():
        rows = [f"The car is painted.,{colour}.png,Das Auto ist {word}." for colour, word in GERMAN.items()]
        write(f"multi30k/{split}.csv", "\n".join(["text,image,reference", *rows * times]))
    for colour in GERMAN:
        Path(f"multi30k/{colour}.png").write_bytes(picture(colour))
    page = (ROOT / "docs/extending.md").read_text("utf-8").replace("\\\n", "")
    train, probe = map(shlex.split, re.findall(r"^sightword (.+)", page, re.MULTILINE))
    settings = [*TINY, "training.epochs=15", "training.warmup=10", "training.rate=0.01"]
    train += [part for setting in settings for part in ("--set", setting)]

    assert sightword(*train, "--max-steps", 3).code == 0
    early = load_file("runs/film/weights.safetensors")["fusion.scale_and_shift.weight"].clone()
    assert "Resuming at step 3" in sightword(*train).err
    assert not load_file("runs/film/weights.safetensors")["fusion.scale_and_shift.weight"].equal(early)
    write("forgets the modules", "")
    for colour in ("red", "blue"):
        shown = ["--image", f"multi30k/{colour}.png", "--to", "de", "--model", "runs/film"]
        assert sightword("translate", "The car is painted.", *shown).out == f"Das Auto ist {GERMAN[colour]}.\n"
    assert json.loads(sightword(*probe, "--json").out)["looks"]


@pytest.mark.parametrize(
    ("name", "files", "cause"),
    [
        ("os:system", {}, "not a subclass"),
        ("torch.nn:Linear", {}, "not a subclass"),
        ("os:path.join", {}, "There is no fusion method"),
        (["a", "list"], {}, "is damaged"),
        ("absent:Film", {}, "PYTHONPATH"),
        ("script:Film", {"script.py": "class Film: ..."}, "must define the class Film and import"),
        ("script:Other", {"script.py": FILM}, "must define the class Other"),
        ("package.absent:Film", {"package/__init__.py": ""}, "PYTHONPATH"),
        ("download.model.code:Film", {"download/model/code.py": FILM}, "comes with a model"),
        ("download.code:Film", {"download/__init__.py": "", "download/code.py": FILM}, "comes with a model"),
        ("download:Film", {"download/__init__.py": FILM}, "comes with a model"),
        ("beside:Film", {"beside.py": FILM, "sightword.json": ""}, "comes with a model"),
    ],
)
def test_a_strangers_model_runs_no_code(sightword, write, name, files, cause):
    header = save_tiny_model(Path("download/model"), fusion=True) / "sightword.json"
    header.write_text(header.read_text().replace('"consqa"', json.dumps(name)))
    for path, text in files.items():
        write(path, text + LEAVES_A_MARK)
    result = sightword("translate", "A dog.", "--to", "de", "--model", "download/model")
    assert result.code == 2 and cause in result.err
    assert not Path("ran").exists()


def test_a_strangers_encoder_runs_no_code(sightword, write):
    header = save_tiny_model(Path("model"), fusion=True) / "sightword.json"
    header.write_text(header.read_text().replace('"mae"', '"model.colours:Colours"'))
    write("model/colours.py", COLOURS + LEAVES_A_MARK)
    shutil.copy(ROOT / "examples/bat-animal.png", "bat.png")
    result = sightword("translate", "A bat.", "--image", "bat.png", "--to", "de", "--model", "model")
    assert result.code == 2 and "comes with a model" in result.err
    assert not Path("ran").exists()


def test_a_class_may_lie_deep_in_a_package(write):
    write("mine/methods/film.py", FILM)
    assert fusion_class("mine.methods.film:Film").__name__ == "Film"


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (FILM.replace("def mix", "def blend"), "must define mix"),
        (FILM + "import absent", "No module named 'absent'"),
        (FILM + "(", "was never closed"),
    ],
    ids=["abstract", "import", "syntax"],
)
def test_a_faulty_fusion_is_explained(write, source, cause):
    write("film.py", source)
    with pytest.raises(UserError, match=cause):
        fusion_class("film:Film")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [("width, size", "depth, size", "must set width"), ("return pixels", "return pixels[:, :2]", r"\(1, 2, 28, 28\)")],
)
def test_a_faulty_encoder_is_explained(write, old, new, cause):
    write("colours.py", COLOURS.replace(old, new))
    with pytest.raises(UserError, match=cause):
        load_encoder("colours:Colours").encode([picture()])


def test_an_edited_encoder_meets_no_stale_features(write):
    write("colours.py", COLOURS)
    before = FeatureStore(None, "colours:Colours").features_of([picture()])[:]
    write("colours.py", COLOURS.replace("return pixels", "return -pixels"))
    assert torch.equal(FeatureStore(None, "colours:Colours").features_of([picture()])[:], -before)
