"""Translating an uploaded file, with the pictures that came beside it."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from sightword.data.pictures import PictureError, decode_picture
from sightword.errors import UserError
from sightword.formats.registry import open_store
from sightword.formats.store import Segment, Store, Translated
from sightword.jobs.pictures import is_drawing
from sightword.pipeline.checks.doubts import SLIGHT
from sightword.results import Translation
from sightword.server.batching import BusyError, Order
from sightword.server.fields import MAX_TEXTS, PairFields
from sightword.server.file_fields import MAX_FILE_BYTES, MAX_FILE_CHARACTERS, MAX_SEGMENTS, FileFields
from sightword.server.service import DECODED_AT_ONCE, Service, run_in
from sightword.server.uploads import PictureNames, Upload, file_name
from sightword.text.limits import check_text

if TYPE_CHECKING:
    from sightword.pipeline.translator import Translator

MAX_FILES_AT_ONCE = 4


class Files:
    def __init__(self, service: Service) -> None:
        self.service = service
        self.parsers = ThreadPoolExecutor(DECODED_AT_ONCE)
        self.under_way = 0

    async def translate(self, fields: FileFields) -> tuple[Upload, dict[str, Any]]:
        """The translated file, and what else the answer has to say."""
        if self.under_way >= MAX_FILES_AT_ONCE:
            raise BusyError
        self.under_way += 1
        try:
            return await self._translate(fields)
        finally:
            self.under_way -= 1

    async def _translate(self, fields: FileFields) -> tuple[Upload, dict[str, Any]]:
        languages = self.service.languages
        answer: dict[str, Any] = {"review": []}
        source = languages.codes[0] if fields.source == "auto" else fields.source
        store = await self.open(fields, source)
        if fields.source == "auto":
            detected = languages.source_for([segment.text for segment in store.segments], fields.target)
            answer["detectedLanguage"] = detected.as_json()
            answer["review"] = [{"place": fields.name, "review": [reason]} for reason in detected.review]
            if detected.language != source:
                store = await self.open(fields, source := detected.language)
        # As on the command line, pictures that nobody gave are not missed row by row.
        segments = [
            each if fields.image or is_embedded(each) else each._replace(picture=None) for each in store.segments
        ]
        results = await self.translate_segments(segments, fields.image, fields, source)
        content = await run_in(self.parsers, store.render, [Translated(each.text, each.review) for each in results])
        ranked = sorted(zip(segments, results, strict=True), key=lambda pair: -pair[1].doubt)
        answer["review"] += [
            {"place": place_of(segment), "text": segment.text, "translatedText": result.text, "review": result.review}
            for segment, result in ranked
            if result.review
        ]
        return Upload(fields.output_name, content), answer

    async def open(self, fields: FileFields, source: str) -> Store:
        return await run_in(self.parsers, _open_within_limits, fields, source)

    async def translate_segments(
        self, segments: Sequence[Segment], uploads: Sequence[Upload], fields: PairFields, source: str
    ) -> list[Translation]:
        """A segment whose picture is missing or broken is translated without it, and marked for review."""
        translator = await self.service.translator(source, fields)
        if translator is None:
            return [Translation(segment.text) for segment in segments]
        names = PictureNames([upload.name for upload in uploads])
        pictures: dict[str | None, tuple[bytes | None, str | None]] = {None: (None, None)}
        results: dict[tuple[str, str | None, bool], Translation] = {}
        keys = [(segment.text, segment.picture or None, segment.html) for segment in segments]
        distinct = list(dict.fromkeys(keys))
        for start in range(0, len(distinct), MAX_TEXTS):
            chunk = distinct[start : start + MAX_TEXTS]
            for name in {name for _, name, _ in chunk if name and name not in pictures}:
                pictures[name] = await run_in(self.service.decoders, _picture, name, names, uploads, translator)
            orders = [Order(translator, text, pictures[name][0], fields.keywords(html)) for text, name, html in chunk]
            for key, result in zip(chunk, await self.service.carry_out(orders), strict=True):
                results[key] = _flagged(result, pictures[key[1]][1])
        return [results[key] for key in keys]


def place_of(segment: Segment) -> str:
    return f"{segment.place}, {segment.column}" if segment.column else segment.place


def is_embedded(segment: Segment) -> bool:
    return (segment.picture or "").startswith("data:")


def _flagged(result: Translation, reason: str | None) -> Translation:
    return replace(result, review=[*result.review, reason], doubt=result.doubt + SLIGHT) if reason else result


def _open_within_limits(fields: FileFields, source: str) -> Store:
    advice = "Split it, or use `sightword translate`."
    if len(fields.file.content) > MAX_FILE_BYTES:
        raise UserError(f"{fields.name} has over {MAX_FILE_BYTES:,} bytes, the server's limit. {advice}")
    store = open_store(fields.file.content, fields.options(source))
    texts = [segment.text for segment in store.segments]
    if len(texts) > MAX_SEGMENTS or sum(map(len, texts)) > MAX_FILE_CHARACTERS:
        most = f"{MAX_SEGMENTS:,} texts and {MAX_FILE_CHARACTERS:,} characters"
        raise UserError(f"{fields.name} is past the server's limit of {most} in a file. {advice}")
    for segment in store.segments:
        try:
            check_text(segment.text)
        except UserError as error:
            raise UserError(f"{place_of(segment)}: {error}") from error
    return store


def _picture(
    name: str, names: PictureNames, uploads: Sequence[Upload], translator: "Translator"
) -> tuple[bytes | None, str | None]:
    """The picture, or why a person should look. A name is never opened as a path or an address."""
    if name.startswith("data:image/svg") or is_drawing(name):
        return None, None  # Logos and icons are not read.
    try:
        if name.startswith("data:"):
            content = decode_picture(name)
        elif (position := names.find(name)) is not None:
            content = uploads[position].content
        else:
            return None, f"Its picture, {file_name(name)[:200]}, matches none or several of those given."
        translator.check("", content)
    except PictureError as error:
        return None, f"{error} The text was translated without it."
    return content, None
