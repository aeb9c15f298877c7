"""A multimodal LLM as a translation system to compare with (Gao et al. 2025, Table 2)."""

from collections import Counter
from pathlib import Path

from sightword.data.pictures import PictureError, open_picture
from sightword.engines.llm_client import Endpoint, Reply, Request, ask_all
from sightword.errors import UserError
from sightword.jobs.destination import open_destination, refuse_overwriting
from sightword.jobs.documents import open_document
from sightword.jobs.records import Job, Outcome, Record
from sightword.runtime.progress import log

PROMPT = (
    "Translate the text below from the language with the code '{source}' into the language with the code "
    "'{target}'.{hint} Reply with the translation alone, on one line.\n\n{text}"
)
PICTURE_HINT = " The text goes with the attached picture: use it to settle any word that has several meanings."


def translate_with_llm(job: Job, source: str, endpoint: Endpoint) -> None:
    """Reads and writes files as `translate` does. A line that the model does not translate stays blank."""
    refuse_overwriting(job.output, [job.input, job.picture_list])
    document = open_document(job)
    records = list(document.records)
    requests = {
        line: _request(record, source, job.targets[0])
        for line, record in enumerate(records)
        if any(text.strip() for text in record.texts)
    }
    refuse_overwriting(job.output, [record.picture for record in records if isinstance(record.picture, Path)])
    with open_destination(job.output, settings="") as (stream, _):
        replies = dict(zip(requests, map(_as_line, ask_all(endpoint, list(requests.values()))), strict=True))
        stream.write(document.head.encode(document.encoding))
        for line, record in enumerate(records):
            status, translation = replies.get(line, Reply("answered"))
            outcome = Outcome([{"translation": translation, "status": status}])
            stream.write(document.render(record, outcome).encode(document.encoding, "xmlcharrefreplace"))
    counts = Counter(reply.status for reply in replies.values())
    log.info("Answered %d, refused %d, cut off %d.", counts["answered"], counts["refused"], counts["cut off"])
    if counts["failed"]:
        raise UserError(
            f"{counts['failed']} of the requests failed, and their lines are blank. "
            "Run the command again to ask for those alone."
        )


def _request(record: Record, source: str, target: str) -> Request:
    """A broken picture stops the job before anything is paid for."""
    if record.picture_error:
        raise UserError(f"{record.place}: {record.picture_error}")
    if record.picture:
        try:
            open_picture(record.picture, size=1)
        except PictureError as error:
            raise UserError(f"{record.place}: {error}") from error
    hint = PICTURE_HINT if record.picture else ""
    return Request(PROMPT.format(source=source, target=target, hint=hint, text=record.texts[0]), record.picture)


def _as_line(reply: Reply) -> Reply:
    if reply.status != "answered":
        return Reply(reply.status)
    return Reply("answered", " ".join(reply.text.split())) if reply.text else Reply("refused")
