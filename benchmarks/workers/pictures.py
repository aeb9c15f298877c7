"""Encode photos with Sightword, or with transformers in the dtype that `system` names."""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import torch
from PIL import Image
from torch import Tensor

Encode = Callable[[list[str]], Tensor]

# On a CPU, transformers gains little from larger batches.
PEER_BATCH = {"siglip2": 4, "mae": 4, "resnet50": 8}


def load_sightword(job: dict[str, Any]) -> Encode:
    from sightword.vision.encoders import load_encoder

    return load_encoder(job["encoder"]).encode


def load_transformers(job: dict[str, Any]) -> Encode:
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    name, dtype = job["encoder"], getattr(torch, job["system"])
    if name == "siglip2":
        model = transformers.SiglipVisionModel.from_pretrained(job["repository"], dtype=dtype)
        mean, deviation, resampling = [0.5] * 3, [0.5] * 3, Image.Resampling.BILINEAR
    else:
        unmasked = {"mask_ratio": 0.0} if name == "mae" else {}
        model = transformers.AutoModel.from_pretrained(job["repository"], dtype=dtype, **unmasked)
        mean, deviation, resampling = [0.485, 0.456, 0.406], [0.229, 0.224, 0.225], Image.Resampling.BICUBIC
    model.to(memory_format=torch.channels_last)

    @torch.inference_mode()
    def encode_batch(photos: list[str]) -> Tensor:
        resized = np.stack([Image.open(photo).convert("RGB").resize((224, 224), resampling) for photo in photos])
        colours = (torch.from_numpy(resized) / 255 - torch.tensor(mean)) / torch.tensor(deviation)
        pixels = colours.permute(0, 3, 1, 2).to(dtype)
        if name != "mae":
            return model(pixels).pooler_output.float().flatten(1)[:, None]
        patches = model(pixels, noise=torch.arange(196.0).expand(len(photos), -1)).last_hidden_state[:, 1:]
        return patches.float().unflatten(1, (2, 7, 2, 7)).mean((2, 4)).flatten(1, 2)

    size = PEER_BATCH[name]
    return lambda photos: torch.cat([encode_batch(photos[i : i + size]) for i in range(0, len(photos), size)])


def main() -> None:
    job = json.loads(Path(sys.argv[1]).read_bytes())
    started = time.perf_counter()
    encode = (load_sightword if job["system"] == "sightword" else load_transformers)(job)
    loading = time.perf_counter() - started
    encode(job["photos"][: len(job["photos"]) // 2][:8])  # oneDNN builds its kernels on first use.
    started = time.perf_counter()
    features = encode(job["photos"])
    seconds = time.perf_counter() - started
    np.save(job["output"], features.numpy())
    print(json.dumps({"seconds": seconds, "loading": loading}))


if __name__ == "__main__":
    main()
