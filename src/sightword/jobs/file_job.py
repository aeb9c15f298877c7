"""Translating one file: check it, then stream it through in chunks, saving each."""

import hashlib
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from sightword.data.pictures import MISSING_PICTURES_SHOWN, missing_pictures_error
from sightword.errors import UserError
from sightword.formats.store import Segment, Translated
from sightword.formats.streams import Part, encode
from sightword.jobs.chunks import file_chunks, pipe_chunks, worth_a_batch
from sightword.jobs.corrections import Corrections
from sightword.jobs.destination import is_stream, open_destination, refuse_overwriting, workplace_of
from sightword.jobs.documents import Document, json_line, open_document
from sightword.jobs.explaining import explain
from sightword.jobs.ledger import Author, Ledger, open_ledger
from sightword.jobs.pictures import Located, Pictures
from sightword.jobs.reading_back import with_approval
from sightword.jobs.records import Job, Outcome, Task
from sightword.jobs.review import Review
from sightword.jobs.rows import Row, Slot
from sightword.jobs.sharing import Translate
from sightword.jobs.translating import SKIP_ADVICE
from sightword.runtime.processes import Processes
from sightword.runtime.progress import log, progress
from sightword.runtime.storage import file_stamp
from sightword.text.limits import check_text

LACKING_PICTURE_WEIGHT = 1.0


@dataclass(frozen=True)
class Run:
    """What the files of one command share. `fingerprint` stands for the settings."""

    translate: Translate
    fingerprint: str
    pictures: Pictures
    review: Review
    asks_llm: bool = False


class FileJob:
    def __init__(self, job: Job, run: Run) -> None:
        self._job, self._run = job, run
        self._ledger: Ledger | None = None
        self._corrections: Corrections | None = None
        self._without_picture = 0

    def translate(self) -> None:
        job = self._job
        self._protect(job.input, job.picture_list)
        self._document = open_document(job)
        total = None if job.reads_pipe else self._survey()
        if total is not None and self._document.format.streams:
            self._document = open_document(job)
        document = self._document
        self._remark_on_pictures(document)
        chunks = (pipe_chunks if job.reads_pipe else file_chunks)(iter(document.parts), Processes.current().count)
        recalled = map(self._recalled, chunks)
        with self._destination() as output, progress("Translating", total) as advance:
            output.write(document.head)
            for chunk in recalled if job.reads_pipe else worth_a_batch(recalled, Row.is_waiting, Row.size):
                for part, slots in self._translated(chunk):
                    output.write(encode(self._render(part, slots)))
                output.flush()
                advance(len(chunk))
            output.write(document.tail())
        if self._ledger and self._ledger.recalled:
            log.info("Already translated: %d.", self._ledger.recalled)
        if self._corrections and self._corrections.kept:
            log.info("Kept as a person left them: %d.", self._corrections.kept)
        if self._without_picture:
            log.warning("Translated without their picture, and marked: %d.", self._without_picture)

    @contextmanager
    def _destination(self) -> Iterator[BinaryIO]:
        """Only a file has a record: what went to a stream cannot be taken up again."""
        if is_stream(self._job.output):
            with open_destination(self._job.output) as stream:
                yield stream
            return
        with workplace_of(self._job.output) as place, open_ledger(place.file("record")) as self._ledger:
            self._corrections = Corrections(self._ledger, place, self._document, self._job)
            with place.writing() as stream:
                yield stream
            self._corrections.publish()

    def _survey(self) -> int:
        """Read the input once for the faults that need no model, and count its parts."""
        count = missing = 0
        shown: list[str] = []
        for part in self._document.parts:
            count += 1
            problems = {}
            for segment in part.segments:
                task, _ = self._task(segment)
                try:
                    check_text(task.text)
                except UserError as error:
                    raise UserError(f"{segment.place}: {error}") from error
                if isinstance(task.picture, Path) and not os.path.isfile(task.picture):  # noqa: PTH113 (long names)
                    problems[segment.place] = f"The picture {task.picture} does not exist."
                elif task.picture_error:
                    problems[segment.place] = task.picture_error
            for line in (f"{place}: {problem}" for place, problem in problems.items()):
                if line not in shown:
                    missing += 1
                    shown += [line] * (missing <= MISSING_PICTURES_SHOWN)
        if missing and not self._job.skip_broken:
            raise missing_pictures_error(shown, missing, f"--image-dir says where pictures are. {SKIP_ADVICE}")
        return count

    def _task(self, segment: Segment) -> tuple[Task, str | None]:
        job, kind = self._job, self._document.format
        name = segment.picture if segment.text.strip() else None
        picture, error, caution = self._run.pictures.find(name, job, kind.links) if name else Located()
        if isinstance(picture, Path):
            self._protect(picture)
        target = segment.target or job.targets[0]
        return Task(segment.place, segment.text, target, segment.html or job.html, picture, error), caution

    def _recalled(self, chunk: Sequence[Part]) -> list[Row]:
        """Each segment with its correction, its saved result or else its task."""
        rows = [Row(part, [Slot(segment) for segment in part.segments]) for part in chunk]
        slots = [slot for row in rows for slot in row.slots]
        if self._corrections:
            for slot in slots:
                slot.number, slot.standing = self._corrections.enter(slot.segment)
        wanted = [slot for slot in slots if not (slot.standing and slot.standing.author == Author.PERSON)]
        self._run.pictures.fetch((slot.segment.picture or "" for slot in wanted), self._job)
        for slot in wanted:
            slot.task, slot.caution = self._task(slot.segment)
            slot.outcome = self._saved(slot.task)
        return rows

    def _translated(self, rows: Sequence[Row]) -> Iterator[Row]:
        """What precedes a failure is saved, and given, before the failure is raised."""
        waiting = [new for row in rows if (new := row.waiting())]
        done, failure = self._run.translate([[task for _, task in row] for row in waiting]) if waiting else ([], None)
        for new, outcomes in zip(waiting, done, strict=False):
            for (slot, task), outcome in zip(new, outcomes, strict=True):
                slot.outcome = outcome
                if self._ledger:
                    self._ledger.save(self._basis(task), outcome)
        if self._ledger:
            self._ledger.commit()
        for row in rows:
            if row.is_waiting():
                raise UserError(failure)
            yield row

    def _saved(self, task: Task) -> Outcome | None:
        saved = self._ledger.recall(self._basis(task)) if self._ledger else None
        if not saved or (saved.picture_error and not self._job.skip_broken):
            return None
        # The doubt may be a request that failed. Those that were answered are not sent again.
        return None if self._run.asks_llm and saved.result["review"] else saved

    def _render(self, part: Part, slots: Sequence[Slot]) -> str:
        job, translations, lines = self._job, [], []
        for index, slot in enumerate(slots):
            outcome, own = slot.outcome, None
            if outcome and (lack := outcome.picture_error or slot.caution):
                outcome = outcome.doubted(lack, LACKING_PICTURE_WEIGHT)
                self._without_picture += 1
            if self._corrections:
                outcome, own = self._corrections.settle(slot.number, slot.standing, outcome)
            assert outcome
            self._run.review.add(slot.segment, slot.segment.target or job.targets[0], outcome, index > 0)
            if job.explain:
                log.info("%s: %s\n%s", slot.segment.place, outcome.text, explain(outcome.result))
            if job.as_json:
                lines.append(json_line(slot.segment, outcome, job, named=self._document.data is not None))
            translation = Translated(outcome.text, outcome.result["review"], outcome.picture_error)
            translations.append(with_approval(translation, own))
        return "".join(lines) if job.as_json else part.render(translations)

    def _basis(self, task: Task) -> str:
        """Stands for all that a translation depends on."""
        picture = file_stamp(task.picture) if isinstance(task.picture, Path) else task.picture
        basis = ascii((self._run.fingerprint, *task._replace(place="", picture=None), picture))
        return hashlib.sha256(basis.encode()).hexdigest()[:32]

    def _protect(self, *inputs: Path | None) -> None:
        for output in filter(None, (self._job.output, self._job.review)):
            refuse_overwriting(output, inputs)

    def _remark_on_pictures(self, document: Document) -> None:
        """A table may have no pictures, but pictures under another heading must not be passed over in silence."""
        job, lack = self._job, document.without_pictures
        if lack and job.use_pictures:
            if (job.image_column or job.image_dir) and not job.folder:
                raise UserError(f"{lack}. Name the pictures' column with --image-column.")
            log.info("%s, so no pictures are used. --image-column names another.", lack)
