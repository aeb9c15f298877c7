"""Time and memory at the usual size and at ten times that, with a stand-in in place of the model's search."""

from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from time import perf_counter

from benchmarks.catalogues import STAND_IN, WRITERS, corpus_pairs, title_pairs, titles, write_csv
from benchmarks.harness import PYTHON, Bench, print_table
from benchmarks.running_server import running_server
from sightword.server.file_fields import MAX_SEGMENTS

ROWS = 100_000
PAIRS_PER_ROW, ROWS_PER_TERM = 5, 10
LOOKUPS = 200

# From a size to its seconds and megabytes.
Measure = Callable[[Bench, int], tuple[float, float]]


def benchmark(bench: Bench) -> None:
    rows: list[dict[str, object]] = []
    for name, size, measure in _cases(bench.lines or ROWS):
        (usual_seconds, usual_megabytes), (seconds, megabytes) = (measure(bench, each) for each in (size // 10, size))
        rows.append(
            {"input": name, "size": f"{size:,}", "seconds": seconds, "MB": megabytes}
            | {"a tenth: seconds": usual_seconds, "a tenth: MB": usual_megabytes, "growth": seconds / usual_seconds}
        )
    print_table("Ten times the usual size. A memory or glossary has the real pipeline, and so PyTorch, in it", rows)


def _cases(rows: int) -> Iterator[tuple[str, int, Measure]]:
    for name in WRITERS:
        yield name, rows, partial(_command, name)
    yield "workbook.xlsx over HTTP", min(rows, MAX_SEGMENTS), partial(_upload, "workbook.xlsx")
    yield "memory, pairs", rows * PAIRS_PER_ROW, partial(_command_with, "--memory")
    yield "glossary, terms", rows // ROWS_PER_TERM, partial(_command_with, "--glossary")
    yield "glossary under each request's own", rows // ROWS_PER_TERM, _requests_with_glossary


def _command(name: str, bench: Bench, size: int) -> tuple[float, float]:
    options = ("--input", _input(bench, name, size), "--output", bench.scratch / f"de-{size}-{name}", "--to", "de")
    run = bench.run(PYTHON, "-m", STAND_IN, "translator", "translate", *options)
    return run.seconds, run.peak_megabytes


def _upload(name: str, bench: Bench, size: int) -> tuple[float, float]:
    path = _input(bench, name, size)
    with running_server(bench, program=(STAND_IN, "translator")) as server:
        started = perf_counter()
        status, answer = server.translate_file(path)
        assert status == 200, answer
        return perf_counter() - started, server.megabytes()


def _command_with(option: str, bench: Bench, size: int) -> tuple[float, float]:
    (lines := bench.scratch / "lines.txt").write_text("\n".join(_lookups()), "utf-8")
    options = ("--input", lines, "--to", "de", option, _input(bench, "pairs.csv", size))
    run = bench.run(PYTHON, "-m", STAND_IN, "engine", "translate", *options)
    return run.seconds, run.peak_megabytes


def _requests_with_glossary(bench: Bench, size: int) -> tuple[float, float]:
    options = ("--glossary", _input(bench, "pairs.csv", size), "--route", "never")
    with running_server(bench, *options, program=(STAND_IN, "engine")) as server:
        started = perf_counter()
        assert all(server.translate(text, glossary={"oak": "Eiche"})[0] == 200 for text in _lookups())
        return perf_counter() - started, server.megabytes()


def _lookups() -> list[str]:
    """Half have a near match among the titles."""
    half = LOOKUPS // 2
    return [*(f"New {title}" for title in titles(half)), *(text for text, _ in corpus_pairs("description")[:half])]


def _input(bench: Bench, name: str, size: int) -> Path:
    """Written by another process, since this one's memory would count in the peak of each that it starts."""
    path = bench.scratch / f"{size}-{name}"
    with ProcessPoolExecutor(1) as writer:
        writer.submit(_write, path, name, size).result()
    return path


def _write(path: Path, name: str, size: int) -> None:
    if name in WRITERS:
        WRITERS[name](path, titles(size))
    else:
        write_csv(path, ["source", "target"], title_pairs(size))
