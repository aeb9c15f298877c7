"""COMET through the user's own `comet-score` command, whose libraries cannot be installed beside ours."""

import json
import os
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from sightword.errors import UserError
from sightword.metrics.protocols import prepare
from sightword.metrics.scores import Score


def comet(
    command: str, sources: Sequence[str], hypotheses: Sequence[str], references: Sequence[str], language: str
) -> Score:
    """`command` may carry options of its own, such as `comet-score --gpus 0`. No shell runs it."""
    try:
        arguments = split_command(command, windows=os.name == "nt")
    except ValueError as error:
        raise UserError(f"Cannot read the COMET command {command!r}: {error}.") from None
    files = {
        "-s": sources,
        "-t": prepare(hypotheses, language, "sacrebleu"),
        "-r": prepare(references, language, "sacrebleu"),
    }
    with tempfile.TemporaryDirectory() as folder:
        for option, lines in files.items():
            path = Path(folder, f"lines{option}.txt")
            path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
            arguments += [option, str(path)]
        result = Path(folder, "scores.json")
        _run([*arguments, "--to_json", str(result)])
        line_scores = _read_scores(result)
    if len(line_scores) != len(hypotheses):
        raise UserError(f"{command} gave {len(line_scores)} scores for {len(hypotheses)} lines.")
    return Score.mean_of(line_scores, f"nrefs:1|command:{command}")


def split_command(command: str, windows: bool) -> list[str]:
    """On Windows a backslash and an apostrophe are parts of a path. A path alone needs no quotes anywhere."""
    words = shlex.shlex(command, posix=True)
    words.whitespace_split, words.commenters = True, ""
    if windows:
        words.escape, words.quotes = "", '"'
    program, *options = [command] if shutil.which(command) else list(words) or [command]
    # Windows starts a program only by its full name, with `.exe` or `.cmd`.
    return [shutil.which(program) or program, *options]


def _run(arguments: list[str]) -> None:
    try:
        finished = subprocess.run(arguments, capture_output=True, text=True, errors="replace", check=False)
    except OSError as error:
        raise UserError(
            f"Cannot run {arguments[0]} ({error.strerror}). Install unbabel-comet in an environment of "
            "its own, and give the path of its comet-score to --comet."
        ) from None
    if finished.returncode:
        last_line = finished.stderr.strip().rpartition("\n")[2]
        raise UserError(f"{arguments[0]} stopped with status {finished.returncode}: {last_line}")


def _read_scores(result: Path) -> list[float]:
    try:
        (lines,) = json.loads(result.read_bytes()).values()
        return [float(line["COMET"]) for line in lines]
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        raise UserError("The COMET command did not write its scores as `comet-score --to_json` does.") from None
