"""What int8 and pruning cost in BLEU, and whether a translation depends on its batch. Multi30k's test 2016."""

from benchmarks.harness import PYTHON, Bench, print_table
from sightword.data.corpora import read_split
from sightword.metrics.scores import bleu

SETTINGS = {
    "default": {"precision": "auto", "prune": True, "singly": False},
    "default, one caption at a time": {"precision": "auto", "prune": True, "singly": True},
    "fp32, no pruning": {"precision": "fp32", "prune": False, "singly": False},
}


def benchmark(bench: Bench) -> None:
    examples = read_split(bench.data, "test", "en", "de")[: bench.lines]
    texts, references = [each.text for each in examples], [each.reference for each in examples]
    found = {
        name: bench.worker(PYTHON, "sightword_t5", texts=texts, beam=4, **settings).result["translations"]
        for name, settings in SETTINGS.items()
    }
    rows: list[dict[str, object]] = [
        {
            "settings": name,
            "BLEU": bleu(translations, [references], "de"),
            "lines as in the default": sum(map(str.__eq__, translations, found["default"])),
        }
        for name, translations in found.items()
    ]
    print_table(f"t5-base, beam 4, {len(texts):,} captions", rows)
