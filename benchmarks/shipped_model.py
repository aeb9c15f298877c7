"""`distilled-en-de` on Multi30k test 2016, without pictures, against fairseq running the very same weights."""

from benchmarks.harness import PYTHON, Bench, Finished, print_table
from benchmarks.toolkits import fairseq_python
from sightword.data.corpora import read_split
from sightword.metrics.scores import bleu

BEAM = 5
FAIRSEQ_PRECISIONS = ("fp32", "bf16", "int8")


def benchmark(bench: Bench, model: str = "distilled-en-de") -> None:
    examples = read_split(bench.data, "test_2016_flickr", "en", "de")[: bench.lines]
    work = {"texts": [example.text for example in examples], "beam": BEAM, "singly": False}
    ours = bench.worker(PYTHON, "sightword_translate", model=model, **work)
    runs = {"Sightword": ours} | fairseq_runs(bench, model, work)
    references = [[example.reference for example in examples]]
    print_table(
        f"{model} on {len(examples):,} captions, beam {BEAM}, on {bench.threads} threads",
        [
            {
                "system": system,
                "captions/s": len(examples) / run.result["seconds"],
                "Sightword's lead": run.result["seconds"] / ours.result["seconds"],
                "BLEU": bleu(run.result["translations"], references, "de"),
                "peak MB of one process": run.peak_megabytes,
            }
            for system, run in runs.items()
        ],
    )


def fairseq_runs(bench: Bench, model: str, work: dict[str, object]) -> dict[str, Finished]:
    """In each precision, with the threads in one process and with a process for each thread."""
    config = bench.worker(PYTHON, "fairseq_export", model=model, folder=bench.scratch).result
    job = {"folder": bench.scratch, "config": config, **work}
    return {
        f"fairseq {precision}, {processes} × {bench.threads // processes} threads": bench.worker(
            fairseq_python(), "fairseq_translate", precision=precision, processes=processes, **job
        )
        for precision in FAIRSEQ_PRECISIONS
        for processes in sorted({1, bench.threads})
    }
