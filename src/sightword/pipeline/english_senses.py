"""Advice for a target that the term base lacks: the sense that a picture shows, in English, for an LLM."""

from dataclasses import replace

import numpy as np

from sightword.results import Choice
from sightword.terms.advice import Advice, Advisor
from sightword.terms.mentions import Mention
from sightword.text.masked import Sentence

# A word that either of these translates in two ways has two senses worth telling apart.
WITNESSES = ("de", "fr")


class EnglishSenses(Advisor):
    def mentions(self, sentence: Sentence) -> list[Mention]:
        first, second = (Advisor(self.lexicon, language).mentions(sentence) for language in WITNESSES)
        ambiguous = {(each.start, each.text): each for each in second if each.is_ambiguous}
        return [each if each.is_ambiguous else ambiguous.get((each.start, each.text), each) for each in first]

    def advise(self, sentence: Sentence, mentions: list[Mention], picture: np.ndarray | None = None) -> Advice:
        """No word of the witnesses is left in it."""
        advice = super().advise(sentence, mentions, picture)
        hints = [hint for hint in advice.hints if hint.cause == "glossary"]
        choices = [_in_english(choice) for choice in advice.choices if choice.cause != "term base"]
        return replace(advice, mentions=[], hints=hints, choices=choices)


def _in_english(choice: Choice) -> Choice:
    if not choice.candidates:
        return choice
    candidates = tuple(replace(each, translation=each.sense) for each in choice.candidates)
    return replace(choice, chosen=choice.chosen and candidates[0].sense, candidates=candidates)
