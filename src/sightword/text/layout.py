"""A text taken apart into the sentences that a model translates, and put together again."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import regex

from sightword.languages.codes import parse_language
from sightword.languages.punctuation import punctuation_of
from sightword.text import casing, markup, typography
from sightword.text.access_keys import take_access_key
from sightword.text.alphabet import Alphabet
from sightword.text.choices import CHOICE_MARKER, Choices
from sightword.text.enclosures import find_enclosures, loose_marks
from sightword.text.escapes import Escapes
from sightword.text.foreign import mask_foreign
from sightword.text.masked import Sentence, make_sentence
from sightword.text.projection import PAIR_MARKER, Clues, Mark, read_marks, stray_markers, unmarked, without
from sightword.text.protection import Protector, Terms
from sightword.text.sentences import Piece, halve, split_sentences, trim
from sightword.text.slots import Slot
from sightword.text.spans import DECORATION, DEFERRED, OPEN, SENTENCE, WORD, Role, Span, Spans, number_of, partner_of
from sightword.text.wrapping import Paragraph, rewrap, unwrap

# Models drop clauses from sentences much longer than those they were trained on.
MOST_WORDS = 45
MOST_CHARACTERS = 320
MOST_MARKS = 12
MOST_VARIANTS = 27  # of a sentence with ICU choices

PROTECTED = regex.compile(f"[{WORD}{DECORATION}]")
HAS_WORDS = regex.compile(rf"\p{{L}}\p{{M}}*\p{{L}}|\p{{Lo}}|\b[aAI] [{WORD}]")
TO_FILL = regex.compile(f"[{SENTENCE}{DEFERRED}]")

# Puts the translations into a template: a text with markers for its spans and its sentences.
Fill = Callable[[str], str]


class Layout:
    """`source` and `target` are language codes, with a region or a script if there is one."""

    def __init__(
        self, text: str, alphabets: Sequence[Alphabet], source: str, target: str, glossary: Terms, is_html: bool = False
    ) -> None:
        self.cautions: list[str] = []  # reasons to read the translation, for a person
        self._source, self._target = parse_language(source), parse_language(target)
        self._spans = Spans()
        self._escapes = Escapes(self._spans, is_html, (self._source, self._target))
        self._protector = Protector(self._spans, alphabets, self._source, self._target, glossary)
        self._choices = Choices(self._spans, self._source, self._target, lambda b: self._protector.mask(self._read(b)))
        self._placeholders = min((tuple(each.placeholders) for each in alphabets), key=len)
        self._slots: list[Slot] = []
        self._auxiliary: set[int] = set()
        self._deferred: list[Callable[[Fill], str]] = []
        self._ties: typography.Ties = {}
        text = self._read(self._choices.mask(markup.mask_tags(text, self._spans, is_html)))
        text, self._access_key = take_access_key(text, self._source.language)
        self._template = "".join(map(self._place_paragraph, unwrap(text, self._spans, self._source.language)))

    @property
    def sentences(self) -> list[Sentence]:
        """All that must be translated. A marked phrase adds two clues, as `projection` explains."""
        return [slot.sentence for slot in self._slots]

    def is_auxiliary(self, number: int) -> bool:
        """Whether this one of `sentences` is translated only to find where tags belong."""
        return number in self._auxiliary

    def assemble(self, translations: Sequence[str]) -> str:
        """The finished text, from what `Sentence.restore` gave for each of `sentences`."""
        finished: list[str] = []

        def fill(template: str) -> str:
            return TO_FILL.sub(filled, template)

        def filled(match: regex.Match[str]) -> str:
            number = number_of(match[0])
            return finished[number] if match[0] == Role.SENTENCE.marker(number) else self._deferred[number](fill)

        for slot, translation in zip(self._slots, translations, strict=True):
            finished.append(slot.finish(translation, self._spans, self._target, fill))
        return self._write(self._template, fill)

    def as_written_by_engine(self, translation: str) -> str | None:
        """A given translation of a text of one sentence, as an engine should write it. None if it lacks a span."""
        (slot,) = self._slots
        if Role.SENTENCE.marker(0) not in self._template:
            return None
        before, after = self._write(self._template, str).split(Role.SENTENCE.marker(0))
        return slot.as_written_by_engine(translation.removeprefix(before).removesuffix(after).strip(), self._spans)

    def _read(self, text: str) -> str:
        """With markers for what a program reads and for foreign sentences, and with escapes decoded."""
        text = self._escapes.read(markup.mask_syntax(text, self._spans, self._source.language))
        text, cautions = mask_foreign(text, self._spans, self._source.language, self._target.language)
        self.cautions += cautions
        self._ties |= typography.find_ties(text)
        return text

    def _write(self, template: str, fill: Fill) -> str:
        text = self._typeset(fill(template))
        while (spelt := fill(self._spans.expand(text, markup=False))) != text:
            text = spelt
        text = typography.with_ties(text, self._ties)
        return self._spans.expand(self._escapes.write(self._access_key.put_into(text) if self._access_key else text))

    def _typeset(self, text: str) -> str:
        return typography.typeset(text, punctuation_of(self._target), straight_quotes='"' in self._escapes)

    def _defer(self, build: Callable[[Fill], str]) -> str:
        self._deferred.append(build)
        return Role.DEFERRED.marker(len(self._deferred) - 1)

    def _place_paragraph(self, paragraph: Paragraph) -> str:
        template = self._place_sentences(self._protector.mask(paragraph.text))
        if not paragraph.breaks:
            return template + paragraph.gap
        return self._defer(lambda fill: rewrap(fill(template), paragraph.breaks, self._spans)) + paragraph.gap

    def _place_sentences(self, text: str) -> str:
        return self._place_all(split_sentences(text, self._source.language, self._spans.expand))

    def _place_all(self, pieces: list[Piece], are_cuts: bool = True) -> str:
        if are_cuts and punctuation_of(self._source).is_full_width and not punctuation_of(self._target).is_full_width:
            pieces = [*(Piece(text, typography.spaced(gap)) for text, gap in pieces[:-1]), pieces[-1]]
        return "".join(self._place(piece.text) + piece.gap for piece in pieces)

    def _place(self, text: str) -> str:
        """A piece of text with markers for the sentence or sentences in it."""
        if choice := CHOICE_MARKER.search(text):
            return self._place_choice(text[: choice.start()], choice[0], text[choice.end() :])
        if strays := stray_markers(text) or loose_marks(text):
            return self._place_all(_around(text, strays), are_cuts=False)
        before, text, after = _unwrap(text)
        if not HAS_WORDS.search(text):
            return before + text + after
        pairs = [match.start() for match in PAIR_MARKER.finditer(text)]
        if len(pairs) > 2 * MOST_MARKS and len(text) <= MOST_CHARACTERS:
            return before + self._place_all(_around(text, pairs), are_cuts=False) + after
        if len(text) > MOST_CHARACTERS or len(text.split()) > MOST_WORDS:
            return before + self._place_all(halve(text)) + after
        cased, is_shouted = self._in_sentence_case(text)
        if len(PROTECTED.findall(cased)) > len(self._placeholders):
            return before + self._place_all(halve(text)) + after
        if not HAS_WORDS.search(cased):
            return before + text + after
        return before + self._add_slot(cased, is_shouted) + after

    def _place_choice(self, before: str, choice: str, after: str) -> str:
        """With too many variants, each choice is one word of its sentence and its branches stand alone."""
        text = before + choice + after
        if (before or after) and not self._choices.can_vary(text, MOST_VARIANTS):
            return self._place(CHOICE_MARKER.sub(self._choice_as_word, text))
        templates = [self._place_sentences(variant) for variant in self._choices.variants(before, choice, after)]
        rebuild = partial(self._choices.rebuild, before, choice, after)
        return self._defer(lambda fill: rebuild([self._typeset(fill(template)) for template in templates]))

    def _choice_as_word(self, choice: regex.Match[str]) -> str:
        return self._spans.add(Span(self._place_choice("", choice[0], ""), is_markup=False))

    def _in_sentence_case(self, text: str) -> tuple[str, bool]:
        keep, language = self._protector.keep, self._source.language
        if casing.is_shouted(text, language):
            return casing.lower_shouting(text, keep, language), True
        return casing.mark_emphasis(text, self._spans, keep, language), False

    def _add_slot(self, text: str, is_shouted: bool) -> str:
        marks, first_clue = read_marks(text), len(self._slots)
        clues = {
            mark.opening: Clues(self._place(mark.phrase), self._place(without(mark, text))) for mark in _every(marks)
        }
        self._auxiliary.update(range(first_clue, len(self._slots)))
        markers, source = PROTECTED.findall(text), unmarked(text)
        numbered = {ord(marker): Role.KEPT.marker(number) for number, marker in enumerate(markers)}
        masked = self._protector.readable(source).translate(numbered)
        sentence = make_sentence(masked, [self._spans[marker] for marker in markers], self._placeholders)
        self._slots.append(Slot(sentence, source, markers, marks, clues, is_shouted))
        return Role.SENTENCE.marker(len(self._slots) - 1)


def _unwrap(text: str) -> tuple[str, str, str]:
    """Set aside all that stands around a sentence, including tags, quotes and brackets that enclose the whole."""
    before, after, pairs = "", "", dict(find_enclosures(text).pairs)
    while True:
        left, text, right = trim(text)
        before, after = before + left, right + after
        in_tags = regex.match(f"[{OPEN}]", text) and partner_of(text[0]) == text[-1]
        if not in_tags and pairs.get(len(before)) != len(before) + len(text) - 1:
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
