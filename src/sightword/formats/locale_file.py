"""What JSON and YAML locale files share: which strings of a nested file are texts, and what its language keys are."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple

import regex
from babel import Locale, localedata

from sightword.formats.dividing import Divided
from sightword.formats.language_tags import language_of
from sightword.formats.slots import Slot, SlotStore
from sightword.formats.source import LETTER, Copy, Edit, Keys, Source
from sightword.formats.store import Options, Segment, Store, Translated
from sightword.languages.codes import parse_language

Path = tuple[str | int, ...]

LANGUAGE_TAG = regex.compile(r"[a-z]{2}(?:[-_][A-Za-z]{2,4}){0,2}")
# Chrome's and FormatJS's messages, each with the keys that only describe it.
MESSAGE_SHAPES = {"message": {"description", "placeholders"}, "defaultMessage": {"description", "id"}}
HTML_KEY = regex.compile(r"(?:^|_)html$")
# Strings that a program reads: a format of dates, a Ruby symbol, a reference to another message.
PATTERN = regex.compile(r"(?s).*%[-0^_]?[ABHIMSYabelmpy](?![A-Za-z]).*%[-0^_]?[A-Za-z].*|:\w+|@(?:\.\w+)?:[\w.]+")
PLURAL_KEY = regex.compile(r"(.*_|)other")
NEW_FORM = "This plural form was translated from the text for “other”, so its endings may be wrong."


class String(NamedTuple):
    """A string value. `add` writes a neighbour with the given key and translation, to stand at `entry_start`."""

    path: Path
    text: str
    start: int
    end: int
    write: Callable[[Translated], str]
    entry_start: int = 0
    add: Callable[[str, Translated], str] | None = None


class TopKey(NamedTuple):
    """The key of a mapping at the top of a file."""

    name: str
    start: int
    end: int


class Tree(NamedTuple):
    strings: list[String]
    top_keys: list[TopKey]


def open_locale(source: Source, options: Options, scan: Callable[[Source], Tree], quote: Callable[[str], str]) -> Store:
    """`quote` writes a language tag as a key."""
    tree, target = scan(source), str(parse_language(options.target))
    languages = _language_keys(tree, source, options)
    edits = [Edit(key.start, key.end, quote(target)) for key in languages]
    for string in tree.strings:
        if string.path == ("@@locale",):
            edits.append(Edit(string.start, string.end, string.write(Translated(target.replace("-", "_")))))

    def find_slots(file: Source, strings: Sequence[String], forms: Sequence[str] = ()) -> list[Slot]:
        below = [string._replace(path=string.path[bool(languages) :]) for string in strings]
        return list(_slots(file, _texts(below), forms))

    slots = find_slots(source, tree.strings, _plural_categories(options.target))
    wanted = [slot for slot in slots if LETTER.search(slot.segment.text) and not PATTERN.fullmatch(slot.segment.text)]
    store = SlotStore(source, wanted, edits, lambda file: find_slots(file, scan(file).strings), source.unicode_encoding)
    return Divided(store)


def as_slot(segment: Segment, start: int, end: int, write: Callable[[Translated], str]) -> Slot:
    def ignoring_copy(translation: Translated, _: Copy) -> str:
        return write(translation)

    return Slot(segment, start, end, ignoring_copy)


def _language_keys(tree: Tree, source: Source, options: Options) -> list[TopKey]:
    """The keys at the top, if all that the file holds lies under the name of its language, as in Rails."""
    names = {key.name for key in tree.top_keys}
    is_language = all(LANGUAGE_TAG.fullmatch(name) and localedata.exists(name[:2]) for name in names)
    if not names or not is_language or any(not each.path or each.path[0] not in names for each in tree.strings):
        return []
    languages = set(map(language_of, names))
    source_language, target_language = (parse_language(code).language for code in (options.source, options.target))
    if languages == {source_language} and len(names) == 1:
        return tree.top_keys
    if languages & {source_language, target_language}:
        raise source.error(
            tree.top_keys[0].start,
            f"the file holds texts in {', '.join(sorted(names))}. Give one that holds only those in {options.source}",
        )
    return []


def _texts(strings: Sequence[String]) -> list[String]:
    """Without the metadata of ARB, Chrome and FormatJS files, and the order of a date's parts in Rails."""
    tops = {string.path[0] for string in strings if string.path}
    is_arb = any(str(top).startswith("@@") or (str(top).startswith("@") and str(top)[1:] in tops) for top in tops)
    strings = [
        string
        for string in strings
        if string.path[:1] != ("$schema",)
        and string.path[:2] != ("date", "order")
        and not (is_arb and str(string.path[0]).startswith("@"))
    ]
    for name, others in MESSAGE_SHAPES.items():
        messages = [string for string in strings if string.path[1:] == (name,)]
        has_shape = all(len(string.path) > 1 and string.path[1] in (name, *others) for string in strings)
        if has_shape and len(messages) == len({string.path[0] for string in strings}):
            return messages
    return list(strings)


def _slots(source: Source, strings: Sequence[String], forms: Sequence[str]) -> Iterator[Slot]:
    """Also the plural forms that the target has and the file lacks: i18next would show them in English."""
    keys, paths = Keys(), {string.path for string in strings}

    def segment(path: Path, string: String) -> Segment:
        is_html = any(HTML_KEY.search(str(name)) for name in path[-2:])
        return Segment(keys.unique(".".join(map(str, path))), string.text, source.place(string.start), html=is_html)

    for string in strings:
        *parent, name = string.path or [""]
        if string.add and (plural := PLURAL_KEY.fullmatch(str(name))) and (*parent, f"{plural[1]}one") in paths:
            is_ordinal = plural[1].endswith("_ordinal_")
            for key in (plural[1] + form for form in forms if not is_ordinal):
                if (*parent, key) not in paths:
                    add = partial(_add_form, string.add, key)
                    yield as_slot(segment((*parent, key), string), string.entry_start, string.entry_start, add)
        yield as_slot(segment(string.path, string), string.start, string.end, string.write)


def _add_form(add: Callable[[str, Translated], str], key: str, translation: Translated) -> str:
    reasons = [] if translation.by_person else [*translation.review, NEW_FORM]
    return add(key, translation._replace(review=reasons))


@cache
def _plural_categories(target: str) -> list[str]:
    """Those that everyday numbers reach. French has one more for millions."""
    language = parse_language(target).language
    return list(dict.fromkeys(map(Locale(language).plural_form, range(200)))) if localedata.exists(language) else []
