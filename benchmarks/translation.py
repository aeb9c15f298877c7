"""t5-base on Multi30k's test 2016, English to German, against CTranslate2 and transformers."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

from benchmarks.harness import PYTHON, Bench, Finished, print_table
from benchmarks.toolkits import T5, ctranslate2_t5, transformers_python
from sightword.data.corpora import Example, read_split
from sightword.metrics.scores import bleu

BEAM = 4
# transformers would take a quarter of an hour over all the captions, so it is given every tenth.
TRANSFORMERS_STRIDE = 10
CTRANSLATE2_BATCHES = (16, 32, 64)
SINGLE_CAPTIONS = 30


@dataclass(frozen=True)
class Run:
    system: str
    examples: list[Example]
    finished: Finished

    @property
    def rate(self) -> float:
        return len(self.examples) / self.finished.result["seconds"]

    def row(self, ours: "Run") -> dict[str, object]:
        references = [example.reference for example in self.examples]
        return {
            "system": self.system,
            "captions": len(self.examples),
            "captions/s": self.rate,
            "Sightword's speed-up": ours.rate / self.rate,
            "peak MB": self.finished.peak_megabytes,
            "BLEU": bleu(self.finished.result["translations"], [references], "de"),
        }


def benchmark(bench: Bench) -> None:
    examples = read_split(bench.data, "test", "en", "de")[: bench.lines]
    compare_throughput(bench, examples)
    compare_latency(bench, examples[:SINGLE_CAPTIONS])


def compare_throughput(bench: Bench, examples: list[Example]) -> None:
    run = partial(_run, bench, singly=False)
    ours = run("Sightword", examples, PYTHON, "sightword_t5", prune=True)
    runs = [ours, run("Sightword, no pruning", examples, PYTHON, "sightword_t5", prune=False)]
    python, files = ctranslate2_t5(bench)
    for batch in CTRANSLATE2_BATCHES:
        name = f"CTranslate2 int8, {bench.threads} workers, batches of {batch}"
        runs.append(run(name, examples, python, "ctranslate2_t5", workers=bench.threads, batch=batch, **files))
    python = transformers_python()
    runs.append(run("transformers fp32", examples[::TRANSFORMERS_STRIDE], python, "transformers_t5", model=T5))
    print_table(f"{T5}, beam {BEAM}, {bench.threads} threads", [each.row(ours) for each in runs])


def compare_latency(bench: Bench, examples: list[Example]) -> None:
    run = partial(_run, bench, examples=examples, singly=True)
    runs = [
        run(system=name, python=PYTHON, worker="sightword_t5", prune=prune)
        for name, prune in (("Sightword", True), ("Sightword, no pruning", False))
    ]
    python, files = ctranslate2_t5(bench)
    for threads in sorted({1, bench.threads}):
        name = f"CTranslate2 int8, {threads} threads"
        job = {"workers": 1, "threads": threads, "batch": 1, **files}
        runs.append(_run(bench, name, examples, python, "ctranslate2_t5", singly=True, **job))
    medians = [1000 * each.finished.result["seconds"] for each in runs]
    rows: list[dict[str, object]] = [
        {"system": each.system, "median ms": median, "Sightword's share of that": medians[0] / median}
        for each, median in zip(runs, medians, strict=True)
    ]
    print_table(f"One caption at a time, model loaded ({len(examples)} captions)", rows)


def _run(bench: Bench, system: str, examples: list[Example], python: Path, worker: str, **job: object) -> Run:
    texts = [example.text for example in examples]
    return Run(system, examples, bench.worker(python, worker, texts=texts, beam=BEAM, **job))
