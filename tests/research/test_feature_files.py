"""The experiments on a run that was trained on a file of features, with no picture on disk."""

import json
import shutil

import numpy as np
import pytest

from sightword.cli.main import main
from tests.tiny import save_tiny_model
from tests.training.toy import train_arguments, write_toy_data


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("features")
    settings = [*write_toy_data(folder / "data"), "training.epochs=12", "training.warmup=10", "training.rate=0.01"]
    with pytest.raises(SystemExit) as stop:
        main(train_arguments("selective-attention", folder / "data", folder / "run", settings))
    assert not stop.value.code
    return folder


@pytest.fixture
def run(sightword, folder):
    common = ["--data", folder / "data", "--split", "val", "--to", "de", "--beam", 1, "--json"]
    return lambda *command, model=folder / "run": sightword(*command, *common, "--model", model)


def test_the_runs_own_file_is_probed_and_swept(run):
    probed = json.loads(run("probe").out)
    whole = probed["sources"]["whole"]
    assert (probed["lines"], probed["looks"]) == (20, True)
    assert whole["own"] > whole["swapped"] + 20
    assert json.loads(run("semd", "sweep").out)["multimodal"]["bleu"] == whole["own"]
    always = json.loads(run("semd", "routers").out.splitlines()[1])
    assert always["captions"]["quality"] == pytest.approx(whole["own"], abs=1e-3)


def test_a_shared_model_is_given_a_file_of_the_splits_pictures(run, folder, tmp_path):
    model = shutil.copytree(folder / "run", tmp_path / "model", ignore=shutil.ignore_patterns("run.json"))
    names = (folder / "data/names.txt").read_text().split()
    rows = [names.index(f"val{number}.jpg") for number in (3, 2, 1, 0)]
    np.save(tmp_path / "val.npy", np.load(folder / "data/features.npy")[rows])
    (tmp_path / "val.names.txt").write_text("\n".join(names[row] for row in rows))
    probed = json.loads(run("probe", "--features", tmp_path / "val.npy", model=model).out)
    assert probed["lines"] == 4
    assert probed["sources"]["whole"]["own"] > probed["sources"]["whole"]["swapped"]


@pytest.mark.parametrize(
    ("array", "name", "fusion", "cause"),
    [
        (np.ones((1, 4, 9)), "val0.jpg", True, "width 16, and these have 9"),
        (np.ones((1, 4, 16)), "other.jpg", True, "has a picture in"),
        (np.full((1, 4, 16), np.nan), "val0.jpg", True, "not finite"),
        (np.ones((1, 4, 16)), "val0.jpg", False, "has no fusion"),
    ],
)
def test_a_file_that_does_not_fit_is_refused(run, folder, tmp_path, array, name, fusion, cause):
    np.save(tmp_path / "f.npy", array)
    (tmp_path / "f.names.txt").write_text(name)
    model = folder / "run" if fusion else save_tiny_model(tmp_path / "blind")
    result = run("probe", "--features", tmp_path / "f.npy", model=model)
    assert result.code == 2 and cause in result.err
