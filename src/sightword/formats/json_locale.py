"""JSON locale files: nested or flat, i18next, Chrome's messages, FormatJS and ARB."""

import json
from collections.abc import Iterator
from functools import partial
from itertools import pairwise

import regex

from sightword.formats.locale_file import String, TopKey, Tree, open_locale
from sightword.formats.source import Source
from sightword.formats.store import Options, Store, Translated

TOKEN = regex.compile(r'(?s)"(?:[^"\\]++|\\.)*+"?|[][{}:,]|(?P<comment>//[^\r\n]*+|/\*.*?(?:\*/|\Z))|[^][{}:,"/\s]++')


def read(data: bytes, options: Options) -> Store:
    return open_locale(Source.decode(data, options.name, options.encoding), options, _scan, json.dumps)


def _scan(source: Source) -> Tree:
    tree, path = Tree([], []), list[str | int]()
    is_escaped = source.text.isascii() and "\\u" in source.text
    key: regex.Match[str] | None = None
    tokens = _checked_tokens(source)
    for token, following in zip(tokens, [*tokens[1:], None], strict=True):
        if token[0] in ("{", "["):
            if key and len(path) == 1 and token[0] == "{":
                tree.top_keys.append(TopKey(str(path[0]), *key.span()))
            path.append("" if token[0] == "{" else 0)
        elif token[0] in ("}", "]"):
            path.pop()
        elif token[0] == "," and isinstance(path[-1], int):
            path[-1] += 1
        elif following and following[0] == ":":
            key, path[-1] = token, json.loads(token[0])
        elif token[0].startswith('"'):
            write = partial(_quoted, in_ascii=is_escaped, escapes_slashes="\\/" in token[0])
            string = String(tuple(path), json.loads(token[0]), token.start(), token.end(), write)
            if key and path and isinstance(path[-1], str):
                string = string._replace(entry_start=key.start(), add=partial(_entry, source, key.start(), string))
            tree.strings.append(string)
    return tree


def _checked_tokens(source: Source) -> list[regex.Match[str]]:
    """Comments and a last comma are let pass, as Chrome and Shopify do."""
    tokens = list(TOKEN.finditer(source.text))
    values = [token for token in tokens if not token["comment"]]
    depth = 0
    for token in values:
        depth += (token[0] in ("{", "[")) - (token[0] in ("}", "]"))
        source.check_depth(depth, token.start())
    last_commas = {one.start() for one, other in pairwise(values) if one[0] == "," and other[0] in ("}", "]")}

    def strict() -> Iterator[str]:
        position = 0
        for token in tokens:
            if token["comment"] or token.start() in last_commas:
                yield source.text[position : token.start()] + " " * len(token[0])
                position = token.end()
        yield source.text[position:]

    try:
        json.loads("".join(strict()), parse_int=str)
    except json.JSONDecodeError as error:
        raise source.error(error.pos, f"this is not valid JSON ({error.msg.removesuffix(' at')})") from error
    return values


def _quoted(translation: Translated, in_ascii: bool, escapes_slashes: bool) -> str:
    quoted = json.dumps(translation.text, ensure_ascii=in_ascii)
    return quoted.replace("/", "\\/") if escapes_slashes else quoted


def _entry(source: Source, start: int, neighbour: String, key: str, translation: Translated) -> str:
    gap = regex.match(r"(?r)(?:\r\n|\n|\r)?[ \t]*", source.text, endpos=start)
    return f"{json.dumps(key, ensure_ascii=False)}: {neighbour.write(translation)},{gap[0] if gap else ''}"
