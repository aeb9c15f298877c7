"""Translating a chunk of rows: the work that torchrun's processes share."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from typing import TYPE_CHECKING

from sightword.data.pictures import PictureError
from sightword.errors import UserError
from sightword.jobs.records import Outcome, Outcomes, Task

if TYPE_CHECKING:
    from sightword.pipeline.translator import Translator

SKIP_ADVICE = "--skip-broken translates such rows without their picture and marks them."
# A picture is checked by decoding it, which for the largest takes hundreds of megabytes.
MOST_DECODED_AT_ONCE = 4


def translate_rows(rows: list[list[Task]], translator_for: Callable[[str], "Translator"], skip: bool) -> Outcomes:
    translators = {target: translator_for(target) for target in dict.fromkeys(task.target for task in chain(*rows))}

    def check(row: list[Task]) -> list[Task]:
        return [_check(task, translators[task.target], skip) for task in row]

    checked: list[list[Task]] = []
    failure = None
    with ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_DECODED_AT_ONCE)) as decoders:
        try:
            for row in (decoders.map if any(task.picture for task in chain(*rows)) else map)(check, rows):
                checked.append(row)
        except UserError as error:
            failure = f"{rows[len(checked)][0].place}: {error}"
    tasks = list(chain(*checked))
    outcomes: dict[Task, Outcome] = {}
    for target, html in dict.fromkeys((task.target, task.html) for task in tasks):
        batch = [task for task in tasks if (task.target, task.html) == (target, html)]
        texts, pictures = [task.text for task in batch], [task.picture for task in batch]
        for task, result in zip(batch, translators[target].translate_batch(texts, pictures, html=html), strict=True):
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
