"""What the page asks for while a file is reviewed. The browser holds the work, so each call brings all it needs."""

from typing import Any

from sightword.errors import UserError
from sightword.formats.store import Segment
from sightword.languages.codes import parse_language
from sightword.languages.nouns import Noun
from sightword.pipeline.tmx import write_tmx
from sightword.results import Translation
from sightword.server.fields import check_texts
from sightword.server.file_fields import MemoryFields, OpenFields, RenderFields, RowFields
from sightword.server.files import Files, is_embedded, place_of
from sightword.server.service import run_in
from sightword.server.uploads import PictureNames, Upload


class Reviewing:
    def __init__(self, files: Files) -> None:
        self.files = files

    async def open(self, fields: OpenFields) -> dict[str, Any]:
        """The file's segments. `upload` is the position of a segment's picture among the page's."""
        await self.files.service.translator(fields.source, fields)
        store = await self.files.open(fields, fields.source)
        if not store.segments:
            raise UserError(f"{fields.name} has nothing left to translate.")
        return await run_in(self.files.parsers, _described, list(store.segments), fields)

    async def translate(self, fields: RowFields) -> list[dict[str, Any]]:
        segments = [Segment("", each.text, "", each.picture, each.html) for each in fields.segments]
        check_texts([segment.text for segment in segments])
        with self.files.service.batcher.room_for(len(segments)):
            results = await self.files.translate_segments(segments, fields.image, fields, fields.source)
        return [_row(result, parse_language(fields.target).language) for result in results]

    async def render(self, fields: RenderFields) -> Upload:
        store = await self.files.open(fields, fields.source)
        if len(store.segments) != len(fields.translations):
            counts = f"{len(store.segments):,} texts, and {len(fields.translations):,} translations were sent"
            raise UserError(f"{fields.name} has {counts}. Download your corrections, and choose the file again.")
        return Upload(fields.output_name, await run_in(self.files.parsers, store.render, fields.translations))

    async def memory(self, fields: MemoryFields) -> Upload:
        content = await run_in(self.files.parsers, write_tmx, fields.pairs, fields.source, fields.target)
        return Upload("corrections.tmx", content)


def _described(segments: list[Segment], fields: OpenFields) -> dict[str, Any]:
    names = PictureNames(fields.pictures)
    linked = {each.picture: names.find(each.picture) for each in segments if each.picture and not is_embedded(each)}
    has_any = any(position is not None for position in linked.values())
    remarks = []
    if linked and not has_any:
        remarks.append("None of the pictures that this file names came with it, so only the text is used.")
    elif fields.pictures and not linked:
        remarks.append("This file names no pictures, so those that came with it are not used.")
    rows = [
        {
            "text": segment.text,
            "html": segment.html,
            "place": place_of(segment).removeprefix(f"{fields.name}, "),
            "picture": segment.picture if has_any or is_embedded(segment) else None,
            "upload": linked.get(segment.picture or ""),
        }
        for segment in segments
    ]
    return {"segments": rows, "outputName": fields.output_name, "remarks": remarks}


def _row(result: Translation, language: str) -> dict[str, Any]:
    """A candidate's `term` is what a glossary would give for it: "Ärztin" for "die Ärztin"."""
    row: dict[str, Any] = result.as_json() | {"doubt": result.doubt}
    for candidate in (candidate for choice in row["choices"] for candidate in choice["candidates"]):
        noun = Noun.parse(candidate["translation"], language)
        candidate["term"] = noun.text if noun.gender else candidate["translation"]
    return row
