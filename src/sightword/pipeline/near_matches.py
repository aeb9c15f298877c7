"""Hints from near matches: the memory's own word for a noun that a sentence shares with them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from sightword.engines.protocol import Pair
from sightword.languages.nouns import Noun
from sightword.languages.tagging import usual_tag
from sightword.terms.advice import Advice, Advisor
from sightword.terms.glossary import TOKEN
from sightword.terms.hints import Hint
from sightword.terms.lexicon import NOUN_KINDS
from sightword.terms.mentions import Mention
from sightword.text.masked import Sentence

LONGEST_TERM = 3  # words


def with_near_matches(advice: Advice, sentence: Sentence, near: Sequence[Pair], advisor: Advisor) -> Advice:
    """The memory overrules the term base, but not the glossary or what this sentence's own picture shows."""
    settled = [hint for hint in advice.hints if hint.firm and hint.cause != "term base"]
    found = [hint for hint in _hints(sentence, advice.mentions, near, advisor) if not _overlaps(hint, settled)]
    if not found:
        return advice
    hints = [*(hint for hint in advice.hints if not _overlaps(hint, found)), *found]
    terms = {hint.words: hint.term for hint in found}
    return replace(
        advice,
        hints=sorted(hints, key=lambda hint: _place(hint, sentence.text)),
        choices=[
            replace(choice, chosen=terms[choice.word], changed=False, cause="memory")
            if choice.word in terms
            else choice
            for choice in advice.choices
        ],
    )


def _hints(sentence: Sentence, mentions: Sequence[Mention], near: Sequence[Pair], advisor: Advisor) -> Iterator[Hint]:
    """A sense's word that the likest match has; or else the word that is left when all others are accounted for."""
    if not near:
        return
    for mention in filter(_is_noun, mentions):
        if sharing := [pair for pair in near if _has(pair.source, mention.text)]:
            known = [
                (n, o.plural) for o in mention.options for n in o.nouns if _has(sharing[0].target, *n.forms(o.plural))
            ]
            if known:
                noun, plural = max(known, key=lambda each: len(each[0].text))
                yield Hint(mention.text, (noun,), plural, "memory", firm=True)
            elif not _is_explained(mention, sharing[0].target):
                yield from _by_elimination(mention.text, mention.options[0].plural, near, advisor)
    mentioned = {word for mention in mentions for word in _words(mention.text)}
    for word in dict.fromkeys(TOKEN.findall(sentence.masked)):
        is_new = word.isalpha() and word.casefold() not in mentioned
        if advisor.lexicon and is_new and usual_tag(word.lower(), "en") in ("NOUN", None):
            yield from _by_elimination(word, False, near, advisor)


def _by_elimination(words: str, plural: bool, near: Sequence[Pair], advisor: Advisor) -> Iterator[Hint]:
    """Of what the matches with these words have in common, all else must be copied, known, or in the other matches."""
    sharing = [pair for pair in near if _has(pair.source, words)]
    if not sharing:
        return
    others, likest = [pair for pair in near if pair not in sharing], sharing[0]
    own, theirs = (
        set.intersection(*(_words(pair[side]) for pair in sharing)).difference(*(_words(pair[side]) for pair in others))
        - _words(likest[1 - side])
        for side in (0, 1)
    )
    for mention in advisor.mentions(Sentence(likest.source, (), ())):
        if not _has(words, mention.text) and _is_explained(mention, likest.target):
            own -= _words(mention.text)
            theirs = {word for word in theirs if not _is_explained(mention, word)}
    written = TOKEN.findall(likest.target)
    places = [at for at, word in enumerate(written) if word.casefold() in theirs]
    if own != _words(words) or not places or places[-1] - places[0] >= LONGEST_TERM:
        return
    term = " ".join(written[places[0] : places[-1] + 1])
    if term in likest.target:
        # Only German writes a noun with a capital wherever it stands.
        term = term[0].lower() + term[1:] if places[0] == 0 and advisor.target != "de" else term
        noun = Noun(term, advisor.target, plural=term * plural)
        noun = advisor.lexicon.noun(term, advisor.target) if advisor.lexicon and not plural else noun
        yield Hint(words, (noun,), plural, "memory", firm=True)


def _is_noun(mention: Mention) -> bool:
    return mention.place != "modifier" and any(option.sense.kind in NOUN_KINDS for option in mention.options)


def _is_explained(mention: Mention, translation: str) -> bool:
    """Whether one of its words is there, inflected or in a compound: `rot` in `Roter`."""
    starts = tuple(noun.text.casefold() for option in mention.options for noun in option.nouns)
    nouns = (noun for option in mention.options for noun in option.nouns)
    return any(noun.is_traceable_in(translation) for noun in nouns) or any(
        w.startswith(starts) for w in _words(translation)
    )


def _words(text: str) -> set[str]:
    return {word for word in TOKEN.findall(text.casefold()) if word[0].isalpha()}


def _has(text: str, *phrases: str) -> bool:
    spaced, *wanted = (f" {' '.join(TOKEN.findall(each.casefold()))} " for each in (text, *phrases))
    return any(phrase in spaced for phrase in wanted)


def _overlaps(hint: Hint, others: Sequence[Hint]) -> bool:
    return any(_words(hint.words) & _words(other.words) for other in others)


def _place(hint: Hint, text: str) -> int:
    starts = (word.start() for word in TOKEN.finditer(text) if text.startswith(hint.words, word.start()))
    return next(starts, 0)
