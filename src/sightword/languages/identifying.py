"""Telling that a sentence is not in the language that it was said to be in.

Letter statistics take English titles and names for Italian or Dutch, and are slow to load. So the words must
speak against the source language first, and the statistics only confirm it and say which other one it is.
"""

from collections.abc import Iterable
from functools import cache
from typing import Any, NamedTuple

import regex

from sightword.languages import rules, rules_of_all

UNDETERMINED = "und"
WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*")
LATIN = regex.compile(r"\p{Latin}")
FINAL_STOP = regex.compile(r"[.!?]\W*$")
# Shorter phrases are often borrowed: `chili con carne`, `crème de la crème`.
FEWEST_WORDS_OF_PHRASE, FEWEST_WORDS_OF_SENTENCE = 5, 3
FEWEST_LETTERS_OF_SCRIPT = 8  # more than a name has
CHARACTERS_TO_READ = 500
# Probabilities. Some words of a mixed phrase could be the source language's, as in `eau de parfum gift set`.
MOST_FOR_SOURCE, LEAST_FOR_TARGET, LEAST_FOR_MIXED, LEAST_TO_NAME = 0.02, 0.1, 0.6, 0.5


class _Signs(NamedTuple):
    of_target: bool = False
    of_third: bool = False
    is_mixed: bool = False


def other_language(text: str, source: str, target: str) -> str | None:
    """The language of a sentence that is plainly not in `source`."""
    known = rules(source, "words")
    text = known.BORROWED_PHRASE.sub("", text[:CHARACTERS_TO_READ]) if known else text[:CHARACTERS_TO_READ]
    words = WORD.findall(text)
    if source == target or not words or _function_words(map(str.lower, words), rules(source, "function_words")):
        return None
    signs = _signs(words, bool(FINAL_STOP.search(text)), source, target)
    if not signs.of_target and not signs.of_third:
        return None
    chances = dict(_identifier().rank(" ".join(regex.findall(r"[\p{L}\p{M}'’]+", text))))
    best = max(chances, key=chances.__getitem__)
    if chances.get(source, 1) > MOST_FOR_SOURCE or (signs.is_mixed and chances[best] < LEAST_FOR_MIXED):
        return None
    if best == target or (signs.of_target and chances.get(target, 0) > LEAST_FOR_TARGET):
        return target
    return (best if chances[best] > LEAST_TO_NAME else UNDETERMINED) if signs.of_third else None


def could_be_in(text: str, language: str) -> bool:
    """Whether a sentence beside a foreign one has words of this language, as far as they are known."""
    words, known = WORD.findall(text.lower()), rules(language, "words")
    if not known or _function_words(words, rules(language, "function_words")):
        return True
    return 2 * sum(map(known.is_ordinary, words)) > len(words)


def _signs(words: list[str], has_stop: bool, source: str, target: str) -> _Signs:
    """What the words suggest. One with a capital may be part of a name: Le Creuset."""
    opens = has_stop or "".join(words[1:2]).islower()
    small = [words[0].lower()] * opens + [word for word in words if word.islower()]
    own = rules(target, "function_words")
    of_target = _function_words(small, own)
    if not (known := rules(source, "words")):
        return _Signs(of_target=len(of_target) >= 2)
    letters = "".join(words)
    if len(LATIN.findall(letters)) < len(letters) / 4:
        return _Signs(of_third=len(letters) >= FEWEST_LETTERS_OF_SCRIPT)
    grammar = max((_function_words(small, each) for each in rules_of_all("function_words")), key=len)
    content = [word for word in words if len(word) > 2 and word.lower() not in grammar]
    fits_target = hasattr(own, "PHRASE") and bool(own.PHRASE.search(" ".join(words)))
    if not grammar and not fits_target and all(known.is_frequent(word) for word in content if word.islower()):
        return _Signs()  # The words with capitals, which are the rare and slow ones, could not change that.
    unknown = [word for word in content if not known.is_frequent(word)]
    familiar, strange = len(content) - len(unknown), sum(map(str.islower, unknown))
    weight = len(unknown) + 2 * len(grammar) - familiar
    is_long = len(words) >= (FEWEST_WORDS_OF_SENTENCE if has_stop else FEWEST_WORDS_OF_PHRASE)
    is_phrase = fits_target or (strange > 0 and bool(of_target or "".join(words[1:]).islower()))
    is_grammar = len(grammar) > 1 or (has_stop and is_phrase) or (fits_target and bool(of_target))
    return _Signs(
        of_target=(weight > 1 if of_target else not familiar and len(unknown) > 1)
        and (is_phrase or is_grammar)
        and (is_long or is_grammar or not familiar),
        of_third=is_long and weight > 2 and ((is_grammar and bool(grammar)) or strange > 1),
        is_mixed=familiar > 0 and not is_grammar,
    )


def _function_words(words: Iterable[str], listing: Any) -> set[str]:
    return listing.WORDS.intersection(words) if listing else set()


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
