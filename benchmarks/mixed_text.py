"""Titles, descriptions and news, English to German: Sightword's command line against CTranslate2, as whole processes.

    python -m benchmarks.mixed_text DATA [--lines N]

DATA holds `products/` and `news/`; docs/quality.md describes each set and where it is from.
"""

import argparse
import csv
import random
import re
import tempfile
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from sacrebleu import corpus_chrf

from benchmarks.harness import Bench, Finished, add_run_options, print_table
from benchmarks.toolkits import ctranslate2_t5

LINES = 600
PEER_BATCH = 64  # sentences
WARM_UP = "Oak Rack for 12 Bottles"


class Line(NamedTuple):
    kind: str
    text: str
    reference: str


class Run(NamedTuple):
    finished: Finished
    translations: list[str]


def mixed_lines(data: Path) -> list[Line]:
    """Shuffled, so that any number of them from the start is the same mix."""
    tables = (
        ("titles", "titles.tsv", "de"),
        ("titles", "shop-titles-de.tsv", "reference"),
        ("descriptions", "descriptions-de.tsv", "reference"),
    )
    lines = [
        Line(kind, row["text"], row[column])
        for kind, name, column in tables
        for row in csv.DictReader(_lines_of(data / "products" / name), delimiter="\t", quoting=csv.QUOTE_NONE)
    ]
    news = (_lines_of(data / "news" / f"news.{code}") for code in ("en", "de"))
    lines += [Line("news", *pair) for pair in zip(*news, strict=True)]
    return random.Random(0).sample(lines, len(lines))


def run_sightword(bench: Bench, lines: list[Line]) -> Run:
    """With every default. A first, untimed command downloads, converts and compiles what a first use does."""
    source, target = bench.scratch / "mixed.en.txt", bench.scratch / "mixed.de.txt"
    source.write_text("".join(f"{line.text}\n" for line in lines), "utf-8")
    bench.sightword("translate", WARM_UP, "--to", "de")
    finished = bench.sightword("translate", "--input", source, "--output", target, "--to", "de")
    return Run(finished, _lines_of(target))


def run_ctranslate2(bench: Bench, lines: list[Line], beam: int, batch: int) -> Run:
    """It is handed the descriptions cut into sentences, on which it is both faster and better."""
    python, files = ctranslate2_t5(bench)
    cut = [re.split(r"(?<=[.!?])\s+", line.text) if line.kind == "descriptions" else [line.text] for line in lines]
    job = {"beam": beam, "batch": batch, "workers": bench.threads, "singly": False, "is_cold": True, **files}
    bench.worker(python, "ctranslate2_t5", texts=[WARM_UP], **job)
    finished = bench.worker(python, "ctranslate2_t5", texts=[text for texts in cut for text in texts], **job)
    written = iter(finished.result["translations"])
    return Run(finished, [" ".join(islice(written, len(texts))) for texts in cut])


def compare(bench: Bench, peer_batch: int) -> None:
    lines = mixed_lines(bench.data)[: bench.lines or LINES]
    ours = run_sightword(bench, lines)
    runs = {
        "Sightword": ours,
        "CTranslate2 int8, t5-base, beam 4": run_ctranslate2(bench, lines, 4, peer_batch),
        "CTranslate2 int8, t5-base, greedy": run_ctranslate2(bench, lines, 1, peer_batch),
    }
    kinds = sorted({line.kind for line in lines})
    rows: list[dict[str, object]] = [
        {
            "system": system,
            "lines/s": len(lines) / finished.seconds,
            "Sightword's lead": finished.seconds / ours.finished.seconds,
            "CPU seconds": finished.cpu_seconds,
            "peak MB": finished.peak_megabytes,
            "chrF": _chrf(lines, translations, kinds),
            **{kind: _chrf(lines, translations, [kind]) for kind in kinds},
        }
        for system, (finished, translations) in runs.items()
    ]
    mix = ", ".join(f"{sum(line.kind == kind for line in lines)} of {kind}" for kind in kinds)
    print_table(f"{len(lines)} lines ({mix}) as whole processes, on {bench.threads} threads", rows)


def _chrf(lines: list[Line], translations: list[str], kinds: list[str]) -> float:
    pairs = [(text, line.reference) for line, text in zip(lines, translations, strict=True) if line.kind in kinds]
    written, references = zip(*pairs, strict=True)
    return corpus_chrf(written, [references]).score


def _lines_of(path: Path) -> list[str]:
    return path.read_text("utf-8").splitlines()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--peer-batch", type=int, default=PEER_BATCH, help="sentences in a batch of CTranslate2")
    add_run_options(parser)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options.data.resolve(), Path(scratch), options.threads, options.avx2, options.lines)
        compare(bench, options.peer_batch)


if __name__ == "__main__":
    main()
