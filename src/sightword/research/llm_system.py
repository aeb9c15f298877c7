"""A multimodal LLM as a translation system to compare with (Gao et al. 2025, Table 2)."""

from collections import Counter
from functools import partial
from pathlib import Path

from sightword.engines.llm import LlmEngine
from sightword.engines.llm_endpoint import Endpoint
from sightword.engines.llm_messages import Reply
from sightword.engines.protocol import Request
from sightword.errors import UserError
from sightword.formats.store import Segment, Translated
from sightword.formats.streams import encode
from sightword.jobs.destination import open_destination, refuse_overwriting
from sightword.jobs.documents import json_line, open_document
from sightword.jobs.pictures import Located, Pictures
from sightword.jobs.records import Job, Outcome
from sightword.languages.codes import parse_language
from sightword.runtime.progress import log
from sightword.text.limits import check_text
from sightword.text.masked import Sentence
from sightword.text.sentences import tidy
from sightword.vision.recent import check_picture


def translate_with_llm(job: Job, source: str, endpoint: Endpoint) -> None:
    """The engine alone, with no hint, check or second try. A line that it does not translate stays blank."""
    engine = LlmEngine(endpoint, parse_language(source), parse_language(job.targets[0]))
    refuse_overwriting(job.output, [job.input, job.picture_list])
    document, pictures = open_document(job), Pictures()
    parts = list(document.parts)
    requests = {
        segment: _request(segment, pictures.find(segment.picture or "", job, document.format.links), job)
        for part in parts
        for segment in part.segments
        if segment.text.strip()
    }
    with open_destination(job.output) as stream:
        replies = dict(zip(requests, engine.replies(list(requests.values())), strict=True))
        stream.write(document.head)
        for part in parts:
            outcomes = [_outcome(replies.get(segment, Reply("answered"))) for segment in part.segments]
            if job.as_json:
                stream.write(encode("".join(map(partial(json_line, job=job), part.segments, outcomes))))
            else:
                stream.write(encode(part.render([Translated(outcome.text) for outcome in outcomes])))
        stream.write(document.tail())
    counts = Counter(reply.status for reply in replies.values())
    log.info("%s", engine.client.usage)
    log.info("Answered %d, refused %d, cut off %d.", counts["answered"], counts["refused"], counts["cut off"])
    if counts["failed"]:
        raise UserError(
            f"{counts['failed']} of the requests failed, and their lines are blank. "
            "Run the command again to ask for those alone."
        )


def _request(segment: Segment, located: Located, job: Job) -> Request:
    """A broken picture stops the job before anything is paid for."""
    if isinstance(located.picture, Path):
        refuse_overwriting(job.output, [located.picture])
    try:
        if problem := located.error or located.caution:
            raise UserError(problem)
        check_text(segment.text)
        picture = check_picture(located.picture) if located.picture else None
    except UserError as error:
        raise UserError(f"{segment.place}: {error}") from error
    return Request(Sentence(tidy(segment.text), (), ()), picture=picture)


def _outcome(reply: Reply) -> Outcome:
    return Outcome({"translation": tidy(reply.text) if reply.status == "answered" else "", "status": reply.status})
