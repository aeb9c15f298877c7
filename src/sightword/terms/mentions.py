"""Finding the terms of an English sentence or title, and the part that each plays in it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal, NamedTuple

import regex

from sightword.languages.en import phrases
from sightword.languages.nouns import Noun
from sightword.languages.tagging import Word, tag, usual_tag
from sightword.terms.lexicon import NOUN_KINDS, PICTURED_KINDS, WORD, Lexicon, Sense
from sightword.text.casing import is_title

# A listing (a title, a bullet, a label) has a `product`, `modifier`s before a noun, `part`s after "with" and
# `attribute`s after a comma. Running text has `noun`s and `modifier`s. A `country` stands where one is expected.
Place = Literal["product", "modifier", "part", "attribute", "noun", "country"]

LONGEST_NAME = 7  # words
CONTEXT_WORDS = 12  # on each side of the term
JOINED = regex.compile(r"\s*|[-‑/]")
PAIRED = regex.compile(r"(?i)(?: and | & |/)\p{L}+ \p{L}")
HYPHENATED = regex.compile(r"(?<=\w[-‑])|[-‑]\w")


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
    is_guess: bool = False
    is_alone: bool = False

    @property
    def is_ambiguous(self) -> bool:
        return self.is_guess or len({option.word for option in self.options}) > 1


class _Match(NamedTuple):
    start: int
    end: int
    name: str
    rows: dict[int, bool]
    is_guess: bool = False


def find_mentions(text: str, lexicon: Lexicon, language: str, taken: Sequence[tuple[int, int]] = ()) -> list[Mention]:
    """In the order of the text. No term reaches into a span that is `taken`."""
    matches = list(_matches(text, lexicon, language, taken))[::-1]
    guess = _unknown_head(text, [*taken, *(match[:2] for match in matches)], lexicon, language)
    if not matches and not guess:
        return []  # without the cost of tagging
    words = tag(text.lower() if is_title(text) else text)
    in_listing = _is_listing(text, words)
    if guess and in_listing:
        matches = sorted([*matches, guess])
    places = (
        _listing_places(text, matches, lexicon) if in_listing else [_prose_place(words, m, lexicon) for m in matches]
    )
    places = ["country" if _is_country(text, m, matches, lexicon) else p for m, p in zip(matches, places, strict=True)]
    mentions = [
        _mention(text, words, match, place, in_listing, lexicon, language)
        for match, place in zip(matches, places, strict=True)
        if place
    ]
    return [mention for mention in mentions if mention.options]


def _matches(text: str, lexicon: Lexicon, language: str, taken: Sequence[tuple[int, int]]) -> Iterator[_Match]:
    """The longest names, from the right, since an English compound ends in its head."""
    words = [word for word in WORD.finditer(text) if not any(s < word.end() and word.start() < e for s, e in taken)]
    spelt = ["and" if word[0] == "&" else word[0].lower().replace("’", "'") for word in words]
    joins_next = [JOINED.fullmatch(text, left.end(), right.start()) for left, right in pairwise(words)]
    end = len(words)
    while end:
        first = end - 1
        while first > max(0, end - LONGEST_NAME) and joins_next[first - 1]:
            first -= 1
        for start in range(first, end):
            name, span = " ".join(spelt[start:end]), (words[start].start(), words[end - 1].end())
            if not any(HYPHENATED.match(text, edge) for edge in span) and (rows := lexicon.rows_of(name, language)):
                yield _Match(*span, name, rows)
                end = start + 1
                break
        end -= 1


def _unknown_head(text: str, known: Sequence[tuple[int, int]], lexicon: Lexicon, language: str) -> _Match | None:
    """A title's last word before any comma, if it is no term but ends some: `Churn`, as in `butter churn`."""
    end = phrases.ENDS_NAME.search(text)
    head = max(WORD.finditer(text, endpos=end.start() if end else len(text)), key=regex.Match.start, default=None)
    if head is None or any(start < head.end() and head.start() < stop for start, stop in known):
        return None
    rows = lexicon.kinds_of(head[0].lower(), language)
    return _Match(head.start(), head.end(), head[0].lower(), rows, is_guess=True) if rows else None


def _is_country(text: str, match: _Match, matches: Sequence[_Match], lexicon: Lexicon) -> bool:
    """Turkey and China are countries when alone, after "made in", and among other countries."""

    def are_places(each: _Match) -> list[bool]:
        return [lexicon.senses[row].kind == "place" for row in each.rows]

    if not any(are_places(match)) or all(are_places(match)) or not text[match.start].isupper():
        return False
    is_listed = any(all(are_places(other)) for other in matches)
    is_alone = match.end - match.start == len(text)
    return (is_listed or bool(phrases.BEFORE_PLACE.search(text, endpos=match.start)) or is_alone) and not _modifies(
        text, match
    )


def _is_listing(text: str, words: Sequence[Word]) -> bool:
    """A title, a label or a bare phrase, as against a sentence or a caption."""
    first = words[0].text.lower()
    if first in phrases.DETERMINERS and not is_title(text):
        return False
    if any(word.tag in ("AUX", "PRON") for word in words) and not is_title(text):
        return False
    is_order = any(word.text.lower() in phrases.DETERMINERS for word in words[1:3])
    return not is_order and (is_title(text) or not text.endswith((".", "!", "?", "…")))


def _listing_places(text: str, matches: Sequence[_Match], lexicon: Lexicon) -> list[Place | None]:
    ends = list(phrases.ENDS_NAME.finditer(text))
    named = [
        match for match in matches if not phrases.GROUPING.intersection([match.name, *phrases.singulars(match.name)])
    ]

    def is_paired(match: _Match) -> bool:
        """The first of two modifiers: "Oak and Steel Shelf"."""
        kinds = {lexicon.senses[row].kind for row in match.rows}
        return bool(PAIRED.match(text, match.end)) and not kinds.isdisjoint(("colour", "material", "quality"))

    product = next((match for match in named if not _modifies(text, match) and not is_paired(match)), None)
    if product and any(end.start() < product.start and end[0].strip().lower() != "of" for end in ends):
        # Only a name can stand before the product and a dash: "Alba - Desk Lamp".
        is_dashed = all(end[0].strip() in "-–—|" for end in ends if end.start() < product.start)
        product = product if is_dashed else None

    def place(match: _Match) -> Place | None:
        if match not in named:
            return None
        if match is product:
            return "product"
        if _modifies(text, match) or is_paired(match):
            return "modifier"
        opener = next((end[0].strip().lower() for end in reversed(ends) if end.start() < match.start), "")
        return "part" if opener in ("", "with", "w/", "for", "including") else "attribute"

    return list(map(place, matches))


def _modifies(text: str, match: _Match) -> bool:
    """Whether a noun of the same phrase follows."""
    following = regex.match(r"(?: [\d.,]+\S*)? (\p{L}+)(?![\d/])", text, pos=match.end)
    if not following or (word := following[1].lower()) in phrases.CONNECTIVES or len(word) < 3:
        return False
    is_grouping = phrases.GROUPING.intersection([word, *phrases.singulars(word)])
    return not is_grouping and not following[1].isupper() and word != "size"


def _prose_place(words: Sequence[Word], match: _Match, lexicon: Lexicon) -> Place | None:
    """None for a verb, a name, or a part of a compound or an idiom, which the model translates as a whole."""
    inside = [at for at, word in enumerate(words) if match.start <= word.start < match.end]
    if not inside:
        return None
    word = words[inside[-1]]
    before = words[inside[0] - 1] if inside[0] else None
    after = words[inside[-1] + 1] if inside[-1] + 1 < len(words) else None
    modifies = after is not None and _is_nominal(after) and not _may_be_verb(words, inside[-1] + 1)
    if not match.name.isalpha():
        return "modifier" if modifies else "noun"
    if before and word.text[0].isupper() and before.tag != "PUNCT":
        return "noun" if all(lexicon.senses[row].kind == "place" for row in match.rows) else None
    if modifies or (word.tag == "ADJ" and after is not None and after.tag == "ADJ"):
        return "modifier" if before or word.tag != "VERB" else None
    if not any(lexicon.senses[row].kind in NOUN_KINDS for row in match.rows):
        return "modifier" if word.tag != "VERB" or word.text.endswith("ed") else None
    return "noun" if _is_noun(word, before, after, lexicon) else None


def is_verb_at(text: str, start: int) -> bool:
    """Whether the word that begins here is surely a verb."""
    words = [] if is_title(text) else tag(text)
    at = next((at for at, word in enumerate(words) if word.start == start), None)
    if at is None:
        return False
    before, after = words[at - 1] if at else None, words[at + 1] if at + 1 < len(words) else None
    if before is None or before.text in ".!?" or before.text.lower() == "please":
        return after is not None and (after.text.lower() in phrases.DETERMINERS or after.tag == "PRON")
    return _precedes_verb(before) or (words[at].tag == "VERB" and _is_nominal(before) and words[0].tag == "DET")


def _precedes_verb(word: Word) -> bool:
    return word.text.lower() in ("i", "we", "you", "they", "he", "she", "not") or word.fine_tag in ("VM0", "TO0")


def _is_noun(word: Word, before: Word | None, after: Word | None, lexicon: Lexicon) -> bool:
    if before is None:
        # An order opens with its verb: "Slip into…", "Store the…".
        is_order = after is not None and after.tag in ("DET", "ADP", "PRON", "ADV", "ADJ") and not word.plural
        return after is None or after.tag == "PUNCT" or (word.tag == "NOUN" and not is_order)
    if _precedes_verb(before):
        return False  # a verb that the tagger knows only as a noun
    names = (word.text.lower(), *phrases.singulars(word.text.lower()))
    is_plain = before.tag == "DET" or before.lemma in phrases.COLOURS
    if not is_plain and not lexicon.compounds.isdisjoint(f"{before.text.lower()} {name}" for name in names):
        return False
    if word.tag == "NOUN":
        return word.plural or before.tag != "ADP" or after is None or after.text != "of"  # "on top of"
    # The tagger takes a rare noun for an adjective, a verb or a name: "this is a drill."
    is_determined = before.fine_tag in ("AT0", "DPS", "CRD") or before.text.lower() in ("these", "those")
    return is_determined or usual_tag(word.text, "en") is None


def _is_nominal(word: Word) -> bool:
    return word.tag in ("NOUN", "PROPN")


def _may_be_verb(words: Sequence[Word], at: int) -> bool:
    """The tagger reads "the bat flies away" as a compound, and is left with a sentence that has no verb."""
    has_verb = any(word.tag == "AUX" or word.fine_tag in ("VVZ", "VVB", "VVD") for word in words)
    return words[at].plural and not has_verb and words[0].tag == "DET"


def _mention(
    text: str, words: Sequence[Word], match: _Match, place: Place, in_listing: bool, lexicon: Lexicon, language: str
) -> Mention:
    context = _context(words, match)
    # Anything can have any colour.
    telling = [word for word in context if word.lemma not in phrases.COLOURS]

    def options(rows: dict[int, bool]) -> tuple[Option, ...]:
        senses = ((row, lexicon.senses[row], plural) for row, plural in rows.items())
        return tuple(
            Option(row, sense, sense.nouns(language), plural, _cue(sense, telling))
            for row, sense, plural in senses
            if not plural or (sense.kind in NOUN_KINDS and (sense.kind != "material" or len(rows) == 1))
        )

    uses = max(lexicon.uses.get(name, 0) for name in (match.name, *phrases.singulars(match.name)))
    found = text[match.start : match.end]
    mention = Mention(found, match.start, place, in_listing, options(match.rows), (), len(context), math.log1p(uses))
    mention = replace(mention, is_alone=found == text)
    if place == "modifier" and usual_tag(match.name, "en") == "ADJ":  # "Waterproof" is then no raincoat.
        return replace(
            mention, options=tuple(each for each in mention.options if each.sense.kind not in (*PICTURED_KINDS, "role"))
        )
    if match.is_guess:
        return replace(mention, options=mention.options * (place == "product"), is_guess=True)
    if (place == "product" or (place == "noun" and mention.is_ambiguous)) and " " not in match.name:
        return replace(mention, narrower=options(lexicon.kinds_of(match.name, language)))
    return mention


def _cue(sense: Sense, context: Sequence[Word]) -> float:
    weights = {word.lemma: max(sense.cues.get(word.lemma, 0), sense.cues.get(word.text.lower(), 0)) for word in context}
    return sum(weights.values())


def _context(words: Sequence[Word], match: _Match) -> list[Word]:
    before = [word for word in words if word.end <= match.start][-CONTEXT_WORDS:]
    after = [word for word in words if word.start >= match.end][:CONTEXT_WORDS]
    content = (word for word in (*before, *after) if word.tag in ("NOUN", "PROPN", "VERB", "ADJ"))
    return [word for word in content if word.text.lower() != match.name and word.lemma not in phrases.EMPTY_WORDS]
