"""The memory of a server for German, French and Romanian, against that of one for German."""

from benchmarks.catalogues import titles
from benchmarks.harness import Bench, print_table
from benchmarks.running_server import running_server

LANGUAGES = ("de", "fr", "ro")
TITLES = 24


def benchmark(bench: Bench) -> None:
    texts, megabytes = titles(min(TITLES, bench.lines or TITLES)), []
    bench.sightword("translate", texts[0], "--to", ",".join(LANGUAGES))  # A conversion's memory is not the server's.
    for languages in (LANGUAGES[:1], LANGUAGES):
        with running_server(bench, "--to", ",".join(languages)) as server:
            for language in languages:
                status, answer = server.translate(texts, target=language)
                assert status == 200, answer
            megabytes.append(server.megabytes())
    one, three = megabytes
    row: dict[str, object] = {"de, MB": one, "de, fr and ro, MB": three, "ratio": three / one}
    print_table(f"A server's resident memory after {len(texts)} titles in each language", [row])
