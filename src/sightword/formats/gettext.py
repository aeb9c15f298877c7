"""gettext catalogues and templates (PO, POT). Empty translations are filled in and marked fuzzy."""

from collections.abc import Iterator, Sequence
from gettext import c2py

import regex
from babel import UnknownLocaleError
from babel.messages.plurals import get_plural

from sightword.errors import UserError
from sightword.formats.dividing import Divided
from sightword.formats.language_tags import check_language_of_translations, language_of, names_target
from sightword.formats.po_syntax import Entry, parse, spelled
from sightword.formats.source import Edit, Keys, Source, declared_encoding, review_note
from sightword.formats.store import Options, Segment, Store, Translated
from sightword.languages.codes import parse_language

CHARSET = regex.compile(rb'(?i)Content-Type:[^"]{0,40}charset=(?!CHARSET|(?:US-)?ASCII)([\w-]+)')
PLURAL_FORMS = regex.compile(r"nplurals\s*=\s*(?P<count>[1-9])\s*;\s*plural\s*=(?P<rule>[^;]+)")
FUZZY = regex.compile(r",\s*fuzzy\b")
PLACEHOLDER = regex.compile("[%{]")
SAME_FORMS = "Its plural forms were translated from one text, so their endings may be wrong."


def read(data: bytes, options: Options) -> Store:
    encoding = declared_encoding(CHARSET.search(data), options)
    return Divided(Catalogue(Source.decode(data, options.name, encoding), options))


class Catalogue:
    def __init__(self, source: Source, options: Options) -> None:
        self._source, self._options = source, options
        entries = parse(source)
        self._header = next((each for each in entries if not each["msgid"] and len(each.fields) == 2), None)
        header = self._header["msgstr"] if self._header else ""
        language = _header_value(header, "Language")
        self._entries = dict(_keyed(entries))
        # A catalogue in the source language may repeat each source as its translation.
        self._is_template = language_of(language) == parse_language(options.source).language
        has_translations = any(any(self._existing(entry)) for entry in self._entries.values())
        if has_translations and self._header:
            check_language_of_translations(language, source, self._header.start, options)
        plural_forms = _header_value(header, "Plural-Forms")
        if not PLURAL_FORMS.search(plural_forms) or not (has_translations or names_target(language, options)):
            plural_forms = _plural_forms(options.target)
        self._counts = self._counts_of_forms(plural_forms)
        self._new_header = _header_for(header, language, plural_forms, options)
        self.segments: Sequence[Segment] = [
            Segment(form_key, text, source.place(entry.start))
            for key, entry in self._entries.items()
            for form_key, text, existing in self._forms(key, entry)
            if text.strip() and not existing
        ]

    def render(self, translations: Sequence[Translated]) -> bytes:
        by_key = {segment.key: new for segment, new in zip(self.segments, translations, strict=True)}
        edits = list(self._header_edits())
        for key, entry in self._entries.items():
            edits += self._entry_edits(entry, [(*form, by_key.get(form[0])) for form in self._forms(key, entry)])
        # gettext reads neither a byte-order mark nor UTF-16.
        return Source(self._source.name, self._source.text).write(edits, "utf-8")

    def translations_in(self, output: bytes) -> dict[str, str]:
        return {key: text for key, text, _ in self._forms_in(output)}

    def approvals_in(self, output: bytes) -> dict[str, str]:
        return {key: "translated" for key, _, is_fuzzy in self._forms_in(output) if not is_fuzzy}

    def _forms_in(self, output: bytes) -> Iterator[tuple[str, str, bool]]:
        for key, entry in _keyed(parse(Source.decode(output, f"The translation of {self._source.name}", "utf-8"))):
            is_fuzzy = any(text.startswith("#,") and FUZZY.search(text) for _, text in entry.comments)
            for form, translation in enumerate(entry.translations):
                if translation.text:
                    yield _form_key(key, entry, form), translation.text, is_fuzzy

    def _existing(self, entry: Entry) -> list[str]:
        copies = (entry["msgid"], entry["msgid_plural"]) if self._is_template else ()
        return ["" if each.text in copies else each.text for each in entry.translations]

    def _counts_of_forms(self, plural_forms: str) -> list[set[int]]:
        """For each plural form, the small numbers that choose it."""
        found = PLURAL_FORMS.search(plural_forms)
        assert found
        try:
            choose = c2py(found["rule"].strip())
            return [{n for n in range(200) if choose(n) == form} for form in range(int(found["count"]))]
        except (ValueError, ArithmeticError, SyntaxError) as error:
            raise UserError(f"{self._source.name}: the header's Plural-Forms is not valid ({error}).") from error

    def _forms(self, key: str, entry: Entry) -> Iterator[tuple[str, str, str]]:
        """The key, source and existing translation of each msgstr that the entry needs."""
        singular, plural, existing = entry["msgid"], entry["msgid_plural"], self._existing(entry)
        if "msgid_plural" not in entry.fields:
            yield key, singular, existing[0]
            return
        for form, counts in enumerate(self._counts):
            # The Russian form for 1 also serves 21, so "One file" will not do for it.
            lacks_number = (
                max(counts, default=0) > 1 and PLACEHOLDER.search(plural) and not PLACEHOLDER.search(singular)
            )
            is_singular = 1 in counts and 2 not in counts and not lacks_number
            yield _form_key(key, entry, form), singular if is_singular else plural, "".join(existing[form : form + 1])

    def _entry_edits(self, entry: Entry, forms: list[tuple[str, str, str, Translated | None]]) -> Iterator[Edit]:
        added = [(text, new) for _, text, _, new in forms if new]
        if not added:
            return
        newline, fields = self._source.newline, entry.translations
        texts = [_with_line_breaks_of(text, new.text) if new else existing for _, text, existing, new in forms]
        texts += [extra for extra in self._existing(entry)[len(texts) :] if extra]
        keywords = [f"msgstr[{form}]" for form in range(len(texts))] if "msgid_plural" in entry.fields else ["msgstr"]
        lines = [spelled(keyword, text, newline) for keyword, text in zip(keywords, texts, strict=True)]
        yield Edit(fields[0].start, fields[-1].end, newline.join(lines))

        if all(new.by_person for _, new in added):
            # An entry that came fuzzy may have other forms, which only an approval of the whole vouches for.
            if len(added) == len(forms) or any(new.approval for _, new in added):
                yield from _without_fuzzy(entry)
            return
        reasons = [reason for _, new in added for reason in new.review]
        # Forms that only millions choose, as in French, need no other ending.
        plurals = [text for (_, text, _, new), counts in zip(forms, self._counts, strict=False) if new and counts]
        reasons += [SAME_FORMS] * (len(set(plurals)) < len(plurals) and len(plurals) > 2)
        top = next((start for start, text in entry.comments if text[:2] in ("#.", "#:", "#,", "#|")), entry.start)
        for reason in dict.fromkeys(reasons):
            yield Edit(top, top, f"# {review_note(reason)}{newline}")
        flags = [(start, text) for start, text in entry.comments if text.startswith("#,")]
        if not flags:
            start = next((start for start, text in entry.comments if text.startswith("#|")), entry.start)
            yield Edit(start, start, f"#, fuzzy{newline}")
        elif not FUZZY.search(flags[-1][1]):
            yield Edit(flags[-1][0] + 1, flags[-1][0] + 1, ", fuzzy")

    def _header_edits(self) -> Iterator[Edit]:
        newline, header = self._source.newline, self._header
        new = spelled("msgstr", self._new_header, newline)
        if not header:
            yield Edit(0, 0, f'msgid ""{newline}{new}{newline}{newline}')
            return
        if self._new_header != header["msgstr"]:
            yield Edit(header.translations[0].start, header.translations[0].end, new)
        yield from _without_fuzzy(header)  # A template's header is fuzzy, and Babel compiles no such catalogue.


def _without_fuzzy(entry: Entry) -> Iterator[Edit]:
    for start, text in entry.comments:
        if text.startswith("#,") and FUZZY.search(text):
            yield Edit(start, start + len(text), FUZZY.sub("", text))


def _keyed(entries: Sequence[Entry]) -> Iterator[tuple[str, Entry]]:
    keys = Keys()
    for entry in entries:
        if entry["msgid"] not in ("", "translator-credits"):
            yield keys.unique(f"{entry['msgctxt']}|" * ("msgctxt" in entry.fields) + entry["msgid"]), entry


def _form_key(key: str, entry: Entry, form: int) -> str:
    return f"{key} msgstr[{form}]" if "msgid_plural" in entry.fields else key


def _with_line_breaks_of(source: str, translation: str) -> str:
    """msgfmt refuses a translation that does not begin and end with a line break as its source does."""
    if not translation or all(test(source, "\n") == test(translation, "\n") for test in (str.startswith, str.endswith)):
        return translation
    return "\n" * source.startswith("\n") + translation.strip("\n") + "\n" * source.endswith("\n")


def _plural_forms(target: str) -> str:
    locale = parse_language(target)
    for code in (f"{locale.language}_{locale.region}" if locale.region else locale.language, locale.language):
        try:
            return str(get_plural(code))
        except UnknownLocaleError:
            continue
    return str(get_plural("en"))


def _header_value(header: str, name: str) -> str:
    return found[1].strip() if (found := regex.search(rf"(?im)^{name}:(.*)", header)) else ""


def _header_for(header: str, language: str, plural_forms: str, options: Options) -> str:
    values = {"Plural-Forms": plural_forms}
    if not names_target(language, options):
        values["Language"] = str(parse_language(options.target)).replace("-", "_")
    if not _header_value(header, "Content-Type").lower().endswith("utf-8"):
        values["Content-Type"] = "text/plain; charset=UTF-8"
    for name, value in sorted(values.items()):
        if old := regex.search(rf"(?im)^{name}:(.*)", header):
            header = header if old[1].strip() == value else f"{header[: old.start(1)]} {value}{header[old.end() :]}"
        else:
            header += "\n" * (header[-1:] not in ("", "\n")) + f"{name}: {value}\n"
    return header
