"""`sightword serve` in a process of its own, on a free loopback port."""

import json
import shutil
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path
from typing import Any
from uuid import uuid4

from benchmarks.harness import PYTHON, ROOT, Bench
from sightword.errors import UserError


@dataclass(frozen=True)
class Server:
    process_id: int
    port: int

    def translate(self, text: object, **fields: object) -> tuple[int, Any]:
        return self.post(json.dumps({"q": text, "source": "en", "target": "de", **fields}).encode())

    def translate_file(self, path: Path) -> tuple[int, Any]:
        boundary = uuid4().hex
        fields = {'"source"': b"en", '"target"': b"de", f'"file"; filename="{path.name}"': path.read_bytes()}
        body = b"".join(
            f"--{boundary}\r\nContent-Disposition: form-data; name={name}\r\n\r\n".encode() + content + b"\r\n"
            for name, content in fields.items()
        )
        kind = f"multipart/form-data; boundary={boundary}"
        return self.post(body + f"--{boundary}--\r\n".encode(), "/translate_file", kind)

    def post(self, body: bytes, path: str = "/translate", kind: str = "application/json") -> tuple[int, Any]:
        """The status and the JSON of the answer."""
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=300)) as connection:
            connection.request("POST", path, body, {"Content-Type": kind})
            response = connection.getresponse()
            return response.status, json.load(response)

    def megabytes(self) -> float:
        return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(self.process_id)])) / 1024


@contextmanager
def running_server(bench: Bench, *options: object, program: Sequence[str] = ("sightword",)) -> Iterator[Server]:
    command = [str(each) for each in (PYTHON, "-m", *program, "serve", "--port", "0", "--to", "de", *options)]
    process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True, cwd=ROOT, env=bench.environment())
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
