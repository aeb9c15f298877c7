from dataclasses import replace

import numpy as np
import pytest
import torch
from PIL import Image

from sightword.vision.encoders import ENCODERS

TINY = {"hidden_size": 64, "intermediate_size": 96, "num_hidden_layers": 2, "num_attention_heads": 4}


def _reference(name):
    import transformers as tf

    vit = TINY | {"image_size": 32, "patch_size": 8}
    if name == "mae":
        decoder = {"decoder_hidden_size": 16, "decoder_num_hidden_layers": 1, "decoder_intermediate_size": 8}
        return tf.ViTMAEForPreTraining(tf.ViTMAEConfig(mask_ratio=0.0, **vit, **decoder))
    if name == "vit":
        return tf.ViTForImageClassification(tf.ViTConfig(**vit))
    if name.startswith("siglip2"):
        return tf.SiglipModel(tf.SiglipConfig(vision_config=vit, text_config=TINY))
    sizes = {"embedding_size": 8, "hidden_sizes": [16, 32, 64], "depths": [2, 1, 2]}
    return tf.ResNetForImageClassification(tf.ResNetConfig(**sizes))


@pytest.fixture(scope="session")
def checkpoints():
    return {}


@pytest.fixture
def tiny_encoder(checkpoints, tmp_path_factory, monkeypatch):
    """`tiny_encoder(name)` puts a small random checkpoint in that encoder's place and returns its model."""

    def install(name):
        if name not in checkpoints:
            torch.manual_seed(0)
            model, folder = _reference(name).eval().requires_grad_(False), tmp_path_factory.mktemp(name)
            # Fresh biases, gains and batch statistics are zeros and ones, which would hide a mix-up.
            for key, tensor in model.state_dict().items():
                if tensor.is_floating_point() and not ("mae" in name and "position" in key):
                    tensor += 0.05 * torch.randn_like(tensor)
            model.save_pretrained(folder)
            checkpoints[name] = model, folder
        model, folder = checkpoints[name]
        grid = min(ENCODERS[name].largest_grid, 4)
        spec = replace(ENCODERS[name], repository=str(folder), width=64, largest_grid=grid, size=32)
        monkeypatch.setitem(ENCODERS, name, spec)
        return model

    return install


@pytest.fixture
def photos(tmp_path):
    folder, random = tmp_path / "photos", np.random.default_rng(0)
    folder.mkdir()
    for number in range(6):
        Image.fromarray(random.integers(256, size=(9, 12, 3), dtype=np.uint8)).save(folder / f"{number}.png")
    return sorted(folder.iterdir())
