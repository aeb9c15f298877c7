"""Translating a chunk of records into every language."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import TYPE_CHECKING, Any

from sightword.data.pictures import Picture, PictureError
from sightword.errors import UserError
from sightword.jobs.records import Job, Outcome, Outcomes, Record

if TYPE_CHECKING:
    from sightword.pipeline.translator import Translator

SKIP_ADVICE = "--skip-broken translates such rows without their picture and marks them."
# A shop's descriptions are HTML beside titles that are not.
MARKUP = re.compile(r"</[a-z][a-z0-9]*>|<br ?/?>", re.IGNORECASE)


@dataclass
class _Cell:
    text: str
    picture: Picture | None
    html: bool
    outcome: Outcome
    results: list[dict[str, Any]] = field(default_factory=list)


def translate_records(records: list[Record], translators: Sequence["Translator"], job: Job) -> Outcomes:
    outcomes: list[Outcome] = []
    failure = None
    for record in records:
        try:
            outcomes.append(Outcome(picture_error=_check(record, translators, job)))
        except UserError as error:
            failure = f"{record.place}: {error}"
            break
    cells = [
        _Cell(text, None if outcome.picture_error else record.picture, _is_html(text, record, job), outcome)
        for record, outcome in zip(records, outcomes, strict=False)
        for text in record.texts
    ]
    for translator, html in product(translators, (False, True)):
        batch = [cell for cell in cells if cell.html == html]
        results = translator.translate_batch([c.text for c in batch], [c.picture for c in batch], html=html)
        for cell, result in zip(batch, results, strict=True):
            cell.results.append(result.as_json())
    for cell in cells:
        cell.outcome.results += cell.results
    return outcomes, failure


def _is_html(text: str, record: Record, job: Job) -> bool:
    return job.html or (record.may_hold_html and MARKUP.search(text) is not None)


def _check(record: Record, translators: Sequence["Translator"], job: Job) -> str | None:
    """Raises what stops the job, and returns what is wrong with a picture that may be skipped."""
    problem = record.picture_error
    for translator in translators:
        for text in record.texts:
            try:
                translator.check(text, None if problem else record.picture)
            except PictureError as error:
                problem = str(error)
    if problem and not job.skip_broken:
        raise UserError(f"{problem}\n{SKIP_ADVICE}")
    return problem
