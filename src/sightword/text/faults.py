"""Telling from a sentence and its translation that the model looped or stopped early, and small repairs."""

from collections import Counter
from dataclasses import replace
from itertools import pairwise

import regex

from sightword.languages.tagging import usual_tag
from sightword.text.casing import LETTERS, is_name, is_ordinary, match_first_letter
from sightword.text.masked import Sentence
from sightword.text.sentences import halve, split_clauses

WORD = regex.compile(r"\w+")
REPEATED = regex.compile(r"(?i)(?<!\w)(\w.{0,80}?)(?:[\s,;:/-]+\1(?!\w))+|(\D{1,12}?)\2{4,}")
CLAUSE_MARK = regex.compile(r"[,;:](?=\s)|\s[-–—/]\s|[，、；：]")
# One such character says about as much as three letters.
DENSE = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}]")
FINAL_STOP = regex.compile(r"""[.!?…。！？؟।]["'”’“»)\s]*$""")
# Models that learnt from documents open a short phrase as they saw headings open.
NUMBERING = regex.compile(r"^(?:\d+(?:\.\d+){2,}\.?|[a-z]\)|[-–•·*])\s+")

# The shortest sentence whose translation can be judged by its length.
FEWEST_WORDS = 7


def is_looped(source: str, translation: str) -> bool:
    """Whether the translation repeats itself more than the source does."""
    if _length(translation) > 3 * _length(source) + 30:
        return True
    ours, theirs = (WORD.findall(text.lower()) for text in (translation, source))
    if len(theirs) < FEWEST_WORDS and _stutters(translation) and not _stutters(source):
        return True
    return _most_repeats(ours) > _most_repeats(theirs) + 1 + len(theirs) // 15


def is_cut_short(source: str, translation: str) -> bool:
    """Whether a clause or an item of a list seems to be missing."""
    marks, kept = (len(CLAUSE_MARK.findall(text)) for text in (source, translation))
    share = _length(translation) / max(1, _length(source))
    if " " in source and LETTERS.search(source) and not LETTERS.search(translation):
        return True  # Only the spans are left.
    if kept != marks > 2 and _most_repeats(WORD.findall(source.lower())) > 2:
        return True  # Models lose count in a list that repeats itself.
    if kept < marks and (share < 0.85 or marks - kept > 2):
        return True
    return share < 0.55 and len(source.split()) >= FEWEST_WORDS


def copied_words(sentence: Sentence, translation: str) -> list[str]:
    """The everyday words of an English sentence that its translation repeats, if that is most of them."""
    words = [word for word in LETTERS.findall(sentence.masked) if len(word) > 2 and is_ordinary(word)]
    words = [word for word in words if word.islower() or not is_name(word)]
    written = set(LETTERS.findall(translation.lower()))
    copied = [word for word in words if word.lower() in written]
    return copied if len(copied) >= 2 and len(copied) > 0.7 * len(words) else []


def words_to_bar(copied: list[str]) -> list[str]:
    """Nouns only if there is nothing else, since many are the same in both languages. Names never."""
    words = [word for word in copied if word.islower()]
    return [word for word in words if usual_tag(word, "en") != "NOUN"] or words


def shorter_parts(sentence: Sentence) -> list[tuple[Sentence, str]]:
    """The parts to translate in a sentence's place, each with the gap after it. None for a short phrase."""
    pieces = split_clauses(sentence.masked)
    pieces = pieces if len(pieces) > 1 or len(sentence.masked.split()) < FEWEST_WORDS else halve(sentence.masked)
    parts = [(replace(sentence, masked=pieces[0].text), pieces[0].gap)]
    for text, gap in pieces[1:]:
        if LETTERS.search(text):
            parts.append((replace(sentence, masked=text), gap))
        else:  # Nothing but spans, which need no model.
            parts[-1] = (parts[-1][0], parts[-1][1] + text + gap)
    return parts if len(pieces) > 1 else []


def without_loops(translation: str) -> str:
    return REPEATED.sub(lambda match: match[1] or match[2], translation)


def with_same_ends(translation: str, source: str, language: str) -> str:
    """A heading does not gain a full stop, a sentence does not lose one, and a clause stays a clause."""
    if not NUMBERING.match(source):
        translation = NUMBERING.sub("", translation, count=1)
    stop, written = FINAL_STOP.search(source), FINAL_STOP.search(translation)
    if stop and not written:
        translation += stop[0][0]
    elif written and not stop and written[0] in ".!。":
        translation = translation[:-1]
    return match_first_letter(translation, source, language)


def _length(text: str) -> int:
    return len(text) + 2 * len(DENSE.findall(text))


def _stutters(text: str) -> bool:
    # Short words double innocently: "die die", "nous nous".
    repeats = ((match[0], match[1] or match[2]) for match in REPEATED.finditer(text))
    return any(len(unit) > 4 or row.lower().count(unit.lower()) > 3 for row, unit in repeats)


def _most_repeats(words: list[str]) -> int:
    return max(Counter(pairwise(words)).values(), default=1)
