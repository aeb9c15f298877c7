"""32 clients for five minutes, a tenth of their requests bad: statuses, mixed-up answers and memory."""

import base64
import random
import re
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from benchmarks.harness import Bench, print_table
from benchmarks.running_server import Server, running_server
from sightword.data.corpora import Example, read_split

MODEL = "google-t5/t5-small"
CLIENTS = 32
MINUTES = 5
MEAN_PAUSE_SECONDS = 4
BAD_SHARE, PICTURE_SHARE = 0.1, 0.25
CODE = re.compile(r"ID-\d+X\d+")


def benchmark(bench: Bench) -> None:
    examples = [example for example in read_split(bench.data, "train", "en", "de") if example.image]
    with running_server(bench, "--model", MODEL) as server, ThreadPoolExecutor(CLIENTS) as pool:
        end = time.monotonic() + 60 * MINUTES
        clients = [pool.submit(run_client, server, examples, number, end) for number in range(CLIENTS)]
        memory = {}
        for minute in range(1, MINUTES + 1):
            time.sleep(60)
            memory[f"minute {minute}"] = server.megabytes()
        counts = Counter()
        for client in clients:
            counts.update(client.result())
    print_table(f"Requests from {CLIENTS} clients in {MINUTES} minutes, {MODEL}", [dict(sorted(counts.items()))])
    print_table("The server's resident memory, MB", [memory])


def run_client(server: Server, examples: list[Example], number: int, end: float) -> Counter[str]:
    chance, counts = random.Random(number), Counter({"mixed up": 0})
    while time.monotonic() < end:
        time.sleep(chance.uniform(0, 2 * MEAN_PAUSE_SECONDS))
        example = chance.choice(examples)
        if chance.random() < BAD_SHARE:
            counts[f"bad, status {send_bad(server, example, chance)}"] += 1
            continue
        # A product code comes through a translation unchanged, so it shows whose answer this is.
        code = f"ID-{number}X{counts.total()}"
        image = encoded(example.image.read_bytes()) if chance.random() < PICTURE_SHARE else None
        status, answer = server.translate(f"{code}: {example.text}", image=image)
        counts[f"good, status {status}"] += 1
        counts["mixed up"] += status == 200 and CODE.findall(answer["translatedText"]) != [code]
        counts["picture consulted"] += answer.get("usedImage", False)
    return counts


def send_bad(server: Server, example: Example, chance: random.Random) -> int:
    requests = [
        lambda: server.post(b'{"q": "cut sho'),
        lambda: server.post(chance.randbytes(200)),
        lambda: server.post(b" " * 21_000_000),
        lambda: server.translate("word " * 3000),
        lambda: server.translate([example.text] * 300),
        lambda: server.translate({"text": example.text}),
        lambda: server.translate(example.text, target="xx"),
        lambda: server.translate(example.text, image="photo.jpg"),
        lambda: server.translate(example.text, image=encoded(example.image.read_bytes()[:2000])),
    ]
    return chance.choice(requests)()[0]


def encoded(picture: bytes) -> str:
    return base64.b64encode(picture).decode()
