"""Translating titles that each have a photo of two megapixels, against transformers only encoding those photos."""

import json
import statistics

from benchmarks.catalogues import titles, write_csv, write_photos
from benchmarks.harness import Bench, print_table
from benchmarks.pictures import REPOSITORIES, transformers_python

TITLES = 1000
# Its rate does not depend on their number.
PHOTOS_FOR_PEER, PHOTOS_TO_CHOOSE_PRECISION = 48, 2
PRECISIONS = ("float32", "bfloat16")


def benchmark(bench: Bench) -> None:
    texts, table = titles(bench.lines or TITLES), bench.scratch / "titles.csv"
    photos = write_photos(bench.scratch, sorted((bench.data / "images").glob("*.jpg")), len(texts))
    write_csv(table, ["text", "image"], zip(texts, photos, strict=True))

    def peer_rate(precision: str, count: int) -> float:
        job = {"encoder": "siglip2", "repository": REPOSITORIES["siglip2"], "output": bench.scratch / "features.npy"}
        run = bench.worker(transformers_python(), "pictures", system=precision, photos=photos[:count], **job)
        return len(photos[:count]) / run.result["seconds"]

    precision = max(PRECISIONS, key=lambda each: peer_rate(each, PHOTOS_TO_CHOOSE_PRECISION))
    theirs = peer_rate(precision, PHOTOS_FOR_PEER)
    bench.sightword("translate", "Bat", "--image", photos[0], "--to", "de")  # converts and caches the models
    run = bench.sightword("translate", "--input", table, "--to", "de", "--json")
    encoded = statistics.mean(json.loads(line)["used_image"] for line in run.output.splitlines())
    row: dict[str, object] = {
        "Sightword, whole process, titles/s": len(texts) / run.seconds,
        f"transformers in {precision}, loaded, photos/s": theirs,
        "ratio": len(texts) / run.seconds / theirs,
        "photos encoded": f"{encoded:.0%}",
        "peak MB": run.peak_megabytes,
    }
    print_table(f"{len(texts):,} titles with their photos", [row])
