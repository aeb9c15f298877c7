"""The files that experiments write, and that the report reads."""

import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from sightword.data.tables import refuse_workbook
from sightword.errors import UserError
from sightword.jobs.destination import STANDARD_OUTPUTS, refuse_overwriting
from sightword.metrics.seeds import ANY_SEED, by_system
from sightword.runtime.storage import check_format, replacing

FORMAT = 1


def by_name(paths: Sequence[Path]) -> dict[str, Path]:
    """Short labels for tables and legends: the stems if they all differ, else the names, else the paths."""
    for labels in ([path.absolute().stem for path in paths], [path.absolute().name for path in paths]):
        if len(set(labels)) == len(paths):
            return dict(zip(labels, paths, strict=True))
    return {str(path): path for path in paths}


def systems_by_name(paths: Sequence[Path]) -> dict[str, list[Path]]:
    """Each system's files or folders, one for each seed, by the parts of its path that tell it from the others."""
    systems = dict(by_system(dict.fromkeys(paths)))
    parts = [[part for part in path.absolute().parts if part != ANY_SEED] for path in systems]
    labels = list(by_name([Path(*each) for each in parts]))
    if len({each[-1] for each in parts}) < len(parts):
        shared = set.intersection(*map(set, parts))
        labels = ["/".join(part for part in each if part not in shared) for each in parts]
    if not all(labels) or len(set(labels)) < len(systems):
        labels = list(map(str, systems))
    return dict(zip(labels, systems.values(), strict=True))


def check_output(path: Path, inputs: Iterable[Path | None] = ()) -> None:
    """Before the work starts, so that hours of it are not lost to a mistyped folder."""
    is_stream = path in STANDARD_OUTPUTS or (path.exists() and not path.is_file())
    if is_stream or path.suffix.lower() == ".gz" or not path.parent.is_dir():
        raise UserError(f"Cannot write {path}: name an ordinary, uncompressed file in a folder that exists.")
    refuse_workbook(path)
    refuse_overwriting(path, inputs)


def check_result_output(path: Path, kind: str, inputs: Iterable[Path | None] = ()) -> None:
    """Only an earlier result may be replaced: a corpus or a model folder has inputs that no option names."""
    check_output(path, inputs)
    if path.exists() and path.stat().st_size:
        try:
            read_result(path, kind)
        except UserError:
            raise UserError(f"{path} exists and is not a {kind} result. Give the output another name.") from None


def write_result(path: Path, kind: str, result: Mapping[str, Any]) -> None:
    with replacing(path) as scratch:
        scratch.write_text(json.dumps({"format": FORMAT, "kind": kind, **result}) + "\n", encoding="utf-8")


def read_result(path: Path, kind: str) -> dict[str, Any]:
    try:
        result = json.loads(path.read_bytes())
    except (ValueError, RecursionError):
        result = None
    if not isinstance(result, dict) or result.get("kind") != kind:
        raise UserError(f"{path} is not what a {kind} writes with --output.")
    check_format(result.get("format"), FORMAT, path)
    return result
