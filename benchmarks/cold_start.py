"""One sentence from a cold start, against importing PyTorch and against the checkout named in SIGHTWORD_BASELINE."""

import compileall
import os
import statistics
from pathlib import Path

from benchmarks.harness import PYTHON, ROOT, Bench, print_table

REPEATS = 5
SENTENCE = ("-m", "sightword", "translate", "A man holds a bat.", "--to", "de")


def benchmark(bench: Bench) -> None:
    commands = {"this checkout": (ROOT, SENTENCE), "`import torch` alone": (ROOT, ("-c", "import torch"))}
    if baseline := os.environ.get("SIGHTWORD_BASELINE"):
        commands["the baseline"] = (Path(baseline).resolve(), SENTENCE)
    for checkout, _ in commands.values():
        compileall.compile_dir(checkout / "src", quiet=1)  # as pip would have
    # The first round downloads and converts the models, unless that has been done.
    _, *rounds = (
        {name: bench.run(PYTHON, *given, PYTHONPATH=str(root / "src")) for name, (root, given) in commands.items()}
        for _ in range(1 + min(REPEATS, bench.lines or REPEATS))
    )
    seconds = {name: statistics.median(runs[name].seconds for runs in rounds) for name in commands}
    rows: list[dict[str, object]] = [
        {
            "program": name,
            "seconds": seconds[name],
            "this checkout takes, times": seconds["this checkout"] / seconds[name],
            "peak MB": rounds[0][name].peak_megabytes,
        }
        for name in commands
    ]
    print_table(f"One sentence from a cold start with the models cached, median of {len(rounds)}", rows)
