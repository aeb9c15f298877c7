"""A command's whole job: a sentence, a file or a folder."""

from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path

from sightword.data.pictures import PictureError, open_picture
from sightword.errors import UserError
from sightword.formats.lines import as_line
from sightword.formats.store import Segment
from sightword.formats.streams import encode
from sightword.jobs.destination import open_destination, refuse_overwriting
from sightword.jobs.documents import json_line
from sightword.jobs.explaining import explain
from sightword.jobs.file_job import FileJob, Run
from sightword.jobs.folders import translate_folder
from sightword.jobs.pictures import Pictures, is_web_address
from sightword.jobs.records import Job, Outcome
from sightword.jobs.review import Review, check_review_path
from sightword.jobs.settings import Settings
from sightword.jobs.sharing import help_first_process, shared
from sightword.jobs.translating import translate_rows
from sightword.runtime.processes import Processes
from sightword.text.limits import check_text


def translate_files(job: Job, settings: Settings, glossaries: Sequence[Path] = ()) -> None:
    """A model is loaded when the first text needs it, so a job with nothing new to translate loads none."""
    processes, translator_for = Processes.current(), cache(settings.load)
    translate = partial(translate_rows, translator_for=translator_for, skip=job.skip_broken)
    for target in job.targets if processes.count > 1 else ():
        translator_for(target)  # A failure must come before the processes wait for each other.
    if not processes.leads:
        help_first_process(translate)
        return
    inputs = [*glossaries, *settings.files()]
    review, problems = Review(job.review), []
    with shared(translate) as translate_shared:
        refuse_overwriting(job.output, inputs)
        check_review_path(job, inputs)
        run = Run(translate_shared, settings.fingerprint(), Pictures(), review, bool(settings.endpoint))
        if job.input.is_dir():
            problems = translate_folder(job, run, inputs)
        else:
            FileJob(job, run).translate()
    review.close()
    if problems:
        raise UserError("\n".join(["Not every file was translated.", *problems]))


def translate_sentence(text: str, image: str, job: Job, settings: Settings, glossaries: Sequence[Path] = ()) -> None:
    # Mistakes are reported before a model is loaded, or downloaded.
    check_text(text)
    if job.use_pictures and is_web_address(image) and not (job.image_dir or job.download_images):
        raise PictureError(image, "is a web address. Give its file name, or --download-images")
    pictures = Pictures()
    pictures.fetch([image], job)
    picture, error, caution = pictures.find(image, job)
    if error or caution:
        raise UserError(error or caution)
    if picture:
        open_picture(picture, size=1)
    refuse_overwriting(job.output, [*glossaries, *settings.files(), picture if isinstance(picture, Path) else None])
    with open_destination(job.output) as output:
        for target in job.targets:
            outcome = Outcome(settings.load(target).translate(text, picture, html=job.html).as_json())
            if job.as_json:
                printed = json_line(Segment("", text, "", target=target), outcome, job)
            else:
                lines = [outcome.text, *([explain(outcome.result)] if job.explain else [])]
                printed = "".join(as_line(line, str(job.output)) for line in lines)
            output.write(encode(printed))
