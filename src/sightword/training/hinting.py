"""Training lines for a model that reads hints: the source as translation will give it, fitted to the reference."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

import regex

from sightword.data.corpora import Example
from sightword.engines.native import with_hints
from sightword.errors import UserError
from sightword.languages.nouns import Noun
from sightword.terms.advice import Advisor
from sightword.terms.glossary import Glossary
from sightword.terms.hints import Hint
from sightword.terms.lexicon import Lexicon, find_lexicon
from sightword.terms.mentions import Mention
from sightword.text.alphabet import Alphabet
from sightword.text.layout import Layout
from sightword.text.masked import Sentence

# How often each case is taught. A suggestion that the reference does not follow teaches the model to pass over one.
KEEP_UNFOLLOWED = 0.45
LEAVE_OUT = 0.06
FIRM_SENSE = 0.6  # as if a picture had chosen it
FIRM_TERM = 0.1  # as if a glossary had it
VOWELS = "aeiouhéèêâîôœy"


def hinted(lines: Sequence[Example], source: str, target: str, alphabet: Alphabet, swapped: float) -> Iterator[Example]:
    """`swapped` is the share of lines in which a firm hint, and the reference, get an unrelated noun.

    Those teach the model that a firm hint outweighs its own reading.
    """
    for number, line in enumerate(lines):
        language, chance = line.language or target, random.Random(f"{number} {line.text}")
        if not (lexicon := find_lexicon(source, language)):
            raise UserError(f"data.hints needs a lexicon from {source} to {language}: see `sightword lexicon`.")
        advisor = Advisor(lexicon, language)
        sentence, reference = _prepared(line, source, language, alphabet)
        mentions = advisor.mentions(sentence)
        offered = {hint.words: hint for hint in advisor.advise(sentence, mentions).hints}
        hints = [h for each in mentions if (h := _hint(each, offered.get(each.text), reference, lexicon, chance))]
        if chance.random() < swapped:
            hints, reference = _swap_one(hints, reference, lexicon, chance)
        yield replace(line, text=with_hints(sentence.text, hints, line.informal), reference=reference)


def _prepared(line: Example, source: str, target: str, alphabet: Alphabet) -> tuple[Sentence, str]:
    """With the same placeholders on both sides. A line that translation would divide stays as it is."""
    layout = Layout(line.text, [alphabet], source, target, Glossary({}, source, target))
    if len(layout.sentences) == 1 and (reference := layout.as_written_by_engine(line.reference)):
        return layout.sentences[0], reference
    return Sentence(line.text, (), ()), line.reference


def _hint(
    mention: Mention, offered: Hint | None, reference: str, lexicon: Lexicon, chance: random.Random
) -> Hint | None:
    nouns = [(noun, option) for option in mention.options for noun in option.nouns]
    exact = [(noun, option) for noun, option in nouns if noun.is_in(reference, option.plural)]
    found = exact or [(noun, option) for noun, option in nouns if noun.is_traceable_in(reference)]
    if not found:
        return replace(offered, firm=False) if offered and chance.random() < KEEP_UNFOLLOWED else None
    noun, option = max(found, key=lambda each: (each[0] == each[1].nouns[0], len(each[0].text)))
    if option.nouns[0].gender and not noun.gender:
        noun = lexicon.noun(noun.text, noun.language)
    right = Hint(mention.text, (noun,), option.plural, "term base", firm=False)
    if option.sense.kind == "role" and len(option.nouns) > 1:
        noun = _gendered(option.nouns, option.plural, reference) or noun
        # Without its hint, a feminine that the English does not explain would teach the model to guess.
        firm = noun != option.nouns[0] or (mention.place == "noun" and chance.random() < FIRM_SENSE)
        return replace(right, nouns=(noun,), firm=firm) if firm or offered else None
    is_head = bool(exact) and mention.place in ("product", "noun", "part")
    if is_head and chance.random() < (FIRM_SENSE if mention.is_ambiguous else FIRM_TERM):
        return replace(right, firm=True)
    if (
        offered
        and not any(each.is_traceable_in(reference) for each in offered.nouns)
        and chance.random() < KEEP_UNFOLLOWED
    ):
        return offered
    return right if offered and chance.random() > LEAVE_OUT else None


def _gendered(nouns: Sequence[Noun], plural: bool, reference: str) -> Noun | None:
    """The longest form that fits its article: `une architecte` has the spelling of `un architecte`."""
    fitting = [noun for noun in nouns if noun.is_in(reference, plural)]
    return max(fitting, key=lambda noun: len(noun.text), default=None)


def _swap_one(hints: list[Hint], reference: str, lexicon: Lexicon, chance: random.Random) -> tuple[list[Hint], str]:
    for hint in chance.sample(hints, len(hints)):
        noun = hint.nouns[0]
        pattern = regex.compile(rf"(?i)(?<![\w-]){regex.escape(hint.term)}(?![\w-])")
        others = _nouns_like(lexicon, noun.language).get(_agreement(noun))
        if others and not noun.plural_only and len(found := pattern.findall(reference)) == 1:
            swapped = replace(hint, nouns=(chance.choice(others),), firm=True)
            term = swapped.term[0].upper() + swapped.term[1:] if found[0][0].isupper() else swapped.term
            if len(swapped.forms) == len(hint.forms) or not hint.plural:
                return [swapped if each is hint else each for each in hints], pattern.sub(term, reference)
    return hints, reference


@cache
def _nouns_like(lexicon: Lexicon, language: str) -> dict[tuple[str, bool], list[Noun]]:
    groups: dict[tuple[str, bool], list[Noun]] = {}
    for sense in lexicon.senses:
        if sense.kind == "thing" and language in sense.words:
            noun = sense.nouns(language)[0]
            if noun.gender and not noun.plural_only and (noun.plural or not noun.ends_compounds):
                groups.setdefault(_agreement(noun), []).append(noun)
    return groups


def _agreement(noun: Noun) -> tuple[str, bool]:
    """What the words around a noun depend on: its gender, and whether an article is elided before it."""
    return noun.gender, noun.text[0] in VOWELS
