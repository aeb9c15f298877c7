"""The server with 16 clients against the same texts as a file, and a short request beside a long one."""

import statistics
import time
from concurrent.futures import ThreadPoolExecutor

from benchmarks.harness import Bench, print_table
from benchmarks.running_server import Server, running_server
from sightword.data.corpora import read_split
from sightword.text.limits import MAX_CHARACTERS

CLIENTS = 16
WARM_UP = "A dog runs."
SHORT_REQUESTS = 5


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

        alone = [request_seconds(server, text) for text in texts[:SHORT_REQUESTS]]
        long_text = " ".join(texts)[:MAX_CHARACTERS]
        long = clients.submit(request_seconds, server, long_text)
        beside = [request_seconds(server, text) for text in texts[:SHORT_REQUESTS] if not long.done()]
        waits: dict[str, object] = {"alone, s": statistics.median(alone), "beside it, s": statistics.median(beside)}
        waits |= {"the longest beside it, s": max(beside), "the long text, s": long.result()}

    same = sum(answer == line for answer, line in zip(answers, from_file[1:], strict=True))
    row = {"file, captions/s": file_rate, "HTTP, captions/s": rate, "ratio": rate / file_rate, "identical": same}
    print_table(f"{len(texts):,} captions, one in each request, {CLIENTS} clients, start-up left out", [row])
    print_table(f"One caption and a text of {len(long_text):,} characters, medians", [waits])


def request_seconds(server: Server, text: str) -> float:
    started = time.perf_counter()
    status, answer = server.translate(text)
    assert status == 200, answer
    return time.perf_counter() - started


def file_seconds(bench: Bench, texts: list[str]) -> tuple[float, list[str]]:
    path = bench.scratch / "captions.txt"
    path.write_text("\n".join(texts), "utf-8")
    finished = bench.sightword("translate", "--input", path, "--to", "de")
    return finished.seconds, finished.output.splitlines()
