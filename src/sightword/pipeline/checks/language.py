"""Whether a draft is in the target language, all of it."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

import regex

from sightword.languages import rules, rules_of_all
from sightword.pipeline.checks.content import sides
from sightword.pipeline.checks.dictionary import content_words, find_dictionary
from sightword.pipeline.checks.doubts import GRAVE, SERIOUS, Attempt, Doubt
from sightword.pipeline.checks.patterns import WORD, meaning, quoted
from sightword.text.casing import is_title

NOT_LATIN = regex.compile(r"(?V1)[\p{L}--\p{Latin}]")
QUOTATION = re.compile(r'"[^"]*"|“[^”]*”')
FEWEST_TELLING_WORDS = 2
FEWEST_COPIED_WORDS = 3
MOST_WORDS = 0.6
FAMILIAR = 2.0  # the weight of a word that the table has seen too often to have missed a loan of it


def wrong_language(attempt: Attempt) -> Iterator[Doubt]:
    if attempt.source == attempt.target:
        return
    left = left_in_english(attempt)
    weights = {link.word: link.weight for link in sides(attempt)[0] if link.word} if left else {}
    ordinary = [word for word in left if word.islower()]
    familiar = [word for word in ordinary if weights.get(word, 0) >= FAMILIAR]
    # Outside a title, a capital after the first word marks a name.
    text = attempt.request.sentence.text
    unnamed = [word for word in left if word.islower() or text.startswith(word) or is_title(text)]
    is_mostly_left = len(unnamed) > max(1, MOST_WORDS * len(weights))
    if is_mostly_left or _is_copied(attempt):
        yield Doubt("language", "The text was not translated.", GRAVE, tuple(ordinary or left[1:]))
    elif _is_foreign(attempt):
        yield Doubt("language", "The translation seems to be in another language.", GRAVE)
    elif familiar:
        yield Doubt("language", f"Left in English: {quoted(familiar)}.", SERIOUS, tuple(familiar))


def left_in_english(attempt: Attempt) -> list[str]:
    """The source's words that the draft repeats, though its language does not borrow them. Some may be names."""
    request, dictionary = attempt.request, find_dictionary(attempt.source, attempt.target)
    if not dictionary:
        return []
    sentence = request.sentence
    wanted = " ".join([*map(sentence.spelling, sentence.numbers), *(n.text for h in request.hints for n in h.nouns)])
    copies = _singulars(attempt.draft.text) - _singulars(wanted)
    words = [word for word in content_words(QUOTATION.sub("", sentence.text), "en") if _singular(word) in copies]
    return [word for word in words if len(word) > 2 and dictionary.is_only_english(word)]


def _singular(word: str) -> str:
    """A search that is barred from a plural may copy its singular."""
    return word.lower().removesuffix("s")


def _singulars(text: str) -> set[str]:
    return set(map(_singular, WORD.findall(text)))


def _is_copied(attempt: Attempt) -> bool:
    """A row of names may stay as it is, but not a phrase with the source language's own short words."""
    words = WORD.findall(attempt.request.sentence.text)
    if [word.lower() for word in words] != WORD.findall(attempt.draft.text.lower()):
        return False
    ordinary = [word for word in words if word.islower()]
    return len(ordinary) >= FEWEST_COPIED_WORDS and bool(_telling(ordinary, rules(attempt.source, "function_words")))


def _is_foreign(attempt: Attempt) -> bool:
    """The languages with rules are written in Latin letters. A phrase from the source may be a loan: `eau de vie`."""
    text, draft, known = attempt.request.sentence.text, attempt.draft.text, meaning(attempt.target)
    if not known:
        return False
    if len(NOT_LATIN.findall(draft)) - len(NOT_LATIN.findall(text)) > len(draft) / 3:
        return True
    words, source = WORD.findall(draft), rules(attempt.source, "function_words")
    others = {word for word in words if word.islower() and len(word) > 1 and word not in known.FUNCTION_WORDS}
    new = others.difference(WORD.findall(text.lower()))
    listings = [each for each in rules_of_all("function_words") if each is not rules(attempt.target, "function_words")]
    most = max(len(_telling(others if each is source else new, each)) for each in listings)
    return most >= FEWEST_TELLING_WORDS and most > sum(word.lower() in known.FUNCTION_WORDS for word in words)


def _telling(words: Iterable[str], listing: Any) -> list[str]:
    """Those of the words that give a language away."""
    return [word for word in words if listing and word in listing.WORDS]
