"""`sightword serve` in a process of its own, on a free loopback port."""

import json
import shutil
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from typing import Any

from benchmarks.harness import PYTHON, Bench
from sightword.errors import UserError


@dataclass(frozen=True)
class Server:
    process_id: int
    port: int

    def translate(self, text: object, **fields: object) -> tuple[int, Any]:
        return self.post(json.dumps({"q": text, "source": "en", "target": "de", **fields}).encode())

    def post(self, body: bytes) -> tuple[int, Any]:
        """The status and the JSON of the answer."""
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=300)) as connection:
            connection.request("POST", "/translate", body, {"Content-Type": "application/json"})
            response = connection.getresponse()
            return response.status, json.load(response)

    def megabytes(self) -> float:
        return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(self.process_id)])) / 1024


@contextmanager
def running_server(bench: Bench, *options: str) -> Iterator[Server]:
    command = [str(PYTHON), "-m", "sightword", "serve", "--port", "0", "--to", "de", *options]
    process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=bench.environment())
    try:
        for line in process.stderr:
            sys.stderr.write(line)
            if line.startswith("Serving"):
                break
        else:
            raise UserError("The server did not start.")
        threading.Thread(target=shutil.copyfileobj, args=(process.stderr, sys.stderr), daemon=True).start()
        yield Server(process.pid, int(line.rpartition(":")[2]))
    finally:
        process.terminate()
        process.wait()
