"""The entries of a gettext catalogue, with their places in its text."""

import codecs
from dataclasses import dataclass, field

import regex

from sightword.formats.source import Source, printable

LINE = regex.compile(
    r"""(?x) [^\S\r\n]*+ (?: (?P<comment>\#[^\r\n]*+)
    | (?P<keyword>msgctxt|msgid_plural|msgid|msgstr(?:\[\d{1,2}\])?)?
      (?:[^\S\r\n]*+"(?P<string>(?:[^"\\\r\n]++|\\.)*+)")*+ )
    (?P<rest>[^\r\n]*+) (?:\r\n?|\n|\Z)"""
)
ESCAPES = dict(zip('ntrabfv"\\', '\n\t\r\a\b\f\v"\\', strict=True))
ESCAPE = regex.compile(r"(?P<bytes>(?:\\(?:[0-3][0-7]{2}|[0-7]{1,2}|x[\da-fA-F]{2}))+)|\\(.)")


@dataclass
class Field:
    """A keyword and its strings. `end` is before the line break."""

    start: int
    end: int
    strings: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "".join(self.strings)


@dataclass
class Entry:
    """`comments` has the place and text of each comment line."""

    comments: list[tuple[int, str]] = field(default_factory=list)
    fields: dict[str, Field] = field(default_factory=dict)

    def __getitem__(self, keyword: str) -> str:
        return self.fields[keyword].text if keyword in self.fields else ""

    @property
    def start(self) -> int:
        return next(iter(self.fields.values())).start

    @property
    def translations(self) -> list[Field]:
        return [value for keyword, value in self.fields.items() if keyword.startswith("msgstr")]


def parse(source: Source) -> list[Entry]:
    entries: list[Entry] = []
    entry, last = Entry(), None
    for line in LINE.finditer(source.text):
        keyword, strings = line["keyword"], line.captures("string")
        if line["rest"].strip() or (strings and not (keyword or last)):
            raise source.error(line.start(), "this is not a comment, nor a keyword with a text in double quotes")
        if entry.translations and (line["comment"] or keyword in ("msgctxt", "msgid")):
            entries.append(_checked(entry, source))
            entry, last = Entry(), None
        if line["comment"]:
            entry.comments.append((line.start("comment"), line["comment"]))
            if line["comment"].startswith("#~"):  # The comments above an obsolete entry are its own.
                entry.comments.clear()
        elif keyword:
            if keyword in entry.fields:
                raise source.error(line.start(), f"the entry has a second {keyword}. Its msgstr may be missing")
            last = entry.fields[keyword] = Field(line.start("keyword"), line.end("keyword"))
        if last and strings:
            last.strings += [_unescaped(string, source) for string in strings]
            last.end = line.start("rest")
    return [*entries, _checked(entry, source)] if entry.fields else entries


def _checked(entry: Entry, source: Source) -> Entry:
    keywords = [keyword for keyword in entry.fields if keyword != "msgctxt"]
    plural = ["msgid", "msgid_plural", *(f"msgstr[{form}]" for form in range(max(1, len(keywords) - 2)))]
    if keywords not in (["msgid", "msgstr"], plural):
        raise source.error(entry.start, "an entry needs msgid and msgstr, or msgid, msgid_plural and msgstr[0] onwards")
    return entry


def _unescaped(string: str, source: Source) -> str:
    def character(escape: regex.Match[str]) -> str:
        if escape["bytes"]:
            return codecs.decode(escape[0], "unicode_escape").encode("latin-1").decode(source.encoding, "replace")
        return ESCAPES.get(escape[2], escape[2])

    return ESCAPE.sub(character, string)


def spelled(keyword: str, text: str, newline: str) -> str:
    """As gettext's tools write a text: one string for each of its lines."""
    table = {ord(character): f"\\{letter}" for letter, character in ESCAPES.items()}
    lines = [f'"{printable(line.translate(table))}"' for line in regex.findall(r"[^\n]*\n|[^\n]+", text)]
    return f"{keyword} " + newline.join(lines if len(lines) == 1 else ['""', *lines])
