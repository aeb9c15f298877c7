"""Translating a chunk of rows: the work that torchrun's processes share."""

from collections.abc import Callable
from itertools import chain
from typing import TYPE_CHECKING

from sightword.data.pictures import PictureError
from sightword.errors import UserError
from sightword.jobs.records import Outcome, Outcomes, Task

if TYPE_CHECKING:
    from sightword.pipeline.translator import Translator

SKIP_ADVICE = "--skip-broken translates such rows without their picture and marks them."


def translate_rows(rows: list[list[Task]], translator_for: Callable[[str], "Translator"], skip: bool) -> Outcomes:
    checked: list[list[Task]] = []
    failure = None
    for row in rows:
        translators = [translator_for(task.target) for task in row]
        try:
            checked.append([_check(task, translator, skip) for task, translator in zip(row, translators, strict=True)])
        except UserError as error:
            failure = f"{row[0].place}: {error}"
            break
    tasks = list(chain(*checked))
    outcomes: dict[Task, Outcome] = {}
    for target, html in dict.fromkeys((task.target, task.html) for task in tasks):
        batch = [task for task in tasks if (task.target, task.html) == (target, html)]
        texts, pictures = [task.text for task in batch], [task.picture for task in batch]
        for task, result in zip(batch, translator_for(target).translate_batch(texts, pictures, html=html), strict=True):
            outcomes[task] = Outcome(result.as_json(), result.doubt, task.picture_error)
    return [[outcomes[task] for task in row] for row in checked], failure


def _check(task: Task, translator: "Translator", skip: bool) -> Task:
    """Raises what stops the job, and takes away a broken picture that may be skipped."""
    try:
        translator.check(task.text, task.picture)
    except PictureError as error:
        task = task._replace(picture=None, picture_error=str(error))
    if task.picture_error and not skip:
        raise UserError(f"{task.picture_error}\n{SKIP_ADVICE}")
    return task
