"""Small repairs of a translation, and cutting a sentence that a model cannot translate whole."""

from dataclasses import replace

import regex

from sightword.text.casing import LETTERS
from sightword.text.masked import Sentence
from sightword.text.sentences import halve, split_clauses

REPEATED = regex.compile(r"(?i)(?<!\w)(\w.{0,80}?)(?:[\s,;:/-]+\1(?!\w))+|(\D{1,12}?)\2{4,}")

FEWEST_WORDS_TO_HALVE = 7


def shorter_parts(sentence: Sentence) -> list[tuple[Sentence, str]]:
    """The parts to translate in a sentence's place, each with the gap after it. None for a short phrase."""
    pieces = split_clauses(sentence.masked)
    if len(pieces) == 1 and len(sentence.masked.split()) >= FEWEST_WORDS_TO_HALVE:
        pieces = halve(sentence.masked)
    parts = [(replace(sentence, masked=pieces[0].text), pieces[0].gap)]
    for text, gap in pieces[1:]:
        if LETTERS.search(text):
            parts.append((replace(sentence, masked=text), gap))
        else:  # Nothing but spans, which need no model.
            parts[-1] = (parts[-1][0], parts[-1][1] + text + gap)
    return parts if len(pieces) > 1 else []


def without_loops(translation: str) -> str:
    return REPEATED.sub(lambda match: match[1] or match[2], translation)
