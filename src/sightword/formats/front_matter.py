"""The YAML or TOML at the top of a Markdown file. Only fields that readers see are translated."""

import json
import tomllib
from collections.abc import Iterator
from dataclasses import replace

import regex

from sightword.formats import yaml_locale
from sightword.formats.html_attributes import as_picture
from sightword.formats.language_tags import language_of
from sightword.formats.locale_file import String, as_slot
from sightword.formats.slots import Slot
from sightword.formats.source import Edit, Keys, Source, printable
from sightword.formats.store import Options, Segment, Translated
from sightword.languages.codes import parse_language

FRONT_MATTER = regex.compile(
    r"""(?msx) \s* (?: ---[ \t]*$ (?=\s*(?:\#|["']?[\w.$-]+["']?\s*:)) (?P<yaml>.*?) ^(?:---|\.\.\.)
    | \+\+\+[ \t]*$ (?P<toml>.*?) ^\+\+\+ ) [ \t]*$"""
)
TEXT_FIELD = regex.compile(
    r"(?i)(?:.*[_-]|link|meta|seo|sub)?(?:title|description|summary|excerpt|caption|tagline)|lead"
)
ALT_FIELD = regex.compile(r"(?i)(?:.*[_-]|image|cover)?alt(?:_?text)?")
LANGUAGE_FIELDS = [("lang",), ("language",), ("locale",)]
PICTURE_FIELDS = ("src", "image", "cover", "path", "url")
TOML_FIELD = regex.compile(r"""(?m)^[ \t]*(?P<key>[\w-]+)[ \t]*=[ \t]*("(?:[^"\\\n]|\\.)+"|'[^'\n]+')""")


def read_front_matter(source: Source, options: Options) -> tuple[int, list[Slot], list[Edit]]:
    """Where it ends, its texts, and the edit of its language."""
    found = FRONT_MATTER.match(source.text.replace("\r", "\n"))
    if not found:
        return 0, [], []
    start, end = found.span("yaml" if found["yaml"] else "toml")
    alone = replace(source, text=regex.sub(r"[^\r\n]", " ", source.text[:start]) + source.text[start:end])
    strings = yaml_locale.scan(alone).strings if found["yaml"] else list(_toml_strings(alone))
    values, keys = {string.path: string.text for string in strings}, Keys()
    language, target = parse_language(options.source).language, str(parse_language(options.target))
    slots, edits = [], []
    for string in strings:
        *parent, name = string.path
        is_alt = ALT_FIELD.fullmatch(str(name))
        if is_alt or (TEXT_FIELD.fullmatch(str(name)) and not options.alt_only):
            address = next(filter(None, (values.get((*parent, field)) for field in PICTURE_FIELDS)), "")
            key = keys.unique("front matter/" + ".".join(map(str, string.path)))
            segment = Segment(key, string.text, source.place(string.start), as_picture(address) if is_alt else None)
            slots.append(as_slot(segment, string.start, string.end, string.write))
        elif string.path in LANGUAGE_FIELDS and language_of(string.text) == language and not options.alt_only:
            edits.append(Edit(string.start, string.end, string.write(Translated(target))))
    return found.end(), slots, edits


def _toml_strings(source: Source) -> Iterator[String]:
    """Those on one line."""
    for match in TOML_FIELD.finditer(source.text):
        try:
            text = tomllib.loads(match[0])[match["key"]]
        except tomllib.TOMLDecodeError as error:
            raise source.error(match.start("key"), "this is not valid TOML") from error
        yield String((match["key"],), text, match.start(2), match.end(2), _toml_string)


def _toml_string(translation: Translated) -> str:
    return json.dumps(printable(translation.text), ensure_ascii=False)
