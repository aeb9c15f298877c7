"""The terms of an English sentence or title, each with its possible senses and what the text says for them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from sightword.languages.en import phrases
from sightword.languages.en.meaning import FUNCTION_WORDS
from sightword.languages.en.words import people_in
from sightword.languages.nouns import Noun
from sightword.languages.tagging import Word, tag, usual_tag, word_spans
from sightword.terms.lexicon import NOUN_KINDS, PICTURED_KINDS, Lexicon, Sense
from sightword.terms.matching import Match, Spans, find_matches, unknown_head
from sightword.terms.places import Place, is_listing, places_of
from sightword.text.casing import is_title

CONTEXT_WORDS = 12  # on each side of the term


class Option(NamedTuple):
    """A sense of a term. `cue` is the text's own evidence for it, from 0."""

    row: int
    sense: Sense
    nouns: tuple[Noun, ...]
    plural: bool
    cue: float

    @property
    def word(self) -> str:
        return self.nouns[0].written(self.plural)


@dataclass(frozen=True)
class Mention:
    """`narrower` are the longer terms that end in this one. `context` counts the content words around it, and
    `commonness` is the log of its uses in running text. A guess is a word that the term base has only as the
    end of longer terms, which are then its options.
    """

    text: str
    start: int
    place: Place
    in_listing: bool
    options: tuple[Option, ...]
    narrower: tuple[Option, ...]
    context: int
    commonness: float
    is_guess: bool
    is_alone: bool

    @cached_property
    def is_ambiguous(self) -> bool:
        return self.is_guess or _differ(self.options)


class _Neighbour(NamedTuple):
    """`forms` are those by which a cue may name the word, its lemma first. A word that says nothing has none."""

    start: int
    forms: tuple[str, ...]


def find_mentions(text: str, lexicon: Lexicon, language: str, taken: Spans = ()) -> list[Mention]:
    """In the order of the text. No term reaches into a span that is `taken`, or into a person's name."""
    taken = [*taken, *people_in(text)]
    matches = find_matches(text, lexicon, language, taken)
    guess = unknown_head(text, lexicon, language, [*taken, *(match[:2] for match in matches)])
    if not matches and not guess:
        return []  # without the cost of tagging
    # A title has no grammar for the tagger to read, and its rare words are the slowest to tag.
    words = None if is_title(text) else tag(text)
    in_listing = words is None or is_listing(text, words)
    matches = sorted([*matches, guess]) if guess and in_listing else matches
    places, neighbours = places_of(text, None if in_listing else words, matches, lexicon), _neighbours(text, words)

    def mention(match: Match, place: Place) -> Mention:
        found, context = text[match.start : match.end], _context(neighbours, match)
        options = _fitting(_with_cues(_options(match.name, match.is_guess, lexicon, language), context), found, place)
        has_kinds = place == "product" or (place == "noun" and _differ(options))
        narrower = _options(match.name, True, lexicon, language) if has_kinds and not match.is_guess else ()
        commonness = math.log1p(max(lexicon.uses.get(name, 0) for name in (match.name, *phrases.singulars(match.name))))
        return Mention(
            found,
            match.start,
            place,
            in_listing,
            options,
            narrower,
            len(context),
            commonness,
            match.is_guess,
            found == text,
        )

    placed = ((match, place) for match, place in zip(matches, places, strict=True) if place)
    mentions = (mention(match, place) for match, place in placed if place == "product" or not match.is_guess)
    return [each for each in mentions if each.options]


@lru_cache(maxsize=20_000)
def _options(name: str, are_narrower: bool, lexicon: Lexicon, language: str) -> tuple[Option, ...]:
    """Only a noun has a plural, and a material only if the name is nothing else."""
    rows = (lexicon.kinds_of if are_narrower else lexicon.rows_of)(name, language)
    return tuple(
        Option(row, sense, sense.nouns(language), plural, 0)
        for row, plural in rows.items()
        for sense in [lexicon.senses[row]]
        if not plural or (sense.kind in NOUN_KINDS and (sense.kind != "material" or len(rows) == 1))
    )


def _fitting(options: tuple[Option, ...], found: str, place: Place) -> tuple[Option, ...]:
    """ "Waterproof" before a noun is no raincoat, "VAT" is no vat, and a "pet" no PET."""
    things = [option for option in options if place == "modifier" and option.sense.kind in (*PICTURED_KINDS, "role")]
    if things and " " not in found and usual_tag(found.lower(), "en") == "ADJ":
        return tuple(option for option in options if option not in things)
    if not found.isupper():
        return tuple(option for option in options if option.word != found.upper()) or options
    return tuple(option for option in options if sum(map(str.isupper, option.word)) > 1) or options


def _differ(options: Sequence[Option]) -> bool:
    return len(options) > 1 and len({option.word for option in options}) > 1


def _with_cues(options: tuple[Option, ...], context: Sequence[tuple[str, ...]]) -> tuple[Option, ...]:
    telling = {forms[0]: forms for forms in context if forms[0] not in phrases.COLOURS}  # Anything has a colour.
    every = {form for forms in telling.values() for form in forms}

    def cue(cues: dict[str, float]) -> float:
        return sum(max(cues.get(form, 0) for form in forms) for forms in telling.values())

    return tuple(o if o.sense.cues.keys().isdisjoint(every) else o._replace(cue=cue(o.sense.cues)) for o in options)


def _neighbours(text: str, words: Sequence[Word] | None) -> list[_Neighbour]:
    if words is not None:
        is_content = ("NOUN", "PROPN", "VERB", "ADJ").__contains__
        return [_Neighbour(word.start, (word.lemma, word.text.lower()) * is_content(word.tag)) for word in words]
    spelt = ((start, text[start:end].lower()) for start, end in word_spans(text))
    return [
        _Neighbour(start, (*phrases.stems(word), word) if word[0].isalpha() and word not in FUNCTION_WORDS else ())
        for start, word in spelt
    ]


def _context(neighbours: Sequence[_Neighbour], match: Match) -> list[tuple[str, ...]]:
    before = [forms for start, forms in neighbours if start < match.start][-CONTEXT_WORDS:]
    after = [forms for start, forms in neighbours if start >= match.end][:CONTEXT_WORDS]
    return [
        each for each in (*before, *after) if each and each[-1] != match.name and each[0] not in phrases.EMPTY_WORDS
    ]
