"""An HTML page as records: the alt text of each picture. All else is written back as it was read."""

import html
import re
from dataclasses import replace
from html.parser import HTMLParser
from urllib.parse import unquote

from sightword.data.lines import name_of
from sightword.data.pictures import WEB_ADDRESS, PictureError, decode_picture
from sightword.errors import UserError
from sightword.jobs.records import Document, Job, Outcome, Record

PAGE_SUFFIXES = (".html", ".htm", ".xhtml")
ATTRIBUTE = re.compile(r"""(?P<name>[^\s/>=]+)(?:\s*=\s*(?P<value>"[^"]*"|'[^']*'|[^\s>]*))?""")
OTHER_CHARSET = re.compile(r"""<meta\s[^<>]{0,200}charset\s*=\s*["']?(?!utf)\w""", re.IGNORECASE)


class _AltFinder(HTMLParser):
    """Collects the line, attributes and place in the page of each alt text."""

    # Inside these a tag is only text.
    CDATA_CONTENT_ELEMENTS = ("script", "style", "textarea", "title")  # type: ignore[misc]

    def __init__(self, page: str) -> None:
        super().__init__()
        self.line_starts = [0, *(match.end() for match in re.finditer("\n", page))]
        self.found: list[tuple[int, dict[str, str], int, int]] = []
        self.feed(page)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        values = {name: value or "" for name, value in reversed(attrs)}  # Browsers take the first of two.
        if tag not in ("img", "input") or not values.get("alt", "").strip() or values.get("translate") == "no":
            return
        line, column = self.getpos()
        start = self.line_starts[line - 1] + column
        for match in ATTRIBUTE.finditer(self.get_starttag_text() or "", len(tag) + 1):
            if match["name"].lower() == "alt" and match["value"]:
                self.found.append((line, values, start + match.start("value"), start + match.end("value")))
                return

    def parse_marked_section(self, i: int, report: bool = True) -> int:
        # Older Pythons raise on a `<![` that they do not know. Browsers read it as a comment.
        return self.parse_bogus_comment(i)


def open_page(page: str, job: Job) -> Document:
    if job.picture_list:
        raise UserError("--images is for plain lines. A page names its own pictures.")
    name, records, position = name_of(job.input), [], 0
    for line, values, start, end in _AltFinder(page).found:
        record = Record(f"{name}, line {line}", [values["alt"]], (page[position:start], page[start]))
        records.append(_with_picture(record, values.get("data-src") or values.get("src", ""), job))
        position = end
    records.append(Record(name, [], (page[position:], "")))
    # A page that declares a legacy charset may be pure ASCII, and so have been read as UTF-8.
    alphabet = "ascii" if OTHER_CHARSET.search(page) else job.encoding

    def render(record: Record, outcome: Outcome) -> str:
        before, opening = record.context
        if not record.texts:
            return before
        quote = "'" if opening == "'" else '"'
        value = _quoted(outcome.translations[0], quote)
        if outcome.picture_error:
            value += f" data-picture-error={_quoted(outcome.picture_error, quote)}"
        return before + value.encode(alphabet, "xmlcharrefreplace").decode(alphabet)

    return Document(iter(records), render, encoding=job.encoding.lower().removesuffix("-sig"))


def _with_picture(record: Record, address: str, job: Job) -> Record:
    address = address.strip()
    if address.startswith("data:") and job.use_pictures:
        try:
            record.picture = decode_picture(address)
        except PictureError as error:
            record.picture_error = str(error)
        return record
    if not WEB_ADDRESS.match(address):
        address = unquote(re.split("[?#]", address)[0])
        in_site = job.image_dir and job.input.resolve().is_relative_to(job.image_dir.resolve())
        if in_site and not address.startswith("/"):
            job = replace(job, image_dir=None)  # As in a browser, it starts from the page.
        address = address.lstrip("/")  # The folder stands for the site's root.
    return record.name_picture(address, job)


def _quoted(text: str, quote: str) -> str:
    return quote + html.escape(text, quote=False).replace(quote, html.escape(quote)) + quote
