"""Captions a second from the server with 16 clients, against the same captions translated as a file."""

import time
from concurrent.futures import ThreadPoolExecutor

from benchmarks.harness import Bench, print_table
from benchmarks.running_server import running_server
from sightword.data.corpora import read_split

CLIENTS = 16
WARM_UP = "A dog runs."


def benchmark(bench: Bench) -> None:
    texts = [example.text for example in read_split(bench.data, "test", "en", "de")][: bench.lines]
    file_seconds(bench, [WARM_UP])  # converts and caches the model, if this is its first use
    start_up, _ = file_seconds(bench, [WARM_UP])
    seconds, from_file = file_seconds(bench, [WARM_UP, *texts])
    file_rate = len(texts) / (seconds - start_up)

    with running_server(bench) as server, ThreadPoolExecutor(CLIENTS) as clients:
        server.translate(WARM_UP)
        started = time.perf_counter()
        answers = [answer["translatedText"] for _, answer in clients.map(server.translate, texts)]
        rate = len(texts) / (time.perf_counter() - started)

    same = sum(answer == line for answer, line in zip(answers, from_file[1:], strict=True))
    row = {"file, captions/s": file_rate, "HTTP, captions/s": rate, "ratio": rate / file_rate, "identical": same}
    print_table(f"{len(texts):,} captions, one in each request, {CLIENTS} clients, start-up left out", [row])


def file_seconds(bench: Bench, texts: list[str]) -> tuple[float, list[str]]:
    path = bench.scratch / "captions.txt"
    path.write_text("\n".join(texts), "utf-8")
    finished = bench.sightword("translate", "--input", path, "--to", "de")
    return finished.seconds, finished.output.splitlines()
