"""Choosing what to ask about in each line, and finding the same thing in its translation."""

import random
import re
from collections.abc import Sequence
from dataclasses import dataclass

from sightword.languages.tagging import can_tag, tag, word_spans
from sightword.training.questions.alignment import Aligner
from sightword.training.questions.pairs import GAP, gives_away
from sightword.training.questions.wh_questions import Candidate, wh_questions, word_level_questions

LONGEST_SENTENCE = 100
LONGEST_ANSWER = 10
NO_QUESTION = "no question fits the sentence"
CLOSE_ENOUGH = 0.8
# Verbs and prepositional phrases come first; times are rare, so they are taken when they occur.
PREFERENCE = {"time": 2.0, "action": 1.0, "place": 1.0, "phrase": 1.0, "person": 0.9, "clothing": 0.75}
PREFERENCE |= {"colour": 0.9, "number": 0.9, "subject": 0.0}
_LETTERS = {"ADP": "P", "DET": "D", "NUM": "D", "ADJ": "A", "NOUN": "N", "PROPN": "N", "VERB": "V"}
_TAGGED_SPANS = re.compile(r"(?P<phrase>P?D*A*N+)|(?P<action>V(?:D*A*N+)?)")


class Sentence:
    def __init__(self, text: str) -> None:
        self.text = text
        self.spans = word_spans(text)
        self.words = [text[start:end] for start, end in self.spans]

    def quote(self, span: range) -> str:
        return self.text[self.spans[span.start][0] : self.spans[span[-1]][1]]

    def cloze(self, span: range) -> str:
        return self.text[: self.spans[span.start][0]] + GAP + self.text[self.spans[span[-1]][1] :]

    def trimmed(self, span: range) -> range:
        """Without punctuation at either end, and with the elided article of "l'eau" kept on its noun."""
        kept = [i for i in span if self.words[i][0].isalnum() and not self._is_elided(i)]
        if not kept:
            return range(0)
        start = kept[0] - 2 if kept[0] >= 2 and self._is_elided(kept[0] - 2) else kept[0]
        return range(start, kept[-1] + 1)

    def _is_elided(self, index: int) -> bool:
        end = self.spans[index][1]
        return self.words[index + 1 : index + 2] in (["'"], ["’"]) and self.text[end + 1 : end + 2].isalpha()


@dataclass(frozen=True)
class Selection:
    """A candidate about one sentence, and the span of its translation that says the same."""

    candidate: Candidate
    sentence: Sentence
    translation: Sentence
    translated_answer: range
    verb_stems: list[str] | None  # how the corpus translates the verb that the question repeats

    def accepts(self, question: str) -> bool:
        """Whether a translation of the question will do. Out of context, translators often miss the verb."""
        words = re.findall(r"\w+", question.lower())
        has_verb = self.verb_stems is None or any(word[:4] == stem[:4] for word in words for stem in self.verb_stems)
        is_question = question.endswith(("?", "？", "؟", ";"))
        return has_verb and is_question and not gives_away(question, self.translation.quote(self.translated_answer))


def select_spans(
    texts: Sequence[str], translations: Sequence[str], language: str, wanted: Sequence[bool], word_level: bool
) -> list[list[Selection] | str | None]:
    """For each wanted line its selections, or the reason why it has none. The aligner learns from all lines."""
    lines = [(Sentence(text), Sentence(other)) for text, other in zip(texts, translations, strict=True)]
    usable = [all(0 < len(side.words) <= LONGEST_SENTENCE for side in line) for line in lines]
    corpus = [line for line, fits in zip(lines, usable, strict=True) if fits]
    unusable = f"a side is empty or longer than {LONGEST_SENTENCE} words"
    if not corpus:
        return [unusable if asked else None for asked in wanted]
    aligner = Aligner([one.words for one, _ in corpus], [other.words for _, other in corpus])
    return [
        None if not asked else _select(*line, _candidates(line[0], language, word_level), aligner) if fits else unusable
        for line, asked, fits in zip(lines, wanted, usable, strict=True)
    ]


def select_alone(sentence: Sentence, language: str, word_level: bool) -> Candidate | None:
    """The choice when no answer is needed in the other language."""
    chance = random.Random(sentence.text)
    candidates = _candidates(sentence, language, word_level) if len(sentence.words) <= LONGEST_SENTENCE else []
    return max(candidates, key=lambda one: PREFERENCE[one.kind] + 0.4 * chance.random(), default=None)


def _select(
    sentence: Sentence, translation: Sentence, candidates: list[Candidate], aligner: Aligner
) -> list[Selection] | str:
    """The best selection, and in reserve the best whose question has no verb to mistranslate."""
    if not candidates:
        return NO_QUESTION
    links = aligner.align(sentence.words, translation.words)
    # Seeded by the sentence, so the mix of kinds is varied and still the same on every run.
    chance = random.Random(sentence.text)
    scored = []
    for candidate in candidates:
        span = translation.trimmed(links.span_of(candidate.answer))
        closeness = links.closeness(candidate.answer, span) if span else 0
        if closeness < CLOSE_ENOUGH or not _is_fair(Candidate(candidate.kind, span), translation):
            continue
        # German may put the verb far from its object, and then no one span says both.
        if candidate.kind == "action" and not all(links.carries(candidate.answer[end], span) for end in (0, -1)):
            continue
        difficulty = max(aligner.uncertainty(sentence.words[index]) for index in candidate.answer)
        # The longer a question, the likelier a slip in the parse or in its translation.
        length = max(len(candidate.to_translate.split()), 6)
        score = -0.04 * length + PREFERENCE[candidate.kind] + closeness + 0.1 * difficulty + 0.4 * chance.random()
        stems = None if candidate.verb is None else aligner.translations(sentence.words[candidate.verb])
        scored.append((score, Selection(candidate, sentence, translation, span, stems)))
    if not scored:
        return "no answer aligns with a span of the translation"
    best, *others = (selection for _, selection in sorted(scored, key=lambda one: -one[0]))
    reserves = [one for one in others if one.verb_stems is None and one.candidate.kind != "subject"]
    return [best, *reserves[:1]]


def _is_fair(candidate: Candidate, sentence: Sentence) -> bool:
    question = candidate.question or sentence.cloze(candidate.answer)
    is_part = len(candidate.answer) <= LONGEST_ANSWER and any(map(str.isalnum, question))
    return is_part and not gives_away(question, sentence.quote(candidate.answer))


def _candidates(sentence: Sentence, language: str, word_level: bool) -> list[Candidate]:
    if language == "en":
        candidates = (word_level_questions if word_level else wh_questions)(sentence.text)
    else:
        gaps = _gaps(sentence, language)
        candidates = [Candidate(gap.kind, gap.answer[-1:]) for gap in gaps] if word_level else gaps
    return [one for one in candidates if _is_fair(one, sentence)]


def _gaps(sentence: Sentence, language: str) -> list[Candidate]:
    if can_tag(language):
        letters = "".join(_LETTERS.get(word.tag, "x") for word in tag(sentence.text, language))
        return [Candidate(str(found.lastgroup), range(*found.span())) for found in _TAGGED_SPANS.finditer(letters)]
    # With no tagger: a word that is long for its sentence, and the word before it.
    words = sentence.words
    usual = sum(map(len, words)) / max(len(words), 1)
    spans = (sentence.trimmed(range(max(i - 1, 0), i + 1)) for i, word in enumerate(words) if len(word) >= usual)
    return [Candidate("phrase", span) for span in spans if span]
