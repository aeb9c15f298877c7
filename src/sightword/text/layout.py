"""A text taken apart into the sentences that a model translates, and put together again."""

import html
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import regex

from sightword.text import casing, markup
from sightword.text.alphabet import Alphabet
from sightword.text.masked import Sentence, make_sentence
from sightword.text.projection import PAIR_MARKER, Hints, Mark, project, read_marks, stray_markers, unmarked, without
from sightword.text.protection import Protector, Terms
from sightword.text.sentences import Piece, halve, split_sentences, trim
from sightword.text.spans import DECORATION, MARKER, OPEN, WORD, Role, Spans, number_of, partner_of

# Models drop clauses from sentences much longer than those they were trained on.
MOST_WORDS = 45
MOST_CHARACTERS = 320
MOST_MARKS = 12

PROTECTED = regex.compile(f"[{WORD}{DECORATION}]")
HAS_WORDS = regex.compile(rf"\p{{L}}\p{{M}}*\p{{L}}|\p{{Lo}}|\b[aAI] [{WORD}]")
ENCLOSED = regex.compile(rf"""(?s)([{OPEN}])(.*)(.)|([(\["“])([^()\[\]"“”]*)([)\]"”])""")


@dataclass(frozen=True)
class _Slot:
    """The place of one sentence. `markers` are those of its spans; `hints` are templates, by mark."""

    sentence: Sentence
    markers: list[str]
    marks: list[Mark]
    hints: dict[str, Hints]
    is_shouted: bool


class Layout:
    def __init__(
        self, text: str, alphabets: Sequence[Alphabet], source: str, target: str, glossary: Terms, is_html: bool = False
    ) -> None:
        self.cautions: list[str] = []  # reasons to read the translation, for a person
        self._target = target
        self._spans = Spans()
        self._protector = Protector(self._spans, alphabets, source, glossary, is_html)
        self._stand_ins = min((tuple(each.placeholders) for each in alphabets), key=len)
        self._source, self._is_html = source, is_html
        self._slots: list[_Slot] = []
        self._hints: set[int] = set()
        self._template = self._lay_out(markup.mask_tags(text, self._spans))

    @property
    def sentences(self) -> list[Sentence]:
        """All that must be translated. A marked phrase adds two hints, as `projection` explains."""
        return [slot.sentence for slot in self._slots]

    def is_auxiliary(self, number: int) -> bool:
        """Whether this one of `sentences` is translated only to find where tags belong."""
        return number in self._hints

    def assemble(self, translations: Sequence[str]) -> str:
        """The finished text, from what `Sentence.restore` gave for each of `sentences`."""
        finished: list[str] = []
        for slot, translation in zip(self._slots, translations, strict=True):
            text = translation.translate({ord(Role.KEPT.marker(n)): m for n, m in enumerate(slot.markers)})
            hints = {mark: Hints(*(_fill(each, finished) for each in pair)) for mark, pair in slot.hints.items()}
            text = project(text, slot.marks, hints, self._wrap)
            finished.append(text.upper() if slot.is_shouted else text)
        return self._expand(self._template, [self._escape(text) for text in finished])

    def _expand(self, text: str, finished: Sequence[str]) -> str:
        def expand(match: regex.Match[str]) -> str:
            is_sentence = ord(match[0]) >> 16 == Role.SENTENCE
            return finished[number_of(match[0])] if is_sentence else self._spans[match[0]].text

        while MARKER.search(text):
            text = MARKER.sub(expand, text)
        return text

    def as_written_by_engine(self, translation: str) -> str | None:
        """A given translation of a text of one sentence, as an engine should write it. None if it lacks a span."""
        (slot,) = self._slots
        if Role.SENTENCE.marker(0) not in self._template:
            return None
        before, after = (self._expand(part, []) for part in self._template.split(Role.SENTENCE.marker(0)))
        written = translation.removeprefix(before).removesuffix(after).strip()
        for number, marker in enumerate(slot.markers):
            text, spelling = self._expand(marker, []), slot.sentence.spelling(number)
            if text != spelling and text not in written:
                return None
            written = written.replace(text, spelling, 1)
        return None if slot.is_shouted else written

    def _wrap(self, opening: str, words: str) -> str:
        return words.upper() if self._spans[opening].kind == "capitals" else opening + words + partner_of(opening)

    def _escape(self, text: str) -> str:
        return html.escape(text, quote=False) if self._is_html else text

    def _lay_out(self, text: str) -> str:
        """The text with markers for its spans and its sentences."""
        text = markup.mask_choices(text, self._spans, self._lay_out)
        text = markup.read_entities(markup.mask_syntax(text, self._spans), self._spans, self._is_html)
        return self._escape(self._place_all(split_sentences(self._protector.mask(text), self._source)))

    def _place_all(self, pieces: list[Piece]) -> str:
        return "".join(self._place(piece.text) + piece.gap for piece in pieces)

    def _place(self, text: str) -> str:
        """A piece of text with markers for the sentence or sentences in it."""
        if strays := stray_markers(text):
            return self._place_all(_around(text, strays))
        before, text, after = _unwrap(text)
        if not HAS_WORDS.search(text):
            return before + text + after
        pairs = [match.start() for match in PAIR_MARKER.finditer(text)]
        if len(pairs) > 2 * MOST_MARKS and len(text) <= MOST_CHARACTERS:
            return before + self._place_all(_around(text, pairs)) + after
        if len(text) > MOST_CHARACTERS or len(text.split()) > MOST_WORDS:
            return before + self._place_all(halve(text)) + after
        cased, is_shouted = self._in_sentence_case(text)
        if len(PROTECTED.findall(cased)) > len(self._stand_ins):
            return before + self._place_all(halve(text)) + after
        if not HAS_WORDS.search(cased):
            return before + text + after
        return before + self._add_slot(cased, is_shouted) + after

    def _in_sentence_case(self, text: str) -> tuple[str, bool]:
        keep = self._protector.keep
        if casing.is_shouted(text, self._source):
            return casing.lower_shouting(text, keep, self._source), True
        return casing.mark_emphasis(text, self._spans, keep, self._source), False

    def _add_slot(self, text: str, is_shouted: bool) -> str:
        marks = read_marks(text)
        first_hint = len(self._slots)
        hints = {
            mark.opening: Hints(self._place(mark.phrase), self._place(without(mark, text))) for mark in _every(marks)
        }
        self._hints.update(range(first_hint, len(self._slots)))
        markers = PROTECTED.findall(text)
        numbered = {ord(marker): Role.KEPT.marker(number) for number, marker in enumerate(markers)}
        sentence = make_sentence(unmarked(text).translate(numbered), [self._spans[m] for m in markers], self._stand_ins)
        self._slots.append(_Slot(sentence, markers, marks, hints, is_shouted))
        return Role.SENTENCE.marker(len(self._slots) - 1)


def _unwrap(text: str) -> tuple[str, str, str]:
    """Set aside all that stands around a sentence, including tags and brackets that enclose the whole."""
    before, after = "", ""
    while True:
        left, text, right = trim(text)
        before, after = before + left, right + after
        match = ENCLOSED.fullmatch(text)
        if not match or (match[1] and partner_of(match[1]) != match[3]):
            return before, text, after
        before, text, after = before + text[0], text[1:-1], text[-1] + after


def _around(text: str, positions: list[int]) -> list[Piece]:
    """The text divided at the characters in these positions."""
    starts = [0, *(position + 1 for position in positions)]
    ends = [*positions, len(text)]
    return [Piece(text[start:end], text[end : end + 1]) for start, end in zip(starts, ends, strict=True)]


def _every(marks: list[Mark]) -> Iterator[Mark]:
    for mark in marks:
        yield mark
        yield from _every(mark.inside)


def _fill(template: str, finished: list[str]) -> str:
    return regex.sub(f"[{Role.SENTENCE.pattern}]", lambda match: finished[number_of(match[0])], template)
