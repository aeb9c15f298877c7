"""XLIFF 1.2 and 2. Missing targets are added, in a state that asks for review."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple
from xml.sax.saxutils import quoteattr

import regex

from sightword.formats.dividing import Divided
from sightword.formats.language_tags import check_language_of_translations, language_of, names_target
from sightword.formats.source import Edit, Keys, Source, declared_encoding, review_note
from sightword.formats.store import Options, Segment, Store, Translated
from sightword.formats.xliff_codes import CodedText, text_of
from sightword.formats.xml_tree import Element, attribute_edits, escaped, parse
from sightword.languages.codes import parse_language

DECLARATION = regex.compile(rb"""<\?xml[^>]*?encoding\s*=\s*["']((?i:(?!utf-?16))[\w.-]+)""")
UNTRANSLATED_STATES = ("new", "needs-translation", "initial")
NEEDS_REVIEW = "sightword:needs-review"
APPROVED = " approved"  # Follows the state in an approval, for XLIFF 1's attribute of that name.
LOST_CODES = "Its inline codes could not be placed, and stand at the end."


class Pair(NamedTuple):
    """A source and its target. `holder` is their parent: the unit in XLIFF 1, and one of its segments in 2."""

    key: str
    unit: Element
    holder: Element
    source: Element
    target: Element | None
    coded: CodedText

    @property
    def state(self) -> str:
        return self.holder["state"] or (self.target["state"] if self.target else "")

    @property
    def approval(self) -> str:
        """Empty while the target still asks for work."""
        is_open = self.state in UNTRANSLATED_STATES or self.state.startswith("needs-")
        state = "translated" if is_open else self.state or "translated"
        if self.unit["approved"] == "yes":
            return state + APPROVED
        return "" if is_open or (state, self.holder["subState"]) == ("translated", NEEDS_REVIEW) else state

    @property
    def is_copy(self) -> bool:
        return bool(self.target) and self.target_text.strip() == self.coded.text.strip()

    @property
    def target_text(self) -> str:
        return self.coded.show(self.target) if self.target else ""

    @property
    def has_target(self) -> bool:
        if not self.target or not (text_of(self.target) or self.is_copy * self.target_text).strip():
            return False
        return not (self.is_copy and self.state in UNTRANSLATED_STATES)


def read(data: bytes, options: Options) -> Store:
    encoding = declared_encoding(DECLARATION.match(data), options)
    return Divided(Document(Source.decode(data, options.name, encoding), options))


class Document:
    def __init__(self, source: Source, options: Options) -> None:
        self._source, self._options = source, options
        self._target = str(parse_language(options.target))
        # A legacy encoding that the file does not declare would not be understood.
        declared = DECLARATION.match(source.text[:200].encode())
        is_legacy = declared and not declared[1].lower().startswith(b"utf")
        self._encoding = source.encoding if is_legacy else source.unicode_encoding
        root = parse(source)
        if root.name != "xliff" or not root["version"].startswith(("1.", "2.")):
            raise source.error(root.start, "this is not XLIFF 1 or 2")
        self._is_first_version = root["version"].startswith("1.")
        self._edits: list[Edit] = []
        self._pairs: list[Pair] = []
        for file, pairs in _files(source, root):
            # Some tools export each source once more as its target.
            all_copied = all(pair.is_copy and not pair.state and pair.unit["approved"] != "yes" for pair in pairs)
            missing = [pair for pair in pairs if not pair.has_target or (all_copied and len(pairs) > 1)]
            self._check_languages(file if self._is_first_version else root, len(missing) < len(pairs))
            self._pairs += missing
        self.segments: Sequence[Segment] = [
            Segment(pair.key, pair.coded.text, source.place(pair.source.start)) for pair in self._pairs
        ]

    def render(self, translations: Sequence[Translated]) -> bytes:
        edits = list(dict.fromkeys(self._edits))
        for unit, group in groupby(zip(self._pairs, translations, strict=True), lambda item: item[0].unit):
            reasons: list[str] = []
            for pair, translation in group:
                edits += self._target_edits(pair, translation)
                reasons += [*translation.review, *[LOST_CODES] * (not pair.coded.is_intact(translation.text))]
            edits += self._note_edits(unit, list(dict.fromkeys(reasons)))
        return self._source.write(edits, self._encoding)

    def translations_in(self, output: bytes) -> dict[str, str]:
        return {pair.key: pair.target_text for pair in self._pairs_in(output) if pair.target_text}

    def approvals_in(self, output: bytes) -> dict[str, str]:
        return {pair.key: pair.approval for pair in self._pairs_in(output) if pair.approval and pair.target_text}

    def _pairs_in(self, output: bytes) -> Iterator[Pair]:
        encoding = declared[1].decode() if (declared := DECLARATION.match(output)) else self._encoding
        source = Source.decode(output, f"The translation of {self._source.name}", encoding)
        return (pair for _, pairs in _files(source, parse(source)) for pair in pairs)

    def _check_languages(self, element: Element, has_translations: bool) -> None:
        names = ("source-language", "target-language") if self._is_first_version else ("srcLang", "trgLang")
        source_tag, target_tag = (element[name] for name in names)
        if language_of(source_tag) not in ("", parse_language(self._options.source).language):
            raise self._source.error(element.start, f"its source language is {source_tag}. Say so with --from")
        if has_translations:
            check_language_of_translations(target_tag, self._source, element.start, self._options)
        if not names_target(target_tag, self._options):
            self._edits += attribute_edits(self._source, element, {names[1]: self._target})

    def _target_edits(self, pair: Pair, translation: Translated) -> Iterator[Edit]:
        source, target = self._source, pair.target
        is_same = translation.text == pair.coded.text
        content = source.text[slice(*pair.source.inside)] if is_same else pair.coded.markup(translation.text)
        approval = (translation.approval or "translated") if translation.by_person else ""
        given = approval.removesuffix(APPROVED)
        state = {"state": given or "needs-review-translation"} if self._is_first_version else {}
        if not self._is_first_version:
            detail = {} if approval else {"subState": NEEDS_REVIEW}
            yield from attribute_edits(source, pair.holder, {"state": given or "translated", **detail})
        elif approval.endswith(APPROVED):
            yield from attribute_edits(source, pair.unit, {"approved": "yes"})
        elif pair.unit["approved"] == "yes":
            yield from attribute_edits(source, pair.unit, {"approved": "no"})
        if not target:
            values = state | {name: pair.source[name] for name in ["xml:space"] if pair.source[name]}
            name, labels = f"{pair.source.prefix}target", "".join(f" {k}={quoteattr(v)}" for k, v in values.items())
            yield self._after(pair.source, f"<{name}{labels}>{content}</{name}>")
            return
        if target["xml:lang"] and not names_target(target["xml:lang"], self._options):
            state["xml:lang"] = self._target
        yield from attribute_edits(source, target, state)
        if target.inside[1] == target.end:
            yield Edit(target.end - len("/>"), target.end, f">{content}</{target.qualified_name}>")
        else:
            yield Edit(*target.inside, content)

    def _note_edits(self, unit: Element, reasons: list[str]) -> Iterator[Edit]:
        name, label = f"{unit.prefix}note", 'from="Sightword"' if self._is_first_version else 'category="review"'
        notes = [f"<{name} {label}>{escaped(review_note(reason))}</{name}>" for reason in reasons]
        if self._is_first_version:
            *_, last = unit.children("source", "seg-source", "target", "note")
            yield from (self._after(last, note) for note in notes)
        elif (holder := unit.child("notes")) and (existing := list(holder.children("note"))):
            yield from (self._after(existing[-1], note) for note in notes)
        elif notes and (first := unit.child("originalData", "segment", "ignorable")):
            yield Edit(first.start, first.start, f"<{name}s>{''.join(notes)}</{name}s>{self._line_break(first)}")

    def _after(self, element: Element, markup: str) -> Edit:
        return Edit(element.end, element.end, self._line_break(element) + markup)

    def _line_break(self, element: Element) -> str:
        """The one before the element, with its indentation, if it has one."""
        found = regex.match(r"(?r)(?:\r\n|\n|\r)[ \t]*", self._source.text, endpos=element.start)
        return found[0] if found else ""


def _files(source: Source, root: Element) -> Iterator[tuple[Element, list[Pair]]]:
    keys = Keys()
    for file in root.children("file"):
        pairs = []
        for unit, keeps_space in _units(file, True, root["xml:space"] == "preserve"):
            for holder in [unit] if unit.name == "trans-unit" else unit.children("segment"):
                text = holder.child("seg-source") or holder.child("source")
                if not text:
                    raise source.error(holder.start, f"this {holder.name} has no source")
                coded = CodedText(source, text, keeps_space or "preserve" in (holder["xml:space"], text["xml:space"]))
                names = [file["id"] or file["original"], unit["id"], holder["id"] * (holder is not unit)]
                key = keys.unique("/".join(filter(None, names)))
                pairs += [Pair(key, unit, holder, text, holder.child("target"), coded)] * bool(coded.text.strip())
        yield file, pairs


def _units(element: Element, is_translated: bool, keeps_space: bool) -> Iterator[tuple[Element, bool]]:
    is_translated = element["translate"] == "yes" or (is_translated and element["translate"] != "no")
    keeps_space = element["xml:space"] == "preserve" or (keeps_space and not element["xml:space"])
    if element.name in ("trans-unit", "unit"):
        # A PO file's header, converted, is no text.
        yield from [(element, keeps_space)] * (is_translated and element["restype"] != "x-gettext-domain-header")
    for child in element.children("body", "group", "trans-unit", "unit"):
        yield from _units(child, is_translated, keeps_space)
