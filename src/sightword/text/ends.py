"""A translation begins and ends as its source does, in the marks of its own script."""

from typing import NamedTuple

import regex

from sightword.languages.codes import parse_language
from sightword.languages.punctuation import Punctuation, punctuation_of
from sightword.text.casing import match_first_letter
from sightword.text.sentences import INITIALS, listed

LATIN_MARK = {**dict.fromkeys("。।۔։።។။", "."), "！": "!", "？": "?", "؟": "?", "：": ":"}
END = regex.compile(rf"""(?r)(?P<stop>(?: ?[.!?…:{"".join(LATIN_MARK)}])*)(?P<closers>(?:\s?["'”’“‘»›)\]」』）])*)""")
LAST_WORD = regex.compile(r"(?r)[\p{L}.]*")
# Models that learnt from documents open a short phrase as they saw headings open.
NUMBERING = regex.compile(r"^(?:\d+(?:\.\d+){2,}\.?|[a-z]\)|[-–•·*])\s+")


class _End(NamedTuple):
    body: str
    stop: str
    closers: str

    @property
    def kind(self) -> str:
        if self.stop.endswith(("...", "…")):
            return "…"
        return LATIN_MARK.get(self.stop[-1:], self.stop[-1:])

    def is_abbreviation(self, language: str | None) -> bool:
        word = LAST_WORD.findall(self.body)[0]
        is_listed = listed("ABBREVIATION", language).fullmatch(word) or ("." in word and INITIALS.fullmatch(word))
        return self.stop == "." and bool(is_listed)


def with_same_ends(translation: str, source: str, language: str) -> str:
    """A heading does not gain a full stop, a sentence does not lose one, and a clause stays a clause."""
    if not NUMBERING.match(source):
        translation = NUMBERING.sub("", translation, count=1)
    return match_first_letter(with_same_stop(translation, source, language), source, parse_language(language).language)


def with_same_stop(translation: str, source: str, language: str) -> str:
    locale = parse_language(language)
    punctuation = punctuation_of(locale)
    ours, theirs = _end(translation), _end(source)
    if not translation or (theirs.kind == "?" and translation.endswith(punctuation.mark("?"))):
        return translation
    if ours.kind == theirs.kind:
        is_respelled = ours.kind == "…" and not punctuation.is_full_width
        stop = regex.sub(r"\.{3,}|…+", "…" if "…" in theirs.stop else "...", ours.stop) if is_respelled else ours.stop
        return ours.body + (_own(ours.kind, stop, punctuation) if ours.stop == "." else stop) + ours.closers
    # A stop within brackets or quotes belongs to the words there.
    wanted = "" if regex.search(r"[)\]]", theirs.closers) else theirs.kind
    if ours.closers and ours.stop and (wanted in ("", ".") or theirs.closers):
        return translation
    if theirs.is_abbreviation(None) and not ours.stop:
        return translation
    keeps_stop = ours.closers or ours.is_abbreviation(locale.language)
    body = translation if keeps_stop else ours.body
    return body + (_own(wanted, theirs.stop.strip(), punctuation) if wanted else "")


def _own(kind: str, written: str, punctuation: Punctuation) -> str:
    return written if kind == "…" else punctuation.mark(kind)


def _end(text: str) -> _End:
    match = END.match(text)
    assert match
    return _End(text[: match.start()], match["stop"], match["closers"]) if match["stop"] else _End(text, "", "")
