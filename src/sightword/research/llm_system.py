"""A multimodal LLM as a translation system to compare with (Gao et al. 2025, Table 2)."""

from collections import Counter
from pathlib import Path

from sightword.engines.llm import LlmEngine
from sightword.engines.llm_endpoint import Endpoint
from sightword.engines.llm_messages import Reply
from sightword.engines.protocol import Request
from sightword.errors import UserError
from sightword.jobs.destination import open_destination, refuse_overwriting
from sightword.jobs.documents import open_document
from sightword.jobs.records import Job, Outcome, Record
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
    document = open_document(job)
    records = list(document.records)
    requests = {
        line: _request(record) for line, record in enumerate(records) if any(text.strip() for text in record.texts)
    }
    refuse_overwriting(job.output, [record.picture for record in records if isinstance(record.picture, Path)])
    with open_destination(job.output, settings="") as (stream, _):
        replies = dict(zip(requests, engine.replies(list(requests.values())), strict=True))
        stream.write(document.head.encode(document.encoding))
        for line, record in enumerate(records):
            status, translation = replies.get(line, Reply("answered"))
            outcome = Outcome([{"translation": tidy(translation) if status == "answered" else "", "status": status}])
            stream.write(document.render(record, outcome).encode(document.encoding, "xmlcharrefreplace"))
    counts = Counter(reply.status for reply in replies.values())
    log.info("%s", engine.client.usage)
    log.info("Answered %d, refused %d, cut off %d.", counts["answered"], counts["refused"], counts["cut off"])
    if counts["failed"]:
        raise UserError(
            f"{counts['failed']} of the requests failed, and their lines are blank. "
            "Run the command again to ask for those alone."
        )


def _request(record: Record) -> Request:
    """A broken picture stops the job before anything is paid for."""
    try:
        if record.picture_error:
            raise UserError(str(record.picture_error))
        check_text(record.texts[0])
        picture = check_picture(record.picture) if record.picture else None
    except UserError as error:
        raise UserError(f"{record.place}: {error}") from error
    return Request(Sentence(tidy(record.texts[0]), (), ()), picture=picture)
