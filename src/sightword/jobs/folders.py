"""Translating a folder into its mirror image."""

import filecmp
import os
import shutil
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from sightword.data.lines import suffix_of
from sightword.errors import UserError
from sightword.formats.registry import SUFFIXES, TABLE, WORKBOOK
from sightword.jobs.destination import STANDARD_OUTPUTS, refuse_overwriting
from sightword.jobs.file_job import FileJob, Run
from sightword.jobs.records import Job
from sightword.runtime.progress import log
from sightword.runtime.storage import replacing

NAMES_SHOWN = 20


def translate_folder(job: Job, run: Run, inputs: list[Path]) -> list[str]:
    """Gives what is wrong with the files that were not translated: one does not stop the others."""
    files = _files(job, inputs)
    problems, copied, differing = [], [], []
    for file in files:
        output = job.output / file.relative_to(job.input)
        output.parent.mkdir(parents=True, exist_ok=True)
        if suffix_of(file) in SUFFIXES:
            is_table = suffix_of(file) in (*TABLE.suffixes, *WORKBOOK.suffixes)
            own = replace(job if is_table else replace(job, text_columns=(), image_column=None), folder=job.input)
            log.info("%s", file)
            try:
                refuse_overwriting(output, inputs)
                FileJob(replace(own, input=file, output=output), run).translate()
            except UserError as error:
                problems.append(str(error) if str(file) in str(error) else f"{file}: {error}")
        elif not output.exists():
            with replacing(output) as scratch:
                shutil.copy2(file, scratch)
            copied.append(file)
        elif not filecmp.cmp(file, output):
            differing.append(output)  # It may be a picture that someone has localised.
    _list("Copied without translation, as Sightword does not write their kinds", copied)
    _list("Left as they are, though the input's files differ", differing)
    return problems


def _files(job: Job, inputs: list[Path]) -> list[Path]:
    source, mirror = job.input.resolve(), job.output.resolve()
    if job.output in STANDARD_OUTPUTS or (job.output.exists() and not job.output.is_dir()):
        raise UserError(f"{job.input} is a folder, so --output must name a folder for its translations.")
    if job.as_json or job.picture_list:
        raise UserError("--json and --images go with one file, not with a folder.")
    own = {path.resolve() for path in inputs} | ({job.review.resolve()} if job.review else set())
    files = list(_walk(job.input, mirror))
    originals = {file.resolve() for file in files}
    if mirror == source or any((job.output / file.relative_to(job.input)).resolve() in originals for file in files):
        raise UserError(f"The output would overwrite files of {job.input}, which is an input. Choose another folder.")
    files = [file for file in files if file.resolve() not in own]
    if not any(suffix_of(file) in SUFFIXES for file in files):
        raise UserError(f"{job.input} has no file of a kind that Sightword translates: {', '.join(SUFFIXES)}.")
    return files


def _walk(folder: Path, mirror: Path) -> Iterator[Path]:
    """Hidden files, Office's lock files and links to folders are passed over, and so is the mirror itself."""
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if name[0] != "." and Path(parent, name).resolve() != mirror)
        files = (Path(parent, name) for name in sorted(names) if not name.startswith((".", "~$")))
        yield from filter(Path.is_file, files)


def _list(heading: str, files: list[Path]) -> None:
    if files:
        # Pictures come last: it is documents that someone may be missing.
        files = sorted(
            files, key=lambda file: file.suffix.lower() in (".png", ".jpg", ".jpeg", ".webp", ".gif", ".svg")
        )
        more = f" and {len(files) - NAMES_SHOWN:,} more" * (len(files) > NAMES_SHOWN)
        log.warning("%s: %s%s.", heading, ", ".join(map(str, files[:NAMES_SHOWN])), more)
