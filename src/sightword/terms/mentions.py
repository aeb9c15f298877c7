"""Finding the nouns of a sentence that have several translations, and what the sentence says about them."""

import math
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from sightword.languages.nouns import Noun
from sightword.languages.tagging import Word, tag, word_spans
from sightword.terms.lexicon import Lexicon, Sense

# Alt text uses these of any picture, so they say nothing about what is in it.
EMPTY_WORDS = frozenset(
    (
        *("photo", "photograph", "picture", "image", "shot", "snapshot", "closeup", "close-up", "view", "thing"),
        *("show", "see", "look", "notice", "watch", "give", "take", "make", "keep", "get", "put", "find", "use"),
        *("like", "want", "need", "think", "know", "say", "tell", "talk", "go", "come"),
    )
)
COMPOUND_CUE = 2.0
CONTEXT_WORDS = 12  # on each side of the noun


@dataclass(frozen=True)
class Option:
    """A sense of a noun in a sentence. `cue` is the sentence's own evidence for it, from 0.

    A noun without a determiner inside a sentence, as in "eating cake", is `bare`: it may have either number.
    """

    row: int
    sense: Sense
    nouns: list[Noun]
    plural: bool
    bare: bool
    cue: float

    @property
    def word(self) -> str:
        return self.nouns[0].written(self.plural)

    def noun_in(self, translation: str) -> Noun | None:
        return next((noun for noun in self.nouns if noun.is_in(translation, self.plural or self.bare)), None)


@dataclass(frozen=True)
class Mention:
    """`context` counts the content words around the noun; `commonness` is the log of its uses in running text."""

    text: str
    start: int
    end: int
    options: list[Option]
    context: int
    commonness: float

    def replaced(self, sentence: str, word: str) -> str:
        capital = self.start == 0 and self.text[0].isupper()
        return sentence[: self.start] + (word[0].upper() + word[1:] if capital else word) + sentence[self.end :]


def find_mentions(text: str, lexicon: Lexicon, language: str, fixed: Collection[str] = ()) -> list[Mention]:
    """Words inside a `fixed` term are left out."""
    if not any(lexicon.rows_of(text[start:end].lower(), language) for start, end in word_spans(text)):
        return []  # without the cost of tagging
    words = tag(text)
    taken = [match.span() for term in fixed if term in text for match in re.finditer(re.escape(term), text)]
    mentions = []
    for at, word in enumerate(words):
        rows = lexicon.rows_of(word.text.lower(), language)
        mention = (
            _mention(text, words, at, {row: lexicon.senses[row] for row in rows}, lexicon, language) if rows else None
        )
        if mention and not any(start < mention.end and mention.start < end for start, end in taken):
            mentions.append(mention)
            taken.append((mention.start, mention.end))
    return mentions


def _mention(
    text: str, words: Sequence[Word], at: int, senses: dict[int, Sense], lexicon: Lexicon, language: str
) -> Mention | None:
    first, last, named = _named_compound(words, at, senses)
    if named is None and not _stands_alone(words, at, lexicon):
        return None
    context = _context(words, at)
    determiner = next((word for word in reversed(words[max(0, first - 4) : first]) if word.tag != "ADJ"), None)
    bare = determiner is not None and determiner.tag != "DET"
    options = []
    for row, sense in senses.items():
        plural = words[last].plural or sense.noun != words[at].text.lower()
        cue = _cue(sense, context) + COMPOUND_CUE * (row == named)
        options.append(Option(row, sense, sense.nouns(language), plural, bare, cue))
    if len({option.word for option in options}) < 2:
        return None
    start, end = words[first].start, words[last].end
    commonness = math.log1p(max(lexicon.uses[sense.noun] for sense in senses.values()))
    return Mention(text[start:end], start, end, options, len(context), commonness)


def _named_compound(words: Sequence[Word], at: int, senses: dict[int, Sense]) -> tuple[int, int, int | None]:
    """The words and the sense of a compound that a description names, like "baseball bat" or "palm tree"."""
    for first in (at - 1, at):
        pair, neighbours = words[first : first + 2], (*words[max(0, first - 1) : first], *words[first + 2 : first + 3])
        if len(pair) == 2 and all(word.tag == "NOUN" for word in pair) and not any(map(_is_nominal, neighbours)):
            name = re.compile(rf"\b{re.escape(pair[0].text)} {re.escape(pair[1].lemma)}s?(,|$)", re.IGNORECASE)
            for row, sense in senses.items():
                if name.search(sense.description):
                    return first, first + 1, row
    return at, at, None


def _is_nominal(word: Word) -> bool:
    return word.tag in ("NOUN", "PROPN")


def _cue(sense: Sense, context: Sequence[Word]) -> float:
    weights = {word.lemma: max(sense.cues.get(word.lemma, 0), sense.cues.get(word.text.lower(), 0)) for word in context}
    return sum(weights.values())


def _context(words: Sequence[Word], at: int) -> list[Word]:
    near = words[max(0, at - CONTEXT_WORDS) : at + CONTEXT_WORDS + 1]
    content = (word for word in near if word.tag in ("NOUN", "PROPN", "VERB", "ADJ"))
    return [word for word in content if word.lemma != words[at].lemma and word.lemma not in EMPTY_WORDS]


def _stands_alone(words: Sequence[Word], at: int, lexicon: Lexicon) -> bool:
    """A common noun that is not part of a compound or an idiom, which the model translates as a whole."""
    word = words[at]
    before = words[at - 1] if at else None
    after = words[at + 1] if at + 1 < len(words) else None
    if after and _is_nominal(after) and not _may_be_verb(words, at + 1):
        return False
    if before is None:
        return word.tag == "NOUN" or after is None or after.tag == "PUNCT"
    if before.text.lower() in ("i", "we", "they", "he", "she") or before.fine_tag in ("VM0", "TO0"):
        return False  # a verb that the tagger knows only as a noun
    pairs = (f"{before.text.lower()} {noun}" for noun in lexicon.entries_of(word.text.lower()))
    if _is_nominal(before) or (before.tag != "DET" and not lexicon.compounds.isdisjoint(pairs)):
        return False
    if word.tag == "NOUN":
        return word.plural or before.tag != "ADP" or after is None or after.text != "of"  # "on top of"
    # The tagger takes a rare noun for an adjective, a verb or a name: "this is a drill."
    ends_phrase = after is None or (after.tag in ("PUNCT", "AUX", "ADP", "ADV") and after.text != ",")
    return before.fine_tag in ("AT0", "DPS", "CRD") and ends_phrase and word.text.islower()


def _may_be_verb(words: Sequence[Word], at: int) -> bool:
    """The tagger reads "the bat flies away" as a compound, and is left with a sentence that has no verb."""
    has_verb = any(word.tag == "AUX" or word.fine_tag in ("VVZ", "VVB", "VVD") for word in words)
    return words[at].plural and not has_verb and words[0].tag == "DET"
