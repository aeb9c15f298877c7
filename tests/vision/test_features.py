import numpy as np
import pytest
import torch

from sightword.errors import UserError
from sightword.vision.features import FeatureFile, dequantize, quantize


@pytest.fixture
def feature_file(tmp_path):
    def write(array, names):
        np.save(tmp_path / "features.npy", array)
        (tmp_path / "names.txt").write_text(names, encoding="utf-8", newline="")
        return FeatureFile(tmp_path / "features.npy", tmp_path / "names.txt")

    return write


def test_small_dimensions_survive_beside_an_outlier():
    features = torch.randn(3, 768, generator=torch.Generator().manual_seed(0))
    features[:, 0], features[2] = 150, 0
    error = dequantize(*quantize(features)) - features
    assert error[:2, 1:].std() < 0.06
    assert not error[2].any()


def test_rows_are_joined_by_name(feature_file):
    file = feature_file(np.float16([[1], [2], [3]]), "\ufeffphotos\\c.jpg\r\na.jpg#12\r\n b.jpg\r\n\r\n")
    assert file.features_of(["a.jpg", "train/b.jpg", "c.jpg", "a.jpg#7"])[:].flatten().tolist() == [2, 3, 1, 2]
    assert "elsewhere/c.jpg" not in file
    with pytest.raises(UserError, match=r"does not list the picture d\.jpg"):
        file.features_of(["d.jpg"])


def test_a_name_that_fits_two_rows_is_refused(feature_file):
    with pytest.raises(UserError, match="could be"):
        feature_file(np.eye(2), "red/a.jpg\nblue/a.jpg\n").features_of(["a.jpg"])


def test_convolutional_maps_load_with_channels_first_or_last(feature_file):
    maps = np.random.default_rng(0).random((1, 5, 2, 2), np.float32)
    for array in (maps, maps.transpose(0, 2, 3, 1)):
        features = feature_file(array, "a.jpg").features_of(["a.jpg"])[:]
        assert features.shape == (1, 4, 5)
        assert features[0, 1].tolist() == maps[0, :, 0, 1].tolist()


@pytest.mark.parametrize(
    ("array", "names", "message"),
    [
        (np.eye(3), "a\nb\n", "3 rows, but .* 2 names"),
        (np.eye(2), "a\na\n", "names a twice"),
        (np.ones(2), "a\nb\n", "has shape"),
        (np.array([{}, {}]), "a\nb\n", "not a whole .npy array"),
    ],
)
def test_files_that_do_not_fit_are_refused(feature_file, array, names, message):
    with pytest.raises(UserError, match=message):
        feature_file(array, names)
