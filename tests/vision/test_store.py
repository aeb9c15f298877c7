import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
import torch
from PIL import Image

from sightword.errors import UserError
from sightword.vision import store
from sightword.vision.encoders import ENCODERS, PictureEncoder, load_encoder
from sightword.vision.features import FeatureFile
from sightword.vision.store import FeatureStore


@pytest.fixture(autouse=True)
def encoded(tiny_encoder, empty_cache, monkeypatch):
    """Every picture that has gone through an encoder."""
    tiny_encoder("mae")
    seen, encode = [], PictureEncoder.encode
    monkeypatch.setattr(PictureEncoder, "encode", lambda self, batch: seen.extend(batch) or encode(self, batch))
    monkeypatch.setattr(store, "PICTURES_PER_WRITE", 2)
    return seen


def stored(pictures, grid=2):
    return FeatureStore(None, "mae", grid).features_of(pictures)[:]


def test_the_store_returns_the_encoders_features_in_the_order_asked(photos):
    stored(photos)
    torch.testing.assert_close(stored(photos[::-1]), load_encoder("mae").encode(photos[::-1]), rtol=0.02, atol=0.02)


def test_pictures_are_known_by_content(photos, encoded):
    before = stored([photos[0], photos[0].read_bytes(), photos[1]])
    assert len(encoded) == 2
    photos[0].write_bytes(photos[1].read_bytes())
    assert torch.equal(stored(photos[:1])[0], before[2])
    assert stored(photos[:1], grid=4).shape == (1, 16, 64)


def test_a_complete_store_needs_no_encoder(photos, monkeypatch):
    before = stored(photos)
    monkeypatch.delattr(store, "load_encoder")
    assert torch.equal(stored(photos), before)


def test_a_write_cut_short_is_resumed(photos, encoded):
    stored(photos)
    path = FeatureStore(None, "mae").path
    whole = path.read_bytes()
    path.write_bytes(whole[: len(whole) * 3 // 4])
    encoded.clear()
    stored(photos)
    assert encoded == photos[4:]
    assert path.read_bytes() == whole


@pytest.mark.parametrize("place", [5, 70, 200, -1], ids=["key", "scale", "value", "checksum"])
def test_a_damaged_record_is_encoded_again_once(photos, encoded, place):
    before, path = stored(photos), FeatureStore(None, "mae").path
    damaged = bytearray(path.read_bytes())
    damaged[place] ^= 0xC1
    path.write_bytes(damaged)
    encoded.clear()
    for _ in range(2):
        torch.testing.assert_close(stored(photos), before, rtol=0.02, atol=0.02)
    assert len(encoded) == 1


def test_a_damaged_description_loses_nothing(photos, encoded):
    before = stored(photos)
    (FeatureStore(None, "mae").folder / "store.json").write_bytes(b"\xff\x00")
    assert torch.equal(stored(photos), before)
    assert len(encoded) == len(photos)


def test_a_store_of_bicubic_pictures_opens_and_stays_of_one_kind(photos, encoded, monkeypatch, caplog):
    with monkeypatch.context() as earlier_release:
        earlier_release.setitem(ENCODERS, "mae", replace(ENCODERS["mae"], resampling=Image.Resampling.BICUBIC))
        stored(photos[:2])
        bicubic = load_encoder("mae").encode(photos)
        description = FeatureStore(None, "mae").folder / "store.json"
        description.write_text(json.dumps({"format": 2, "encoder": ENCODERS["mae"].repository, "grid": 2}))
    bilinear = load_encoder("mae").encode(photos)

    def nearer_bicubic(features):
        return ((features - bicubic).norm(dim=(1, 2)) < (features - bilinear).norm(dim=(1, 2))).tolist()

    encoded.clear()
    assert nearer_bicubic(stored(photos)) == [True] * 6
    assert encoded == photos[2:] and "bicubic" in caplog.text
    description.unlink()
    assert nearer_bicubic(stored(photos)) == [False] * 6


def test_writers_that_share_a_store_encode_each_picture_once(photos, encoded):
    with ThreadPoolExecutor() as pool:
        forwards, backwards = pool.map(stored, [photos, photos[::-1]])
    assert sorted(encoded) == photos
    assert torch.equal(forwards, backwards.flip(0))


def test_a_store_from_a_later_release_is_refused():
    (FeatureStore(None, "mae").folder / "store.json").write_text('{"format": 3, "encoder": ""}')
    with pytest.raises(UserError, match="format version 3"):
        FeatureStore(None, "mae")


def test_the_command_fills_the_store_and_exports_it(sightword, photos, tmp_path):
    (photos[0].parent / "._0.png").write_text("left by macOS")
    assert json.loads(sightword("features", photos[0], "--json").out)["encoded"] == 1
    result = sightword("features", photos[0].parent, "--output", tmp_path / "mae.npy", "--json")
    assert json.loads(result.out).items() >= {"pictures": 6, "encoded": 5}.items()
    assert np.load(tmp_path / "mae.npy").shape == (6, 4, 64)
    exported = FeatureFile(tmp_path / "mae.npy", tmp_path / "mae.names.txt").features_of(["3.png"])
    assert torch.equal(exported[:], stored(photos[3:4]))


def test_a_broken_picture_is_named_and_earlier_work_is_kept(sightword, photos):
    photos[5].write_bytes(photos[5].read_bytes()[:60])
    result = sightword("features", photos[0].parent)
    assert result.code == 2 and "5.png" in result.err
    assert len(FeatureStore(None, "mae")) == 4
