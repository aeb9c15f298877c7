"""A catalogue of 10,000 rows again with 1% of them changed, against its first time.

With `--lines`, only so many rows are really translated the first time, and the time of the rest is extrapolated. The
second run still has all the rows, whose record a stand-in has made.
"""

from benchmarks.catalogues import STAND_IN, titles, with_changes, write_table
from benchmarks.harness import PYTHON, Bench, print_table

ROWS = 10_000


def benchmark(bench: Bench) -> None:
    texts, count = titles(ROWS), min(ROWS, bench.lines or ROWS)

    def seconds(rows: list[str], output: str, *program: str) -> float:
        write_table(table := bench.scratch / "catalogue.csv", rows)
        options = ("--input", table, "--output", bench.scratch / output, "--to", "de")
        return bench.run(PYTHON, "-m", *(program or ["sightword"]), "translate", *options).seconds

    seconds(texts[:1], "warm.csv")  # converts and caches the model, if this is its first use
    if count == ROWS:
        first = seconds(texts, "de.csv")
    else:
        start_up = seconds(texts[:1], "one.csv")
        first = start_up + (seconds(texts[:count], "some.csv") - start_up) * ROWS / count
        seconds(texts, "de.csv", STAND_IN, "translator")
    again = seconds(with_changes(texts), "de.csv")
    row: dict[str, object] = {
        "first time, s" if count == ROWS else f"first time, from {count:,} rows, s": first,
        "1% changed, s": again,
        "times faster": first / again,
        "nothing changed, s": seconds(with_changes(texts), "de.csv"),
    }
    print_table(f"A table of {ROWS:,} titles, whole processes", [row])
