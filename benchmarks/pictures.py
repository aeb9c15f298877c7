"""Encoding photos, from their files to their features, against transformers in bf16."""

from importlib.metadata import distributions
from pathlib import Path

import numpy as np

from benchmarks.harness import PYTHON, TORCH, Bench, peer_python, print_table

REPOSITORIES = {
    "siglip2": "google/siglip2-base-patch16-224",
    "mae": "facebook/vit-mae-base",
    "resnet50": "microsoft/resnet-50",
}
TRANSFORMERS = "5.27.1"
PHOTOS = 128
# float32 is only the yardstick for accuracy, so it needs few photos.
PHOTOS_IN_FP32 = 16


def benchmark(bench: Bench) -> None:
    peer = transformers_python()
    photos = sorted((bench.data / "images").glob("*.jpg"))[: bench.lines or PHOTOS]
    rows = []
    for encoder, repository in REPOSITORIES.items():
        job = {"encoder": encoder, "repository": repository, "output": bench.scratch / "features.npy"}
        bench.worker(peer, "pictures", system="float32", photos=photos[:PHOTOS_IN_FP32], **job)
        exact = np.load(bench.scratch / "features.npy")
        peer_seconds = 0.0
        for name, python, system in (("transformers bf16", peer, "bfloat16"), ("Sightword", PYTHON, "sightword")):
            run = bench.worker(python, "pictures", system=system, photos=photos, **job)
            features = np.load(bench.scratch / "features.npy")[: len(exact)]
            peer_seconds = peer_seconds or run.result["seconds"]
            rows.append(
                {
                    "encoder": encoder,
                    "system": name,
                    "photos/s": len(photos) / run.result["seconds"],
                    "ratio": peer_seconds / run.result["seconds"],
                    "loading, s": run.result["loading"],
                    "peak MB": run.peak_megabytes,
                    "cosine with fp32": f"{mean_cosine(features, exact):.4f}",
                }
            )
    print_table(f"Encoding {len(photos)} photos", rows)


def transformers_python() -> Path:
    """This one, if the research extra has brought that very release."""
    if any(each.version == TRANSFORMERS for each in distributions(name="transformers")):
        return PYTHON
    return peer_python("transformers", pip=[TORCH, f"transformers=={TRANSFORMERS}", "sentencepiece", "pillow"])


def mean_cosine(one: np.ndarray, other: np.ndarray) -> float:
    return float((np.vecdot(one, other) / np.sqrt(np.vecdot(one, one) * np.vecdot(other, other))).mean())
