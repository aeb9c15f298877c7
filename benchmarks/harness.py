"""What every benchmark needs: peers in their own environments, fresh processes, and one kind of table."""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sightword.errors import UserError
from sightword.runtime.storage import cache_folder

# Installed first and by itself, so that no other package chooses another release.
TORCH = "torch==2.13.0"
PYTHON = Path(sys.executable)
ROOT = Path(__file__).parent.parent


@dataclass(frozen=True)
class Finished:
    """A process that has run. `seconds` is all of its life; a worker times its own work."""

    output: str
    seconds: float
    peak_megabytes: float
    cpu_seconds: float

    @property
    def result(self) -> dict[str, Any]:
        """The JSON object on a worker's last line."""
        return json.loads(self.output.splitlines()[-1])


@dataclass(frozen=True)
class Bench:
    data: Path  # a Multi30k checkout with images/ in it
    scratch: Path  # deleted afterwards
    threads: int
    avx2: bool
    lines: int | None  # fewer inputs than the documented run

    def environment(self, **extra: str) -> dict[str, str]:
        limits = dict.fromkeys(("OMP_NUM_THREADS", "MKL_NUM_THREADS"), str(self.threads))
        if self.avx2:
            limits |= dict.fromkeys(("ONEDNN_MAX_CPU_ISA", "MKL_ENABLE_INSTRUCTIONS", "CT2_FORCE_CPU_ISA"), "AVX2")
            limits |= {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": "+avx2"}
        return {**os.environ, **limits, "CUDA_VISIBLE_DEVICES": "", **extra}

    def run(self, *command: object, **environment: str) -> Finished:
        """Run a command to its end. Its peak memory is never less than this process's, so import no torch here."""
        with tempfile.TemporaryFile("w+", encoding="utf-8") as output:
            started = time.perf_counter()
            process = subprocess.Popen(
                [str(part) for part in command], stdout=output, cwd=ROOT, env=self.environment(**environment)
            )
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - started
            process.returncode = os.waitstatus_to_exitcode(status)
            if process.returncode:
                raise subprocess.CalledProcessError(process.returncode, process.args)
            output.seek(0)
            megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
            return Finished(output.read(), seconds, megabytes, usage.ru_utime + usage.ru_stime)

    def sightword(self, *arguments: object, **environment: str) -> Finished:
        return self.run(PYTHON, "-m", "sightword", *arguments, **environment)

    def worker(self, python: Path, module: str, **job: object) -> Finished:
        """Run `benchmarks/workers/MODULE.py`, whose one argument is a JSON file of `job` and `threads`."""
        path = self.scratch / "job.json"
        path.write_text(json.dumps({"threads": self.threads, **job}, default=str), "utf-8")
        return self.run(python, "-m", f"benchmarks.workers.{module}", path)


def add_run_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--threads", type=int, default=os.cpu_count(), help="for every system; all cores by default")
    parser.add_argument("--avx2", action="store_true", help="cap oneDNN, MKL, Numba and CTranslate2 at AVX2")
    parser.add_argument("--lines", type=int, help="use at most this many inputs, for a quick look")


def peer_python(name: str, pip: Sequence[str] = (), conda: Sequence[str] = ()) -> Path:
    """The Python of the peer's own environment, made on first use from conda-forge or from PyPI."""
    folder = cache_folder("peers") / name
    python, receipt, wanted = folder / "bin" / "python", folder / "installed.txt", "\n".join([*conda, *pip])
    if receipt.exists() and receipt.read_text("utf-8") == wanted:
        return python
    print(f"Installing {name} into {folder}", file=sys.stderr)
    if conda and not shutil.which("micromamba"):
        raise UserError(f"{name} comes from conda-forge. Install micromamba first.")
    if not python.exists():
        create = ["micromamba", "create", "-qy", "-p", folder, "-c", "conda-forge", *conda]
        _install(create if conda else [PYTHON, "-m", "venv", folder])
    for packages in ([TORCH] if TORCH in pip else [], pip):
        if packages:
            _install([python, "-m", "pip", "install", "-q", "--no-compile", *packages])
    receipt.write_text(wanted, "utf-8")
    return python


def _install(command: list[Any]) -> None:
    subprocess.run(command, check=True, stdout=sys.stderr)


def print_table(title: str, rows: Sequence[dict[str, object]]) -> None:
    """A Markdown table, whose columns are the rows' keys."""
    columns = list(dict.fromkeys(column for row in rows for column in row))
    lines = [columns, ["---"] * len(columns), *([_cell(row.get(column, "")) for column in columns] for row in rows)]
    print(f"\n{title}\n", *(f"| {' | '.join(line)} |" for line in lines), sep="\n", flush=True)


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.2f}"
    return str(value)
