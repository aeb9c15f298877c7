import json

import pytest
import torch
from PIL import Image
from torch.nn import functional

from sightword.errors import UserError
from sightword.runtime.hub import pretrained_file
from sightword.runtime.precision import int8_is_exact
from sightword.vision.encoders import ENCODERS, load_encoder
from sightword.vision.vit import regions_of


def transformers_features(name, model, pixels):
    if name == "siglip2":
        return model.vision_model(pixels).pooler_output[:, None]
    if name == "siglip2-regions":
        patches, halves = model.vision_model(pixels).last_hidden_state.unflatten(1, (4, 4)), (slice(3), slice(1, 4))
        regions = [patches[:, rows, columns].flatten(1, 2) for rows in halves for columns in halves]
        return torch.stack([model.vision_model.head(region) for region in regions], dim=1)
    if name == "resnet50":
        return model.resnet(pixels).pooler_output.flatten(1)[:, None]
    in_order = {"noise": torch.arange(16.0).expand(len(pixels), -1)} if name == "mae" else {}
    patches = model.vit(pixels, **in_order).last_hidden_state[:, 1:]
    return patches.unflatten(1, (2, 2, 2, 2)).mean((2, 4)).flatten(1, 2)


@pytest.mark.parametrize("name", ENCODERS)
def test_features_equal_those_of_transformers(name, tiny_encoder, photos):
    model = tiny_encoder(name)
    encoder = load_encoder(name, grid=2, precision="fp32")
    expected = transformers_features(name, model, encoder.pixels(photos))
    torch.testing.assert_close(encoder.encode(photos), expected, rtol=1e-4, atol=1e-4)


@pytest.mark.parametrize("precision", ["int8", "bf16"])
@pytest.mark.parametrize("name", ["mae", "siglip2", "resnet50"])
def test_lower_precisions_stay_close(name, precision, tiny_encoder, photos):
    tiny_encoder(name)
    exact, rounded = (load_encoder(name, precision=one).encode(photos) for one in ("fp32", precision))
    assert (rounded - exact).norm() < 0.03 * exact.norm()


@pytest.mark.skipif(not int8_is_exact(), reason="no exact int8 kernel on this CPU")
def test_int8_features_do_not_depend_on_the_other_pictures(tiny_encoder, photos):
    tiny_encoder("mae")
    encoder = load_encoder("mae", precision="int8")
    torch.testing.assert_close(encoder.encode(photos)[2:3], encoder.encode(photos[2:3]), rtol=0, atol=0.01)


def test_a_rotated_jpeg_gives_the_features_of_the_upright_picture(tiny_encoder, photos, tmp_path):
    tiny_encoder("mae")
    upright, exif = Image.open(photos[0]), Image.Exif()
    exif[0x0112] = 6
    upright.rotate(90, expand=True).save(tmp_path / "turned.jpg", exif=exif, quality=100, subsampling=0)
    features = load_encoder("mae", precision="fp32").encode([upright, tmp_path / "turned.jpg"])
    assert functional.cosine_similarity(*features, dim=-1).min() > 0.999


@pytest.mark.parametrize(("name", "grid", "message"), [("clip", 2, "Choose from mae"), ("mae", 15, "1 to 14")])
def test_bad_settings_are_refused_before_any_download(name, grid, message):
    with pytest.raises(UserError, match=message):
        load_encoder(name, grid)


@pytest.mark.pretrained
@pytest.mark.parametrize("name", ENCODERS)
def test_pictures_are_resized_and_normalised_as_the_publisher_says(name):
    spec = ENCODERS[name]
    published = json.loads(pretrained_file(spec.repository, "preprocessor_config.json").read_bytes())
    assert [list(spec.mean), list(spec.deviation)] == [published["image_mean"], published["image_std"]]
    assert spec.resampling == published.get("resample", Image.Resampling.BILINEAR)


@pytest.mark.pretrained
def test_workers_encode_for_a_caller_in_inference_mode(monkeypatch):
    monkeypatch.setattr("sightword.vision.encoders.worker_count", lambda device: 2)
    encoder, pictures = load_encoder("resnet50"), [Image.new("RGB", (9, 9), (40 * n, 0, 0)) for n in range(5)]
    with torch.inference_mode():
        inside = encoder.encode(pictures)
    assert torch.equal(inside, encoder.encode(pictures))


def test_regions_overlap_and_the_middle_one_is_the_whole_picture():
    patches = torch.arange(14 * 14.0).view(1, 14, 14, 1)
    regions = [set(region.flatten().tolist()) for region in regions_of(patches, 3)]
    whole = regions.pop(4)
    assert len(whole) == 196 and set.union(*regions) == whole
    assert 0 in regions[0] and 195 in regions[-1] and regions[0] & regions[1] and not regions[0] & regions[2]
    assert regions_of(patches, 1)[0].equal(patches.flatten(1, 2))
