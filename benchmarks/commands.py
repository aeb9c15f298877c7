"""The command line as a user waits for it: start-up, and captions with their photos against text alone."""

import json
import statistics

from benchmarks.harness import Bench, Finished, print_table
from sightword.data.corpora import read_split

REPEATS = 3
AMBIGUOUS = "A man holds a bat."


def benchmark(bench: Bench) -> None:
    examples = [each for each in read_split(bench.data, "test", "en", "de") if each.image][: bench.lines]
    texts, pictures = bench.scratch / "captions.txt", bench.scratch / "pictures.txt"
    texts.write_text("".join(f"{each.text}\n" for each in examples), "utf-8")
    pictures.write_text("".join(f"{each.image}\n" for each in examples), "utf-8")
    one, many = ("translate", AMBIGUOUS, "--to", "de"), ("translate", "--input", texts, "--to", "de", "--json")
    with_picture = (*one, "--image", examples[0].image)
    bench.sightword(*with_picture)  # Downloads and converts the models, unless that has been done.
    commands = {
        "--help": ("--help",),
        "one sentence": one,
        "one sentence and its picture": with_picture,
        f"{len(examples)} captions": many,
        f"{len(examples)} captions and their photos": (*many, "--images", pictures),
    }
    runs = {name: [bench.sightword(*command) for _ in range(REPEATS)] for name, command in commands.items()}
    rows: list[dict[str, object]] = [
        {"command": name, "seconds": _median(times), "peak MB": max(run.peak_megabytes for run in times)}
        for name, times in runs.items()
    ]
    *_, text_only, pictured = runs.values()
    used = statistics.mean(json.loads(line)["used_image"] for line in pictured[0].output.splitlines())
    rows[-1] |= {"times text alone": _median(pictured) / _median(text_only), "pictures used": f"{used:.0%}"}
    print_table(f"Each from a cold start with the models cached, median of {REPEATS}", rows)


def _median(runs: list[Finished]) -> float:
    return statistics.median(run.seconds for run in runs)
