"""Translating a whole file: check it, then stream it through in chunks, saving each."""

import codecs
import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from sightword.data.lines import STANDARD_STREAM
from sightword.data.pictures import MISSING_PICTURES_SHOWN, missing_pictures_error
from sightword.errors import UserError
from sightword.jobs.chunks import file_chunks, pipe_chunks
from sightword.jobs.destination import open_destination, refuse_overwriting
from sightword.jobs.documents import open_document
from sightword.jobs.explaining import explain
from sightword.jobs.journal import Journal
from sightword.jobs.records import Job, Outcome, Record
from sightword.jobs.settings import Settings
from sightword.jobs.sharing import Translate, help_first_process, shared
from sightword.jobs.translating import SKIP_ADVICE, translate_records
from sightword.runtime.processes import Processes
from sightword.runtime.progress import log, progress
from sightword.text.limits import check_text


def translate_file(job: Job, settings: Settings) -> None:
    processes = Processes.current()
    if not processes.leads:
        help_first_process(_load(job, settings))
        return
    refuse_overwriting(job.output, [job.input, job.picture_list])
    is_pipe = any(path == STANDARD_STREAM or not path.is_file() for path in (job.input, job.picture_list) if path)
    total = None if is_pipe else _survey(job)
    document = open_document(job)
    if document.remark:
        log.info(document.remark)
    chunks = (pipe_chunks if is_pipe else file_chunks)(document.records, processes.count)
    fingerprint = f"{settings.fingerprint()} {job.targets} {job.html}"
    encoder = codecs.getincrementalencoder(document.encoding)("backslashreplace")
    skipped = 0
    with (
        open_destination(job.output, fingerprint) as (output, journal),
        shared(_load(job, settings)) as translate,
        progress("Translating", total) as advance,
    ):
        output.write(encoder.encode(document.head))
        for chunk in chunks:
            for record, outcome in zip(chunk, _outcomes(chunk, translate, journal, job), strict=True):
                output.write(encoder.encode(document.render(record, outcome)))
                skipped += bool(outcome.picture_error)
                for result in outcome.results if job.explain else ():
                    log.info("%s: %s\n%s", record.place, result["translation"], explain(result))
            output.flush()
            advance(len(chunk))
    if journal and journal.recalled:
        log.info("Resumed: %d were already translated.", journal.recalled)
    if skipped:
        log.warning("%d were translated without their picture, and are marked in the output.", skipped)


def _load(job: Job, settings: Settings) -> Translate:
    return partial(translate_records, translators=[settings.load(target) for target in job.targets], job=job)


def _survey(job: Job) -> int:
    """Read the input once for the faults that need no model, and count its records."""
    count = missing = 0
    shown: list[str] = []
    for record in open_document(job).records:
        count += 1
        try:
            for text in record.texts:
                check_text(text)
        except UserError as error:
            raise UserError(f"{record.place}: {error}") from error
        problem = record.picture_error
        if isinstance(record.picture, Path):
            refuse_overwriting(job.output, [record.picture])
            if not os.path.isfile(record.picture):  # noqa: PTH113 (Path.is_file raises on overlong names)
                problem = f"The picture {record.picture} does not exist."
        if problem:
            missing += 1
            shown += [f"{record.place}: {problem}"] * (missing <= MISSING_PICTURES_SHOWN)
    if missing and not job.skip_broken:
        raise missing_pictures_error(shown, missing, f"--image-dir says where pictures are. {SKIP_ADVICE}")
    return count


def _outcomes(chunk: list[Record], translate: Translate, journal: Journal | None, job: Job) -> Iterator[Outcome]:
    """Those saved by an earlier run, then new ones. What precedes a failure is saved before it is raised."""
    recalled = journal.recall(chunk, job.skip_broken) if journal else []
    rest = chunk[len(recalled) :]
    new, failure = translate(rest) if rest else ([], None)
    if journal:
        journal.save(rest, new)
    yield from recalled + new
    if failure:
        raise UserError(failure)
