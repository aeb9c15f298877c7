"""Words that do not exist. A model that lacks a word makes one up from pieces of the source's."""

from collections.abc import Iterator
from functools import cache, lru_cache

from sightword.languages import rules
from sightword.pipeline.checks.dictionary import (
    LONGEST_STEM,
    REMEMBERED_WORDS,
    Dictionary,
    content_words,
    find_dictionary,
    root_of,
)
from sightword.pipeline.checks.doubts import SLIGHT, Attempt, Doubt
from sightword.pipeline.checks.patterns import WORD, quoted

SHORTEST_CHECKED, LONGEST_CHECKED = 5, 40
SHORTEST_PART = 3


def made_up_words(attempt: Attempt) -> Iterator[Doubt]:
    """Names and loans are in the source, and a user's terms in the hints."""
    request, dictionary = attempt.request, find_dictionary(attempt.source, attempt.target)
    if not dictionary:
        return
    given = " ".join([request.sentence.text, *(noun.text for hint in request.hints for noun in hint.nouns)])
    roots = {root_of(word, attempt.target) for word in WORD.findall(given)}
    unknown = [
        word
        for word in content_words(attempt.draft.text, attempt.target)
        if SHORTEST_CHECKED <= len(word) <= LONGEST_CHECKED
        and root_of(word, attempt.target) not in roots
        and not _exists(word.lower(), dictionary)
    ]
    if unknown:
        yield Doubt("spelling", f"Perhaps not a word: {quoted(unknown)}.", SLIGHT * len(unknown), tuple(unknown))


def _exists(word: str, dictionary: Dictionary) -> bool:
    """The table of stems is asked first, which spares a short job the loading of the word list."""
    root = root_of(word, dictionary.language)
    return (len(root) < LONGEST_STEM and root in dictionary.table.target_weights) or _is_listed(word, dictionary)


@lru_cache(maxsize=REMEMBERED_WORDS)
def _is_listed(word: str, dictionary: Dictionary) -> bool:
    words, spelling = _words(dictionary), rules(dictionary.language, "spelling")
    return not words.isdisjoint(spelling.base_forms(word)) or any(
        not words.isdisjoint(spelling.as_first_part(word[:cut])) and _is_listed(word[cut:], dictionary)
        for cut in range(SHORTEST_PART, len(word) - SHORTEST_PART + 1)
    )


@cache
def _words(dictionary: Dictionary) -> frozenset[str]:
    from spellchecker import SpellChecker

    senses = dictionary.lexicon.senses if dictionary.lexicon else ()
    labels = " ".join(label for sense in senses for label in sense.words.get(dictionary.language, ()))
    return frozenset((*SpellChecker(dictionary.language).word_frequency.words(), *WORD.findall(labels.lower())))
