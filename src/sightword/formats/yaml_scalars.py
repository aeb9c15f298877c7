"""Writing a translation as a YAML scalar: in its source's style where that can hold it, and else in double quotes."""

import json
from functools import partial
from typing import Any

import regex
import yaml

from sightword.formats.locale_file import Path, String
from sightword.formats.source import Source, printable, review_note
from sightword.formats.store import Translated

STRING_TAG = "tag:yaml.org,2002:str"
ANCHOR_AND_TAG = regex.compile(r"(?:[&!]\S*+(?:\s++|#[^\r\n]*+)*+)*+")
NEEDS_ESCAPE = regex.compile(r"[\p{Cc}\u2028\u2029\ufeff\ufffe\uffff]")
PLAIN = regex.compile(r"\p{L}(?:[^:#]|:(?=\S)|(?<=\S)#)*+(?<!\s)")
BLOCK_HEADER = regex.compile(r"[^\r\n]*+\s*+")
END_OF_LINE = regex.compile(r"[ \t]*+(?:[\r\n]|\Z)")
_RESOLVER = yaml.resolver.Resolver()


def span_of(event: Any) -> tuple[int, int]:
    return event.start_mark.index, event.end_mark.index


def value_span(source: Source, event: yaml.ScalarEvent) -> tuple[int, int]:
    start, end = span_of(event)
    found = ANCHOR_AND_TAG.match(source.text, start, end)
    return found.end() if found else start, end


def is_string(event: yaml.ScalarEvent) -> bool:
    if event.tag:
        return event.tag in ("!", STRING_TAG)
    return bool(event.style) or _reads_as_string(event.value)


def as_string(source: Source, event: yaml.ScalarEvent, path: Path, in_flow: bool) -> String:
    start, end = value_span(source, event)
    if event.style not in ("|", ">"):
        takes_comment = not in_flow and bool(END_OF_LINE.match(source.text, end))
        return String(path, event.value, start, end, partial(_inline, event.style, in_flow, takes_comment))
    # A block keeps its header and the space around its text, and with them its way of ending.
    header = BLOCK_HEADER.match(source.text, start, end)
    start = header.end() if header else start
    more_indented = len(line := event.value.lstrip("\n")) - len(line.lstrip(" "))
    indentation = " " * (start - source.line_start(start) - more_indented)
    end = start + len(source.text[start:end].rstrip())
    return String(path, event.value.strip(), start, end, partial(_block, event.style, source.newline, indentation))


def entry(source: Source, start: int, in_flow: bool, key: str, translation: Translated) -> str:
    """A new entry, to stand before the one at `start`."""
    gap = ", " if in_flow else source.newline + " " * (start - source.line_start(start))
    return f"{as_key(key)}: {_inline(None, in_flow, not in_flow, translation)}{gap}"


def as_key(name: str) -> str:
    """Norwegian needs quotes, since `no` is a boolean."""
    return _inline(None, True, False, Translated(name))


def _reads_as_string(plain: str) -> bool:
    return _RESOLVER.resolve(yaml.ScalarNode, plain, (True, False)) == STRING_TAG


def _inline(style: str | None, in_flow: bool, takes_comment: bool, translation: Translated) -> str:
    text = translation.text
    comment = f" # {review_note(' '.join(translation.review))}" if translation.review and takes_comment else ""
    if not NEEDS_ESCAPE.search(text):
        is_plain = PLAIN.fullmatch(text) and _reads_as_string(text) and text.lower() not in ("y", "n")
        if not style and is_plain and not (in_flow and regex.search(r"[][{},:?]", text)):
            return text + comment
        if style == "'":
            return "'" + text.replace("'", "''") + "'" + comment
    return NEEDS_ESCAPE.sub(lambda match: f"\\u{ord(match[0]):04x}", json.dumps(text, ensure_ascii=False)) + comment


def _block(style: str, newline: str, indentation: str, translation: Translated) -> str:
    text = regex.sub(r"\r\n?|[\u2028\u2029]", "\n", printable(translation.text).replace("\ufeff", "")).strip()
    if style == ">":  # Between lines that are not indented, folding takes one line break away.
        text = regex.sub(r"(?m)^[^ \t\n][^\n]*+\n++(?=[^ \t\n])", r"\g<0>\n", text)
    return regex.sub(r"\n(?!\n)", f"\n{indentation}", text).replace("\n", newline)
