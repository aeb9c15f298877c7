"""Finding the nouns of a sentence that have several translations, and what the sentence says about them."""

import math
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from sightword.ambiguity.inflection import Noun
from sightword.ambiguity.lexicon import Lexicon, Sense
from sightword.text.tagging import Word, tag, word_spans

# Alt text uses these of any picture, so they say nothing about what is in it.
EMPTY_WORDS = frozenset(
    "photo photograph picture image photography shot snapshot closeup close-up view show see look notice watch "
    "give take make keep get put find like want need think know say tell talk use thing one go come".split()
)
CONTEXT_WORDS = 12  # on each side of the noun


@dataclass(frozen=True)
class Option:
    """A sense of a noun in a sentence. `cue` is the sentence's own evidence for it, from 0."""

    row: int
    sense: Sense
    nouns: list[Noun]
    plural: bool
    cue: float

    @property
    def word(self) -> str:
        return self.nouns[0].written(self.plural)

    def is_in(self, translation: str) -> bool:
        return any(noun.is_in(translation) for noun in self.nouns)


@dataclass(frozen=True)
class Mention:
    """`context` counts the content words around the noun; `commonness` is the log of its uses in running text."""

    text: str
    start: int
    end: int
    options: list[Option]
    context: int
    commonness: float


def find_mentions(text: str, lexicon: Lexicon, language: str, fixed: Collection[str] = ()) -> list[Mention]:
    """Words inside a `fixed` term are left out."""
    if not any(lexicon.rows_of(text[start:end].lower(), language) for start, end in word_spans(text)):
        return []  # without the cost of tagging
    words = tag(text)
    taken = [match.span() for term in fixed if term in text for match in re.finditer(re.escape(term), text)]
    mentions = []
    for at, word in enumerate(words):
        rows = lexicon.rows_of(word.text.lower(), language)
        if not rows or any(start <= word.start < end for start, end in taken) or not _stands_alone(words, at, lexicon):
            continue
        context = _context(words, at)
        options = [_option(lexicon.senses[row], row, word, context, language) for row in rows]
        if len({option.word for option in options}) > 1:
            commonness = math.log1p(max(lexicon.uses[option.sense.noun] for option in options))
            mentions.append(Mention(word.text, word.start, word.end, options, len(context), commonness))
    return mentions


def _option(sense: Sense, row: int, word: Word, context: Sequence[Word], language: str) -> Option:
    cues = {each.lemma: max(sense.cues.get(form, 0) for form in (each.lemma, each.text.lower())) for each in context}
    return Option(row, sense, sense.nouns(language), sense.noun != word.text.lower(), sum(cues.values()))


def _context(words: Sequence[Word], at: int) -> list[Word]:
    near = words[max(0, at - CONTEXT_WORDS) : at + CONTEXT_WORDS + 1]
    content = (word for word in near if word.tag in ("NOUN", "PROPN", "VERB", "ADJ"))
    return [word for word in content if word.lemma != words[at].lemma and word.lemma not in EMPTY_WORDS]


def _stands_alone(words: Sequence[Word], at: int, lexicon: Lexicon) -> bool:
    """A common noun that is not part of a compound or an idiom, which the model translates as a whole."""
    word = words[at]
    before = words[at - 1] if at else None
    after = words[at + 1] if at + 1 < len(words) else None
    if after and after.tag in ("NOUN", "PROPN") and not _may_be_verb(words, at + 1):
        return False
    if before is None:
        return word.tag == "NOUN" or after is None or after.tag == "PUNCT"
    singular = lexicon.entries_of(word.text.lower())[:2]
    if before.tag in ("NOUN", "PROPN") or any(f"{before.text.lower()} {s}" in lexicon.compounds for s in singular):
        return False
    if word.tag == "NOUN":
        return word.plural or before.tag != "ADP" or after is None or after.text != "of"  # "on top of"
    # The tagger takes a rare noun for an adjective, a verb or a name: "this is a drill."
    ends_phrase = after is None or after.tag in ("PUNCT", "AUX", "ADP", "ADV") and after.text != ","
    return before.fine_tag in ("AT0", "DPS", "CRD") and ends_phrase and word.text.islower()


def _may_be_verb(words: Sequence[Word], at: int) -> bool:
    """The tagger reads "the bat flies away" as a compound, and is left with a sentence that has no verb."""
    has_verb = any(word.tag == "AUX" or word.fine_tag in ("VVZ", "VVB", "VVD") for word in words)
    return words[at].plural and not has_verb and words[0].tag == "DET"
