"""Carrying what a person changed in an output into the next one. docs/files.md has the rules."""

import filecmp
import hashlib
import json
import re
import stat
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from sightword.errors import UserError
from sightword.formats.registry import FORMATS, Format
from sightword.formats.store import Options, Segment
from sightword.jobs.destination import Workplace
from sightword.jobs.documents import Document
from sightword.jobs.ledger import Author, Entry, Ledger
from sightword.jobs.reading_back import read_back
from sightword.jobs.records import Job, Outcome
from sightword.runtime.progress import log

OVERWRITE_ADVICE = "Give --overwrite to replace it (a copy is kept), or choose another output."
# Above what a translation's own doubts come to, so that these head the list to review.
OUTDATED_WEIGHT, UNRECORDED_WEIGHT = 100.0, 10.0
BYTES_COMPARED = 100_000
SAME_ROW = "target = {0}.target AND key = {0}.key AND source = {0}.source AND nth = {0}.nth"


class Corrections:
    def __init__(self, ledger: Ledger, place: Workplace, document: Document, job: Job) -> None:
        self._ledger, self._place, self._document, self._job = ledger, place, document, job
        self._facts = {
            "format": document.format.name,
            "options": json.dumps(asdict(document.options)),
            "input": None if job.reads_pipe else f"{_digest(job.input)} {_digest(job.picture_list)}",
        }
        self._found, self._recorded = _digest(place.output), ledger.fact("output")
        self._is_edited = self._found not in (None, self._recorded)
        self._is_unknown = self._is_edited and not self._recorded and not job.overwrite
        self._is_same_job = self._facts["input"] and all(ledger.fact(key) == self._facts[key] for key in self._facts)
        self._differs = False
        self._unreadable: UserError | None = None
        self.kept = 0
        if not job.overwrite:
            self._read_output()
        self._has_corrections = any(ledger.entries("standing", "author = ? LIMIT 1", Author.PERSON))

    def enter(self, segment: Segment) -> tuple[int, Entry | None]:
        """The segment's number in the new output, and what stands for it in the old one."""
        number, entry = self._ledger.add("fresh", _entry(segment, self._document.format, self._document.options))
        return number, self._ledger.counterpart("standing", entry)

    def settle(self, number: int, standing: Entry | None, outcome: Outcome | None) -> tuple[Outcome, Entry | None]:
        """What is written, and its entry if it is a person's. That has no `outcome`, for it is not translated."""
        is_unrecorded = standing and standing.author == Author.UNKNOWN
        if standing and outcome and is_unrecorded and standing.approval and standing.text == outcome.text:
            outcome = None
        if standing and (outcome is None or (is_unrecorded and standing.text != outcome.text)):
            kept = Outcome({"translation": standing.text, "used_image": False, "choices": [], "review": []})
            if outcome:
                reason = f"Kept from an output of which there is no record. Sightword would write “{outcome.text}”."
                kept = kept.doubted(reason, UNRECORDED_WEIGHT)
            outcome, own = kept, standing._replace(author=Author.PERSON)
            self.kept += 1
        else:
            assert outcome
            outcome, own = self._with_outdated_correction(number, standing, outcome), None
        self._differs |= not (standing and standing.is_shown and standing.text == outcome.text)
        self._ledger.sql(
            "UPDATE fresh SET text = ?, author = ?, approval = ? WHERE rowid = ?",
            [_sound(outcome.text), *((own.author, own.approval) if own else (Author.MACHINE, "")), number],
        )
        return outcome, own

    def publish(self) -> None:
        place, ledger, name = self._place, self._ledger, self._job.output
        if _digest(place.output) != self._found:
            raise UserError(f"{name} was changed while the job ran, and is left as it is. Run the command again.")
        if self._is_edited and self._is_same_job and not (self._differs or self._job.overwrite):
            log.info("%s is up to date, and stays as it was edited.", name)
            return
        if self._unreadable:
            raise self._unreadable
        partial = place.file("partial")
        is_lost = self._found and (self._is_edited or self._job.overwrite)
        if is_lost and not filecmp.cmp(partial, place.output, shallow=False):
            if self._is_unknown and _resembles(place.output, partial):
                raise UserError(
                    f"{name} looks like an earlier translation, but without its record Sightword cannot tell what "
                    f"a person changed in it. {OVERWRITE_ADVICE}"
                )
            log.warning("%s is written anew. A copy of it as it was is in %s.", name, place.keep_copy())
        self._carry_over("fresh", "standing", unless=SAME_ROW.format("standing"))
        ledger.sql("DELETE FROM written")
        ledger.sql("INSERT INTO written SELECT * FROM fresh")
        ledger.set_facts(output=_digest(partial), data=self._document.data, **self._facts)
        ledger.forget_unused_results()
        place.publish()
        ledger.commit()
        with suppress(PermissionError):  # The record holds the output's texts, so it is as private.
            place.file("record").chmod(place.output.stat().st_mode | stat.S_IRUSR | stat.S_IWUSR)

    def _read_output(self) -> None:
        """Fills `standing`. A deleted output gives up its corrections."""
        if self._is_edited and self._recorded:
            try:
                self._read_edits()
            except UserError as error:
                self._unreadable = UserError(
                    f"{self._job.output} was edited, and its corrections cannot be read. {error}\n{OVERWRITE_ADVICE}"
                )
                if not self._is_same_job:  # Otherwise it may well need no change.
                    raise self._unreadable from error
                self._ledger.sql("DELETE FROM standing")
                self._ledger.sql("INSERT INTO standing SELECT * FROM written")
        elif self._is_unknown and not self._document.format.positional:
            kind, options = self._document.format, self._document.options
            try:
                for segment, text, approval in read_back(self._job.output, kind, options, self._document.data, []):
                    if text.strip() and text != segment.text:
                        entry = _entry(segment, kind, options, text, approval)
                        self._ledger.add("standing", entry._replace(author=Author.UNKNOWN))
                        self._is_unknown = False
            except UserError:
                self._ledger.sql("DELETE FROM standing")
                self._is_unknown = True
        elif self._found:
            self._ledger.sql("INSERT INTO standing SELECT * FROM written")

    def _read_edits(self) -> None:
        """The output is read as the job that wrote it would: the input may have changed since."""
        ledger = self._ledger
        kind = next(each for each in FORMATS if each.name == ledger.fact("format"))
        options = Options(**json.loads(ledger.fact("options")))
        written = ledger.entries("written", "is_shown")
        for segment, text, approval in read_back(self._job.output, kind, options, ledger.fact("data"), written):
            number, entry = ledger.add("standing", _entry(segment, kind, options, text, approval))
            before = ledger.counterpart("written", entry)
            is_kept = before is not None and before.text == entry.text and before.author == Author.MACHINE
            # An emptied translation asks for a new one.
            if text.strip() and (approval or not (is_kept or self._is_twins_text(entry, before))):
                ledger.sql("UPDATE standing SET author = ? WHERE rowid = ?", [Author.PERSON, number])
        self._carry_over("standing", "written", unless=SAME_ROW.format("written"))

    def _is_twins_text(self, entry: Entry, before: Entry | None) -> bool:
        """A row that has lost its key may have been matched with a corrected twin, and yet be untouched."""
        if before is None or before[:3] == entry[:3]:
            return False
        alike = "target = ? AND source = ? AND picture = ? AND author = ? LIMIT 1"
        twins = self._ledger.entries("written", alike, entry.target, entry.source, entry.picture, Author.MACHINE)
        return any(twin.text == entry.text for twin in twins)

    def _carry_over(self, table: str, earlier: str, unless: str) -> None:
        """A correction whose row has gone is kept for the day that it comes back."""
        self._ledger.sql(
            f"INSERT INTO {table} SELECT target, source, key, picture, nth, text, author, 0, approval FROM {earlier} "
            f"WHERE author = {Author.PERSON:d} AND NOT EXISTS (SELECT 1 FROM {table} WHERE {unless})"
        )

    def _with_outdated_correction(self, number: int, standing: Entry | None, outcome: Outcome) -> Outcome:
        if self._document.format.positional or not self._has_corrections:
            return outcome
        (entry,) = self._ledger.entries("fresh", "rowid = ?", number)
        outdated = "target = ? AND key = ? AND source != ? AND author = ? LIMIT 1"
        for before in self._ledger.entries("standing", outdated, entry.target, entry.key, entry.source, Author.PERSON):
            if before.is_shown and standing and standing.key == entry.key:
                break  # Both rows are still there: they only share a key.
            reason = f"A person translated its earlier text, “{before.source}”, as “{before.text}”."
            outcome = outcome.doubted(reason, OUTDATED_WEIGHT)
        return outcome


def _entry(segment: Segment, kind: Format, options: Options, text: str = "", approval: str = "") -> Entry:
    picture = (segment.picture or "").partition("?")[0]
    if len(picture) > 64:  # It may be the picture itself.
        picture = hashlib.sha256(picture.encode(errors="replace")).hexdigest()
    key = picture if kind.positional else segment.key
    target = segment.target or options.target
    return Entry(target, _sound(segment.text), _sound(key), _sound(picture), 0, _sound(text), approval=approval)


def _sound(text: str) -> str:
    """JSON can spell half a surrogate pair, which SQLite refuses."""
    return text.encode(errors="backslashreplace").decode()


def _digest(path: Path | None) -> str | None:
    """None for a file that is absent or empty."""
    if not path or not path.is_file() or not path.stat().st_size:
        return None
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _resembles(old: Path, new: Path) -> bool:
    """Whether a third of the first words of `old` are among those of `new`."""
    words = []
    for path in (old, new):
        with path.open("rb") as stream:
            words.append(set(re.findall(rb"\w+", stream.read(BYTES_COMPARED))))
    return 3 * len(words[0] & words[1]) >= len(words[0]) > 0
