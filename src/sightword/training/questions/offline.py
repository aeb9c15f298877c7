"""Question-answer pairs with no LLM: English by rule, the other language by alignment and translation."""

import json
from collections.abc import Sequence
from dataclasses import astuple

from sightword.data.corpora import Example
from sightword.errors import DownloadError
from sightword.model.pairs import default_model
from sightword.runtime.cache import entry_path, read_entry, write_entry
from sightword.runtime.progress import progress
from sightword.training.questions.pairs import QuestionPair, Questions, keep_valid
from sightword.training.questions.spans import NO_QUESTION, Selection, Sentence, select_alone, select_spans
from sightword.training.questions.wh_questions import Candidate

# Raise this when a change to the rules changes the pairs, so that cached ones are not reused.
RULES_VERSION = 2
QUESTIONS_PER_BATCH = 512


def make_pairs(
    examples: Sequence[Example],
    source: str,
    target: str,
    device: str = "cpu",
    wanted: Sequence[bool] | None = None,
    cloze: bool = False,
    word_level: bool = False,
    source_only: bool = False,
) -> list[QuestionPair | None]:
    """The pairs of `make_questions`, made once for a corpus and then read from the cache."""
    wanted = [example.image is not None for example in examples] if wanted is None else list(wanted)
    if source_only:
        return make_source_questions(examples, source, wanted, word_level).pairs
    lines = [(example.text, example.reference) for example in examples]
    translator = None if cloze else default_model("en", source if target == "en" else target)
    path = entry_path("questions", (RULES_VERSION, source, target, translator, word_level, wanted, lines))
    if stored := read_entry(path):
        return [row and QuestionPair(*row) for row in json.loads(stored)]
    pairs = make_questions(examples, source, target, wanted, device=device, cloze=cloze, word_level=word_level).pairs
    write_entry(path, json.dumps([pair and astuple(pair) for pair in pairs]).encode())
    return pairs


def make_questions(
    examples: Sequence[Example],
    source: str,
    target: str,
    wanted: Sequence[bool],
    *,
    model: str | None = None,
    device: str = "cpu",
    cloze: bool = False,
    word_level: bool = False,
) -> Questions:
    """A pair for each wanted line. The rules read the English side, and with no English side the source."""
    texts, references = [example.text for example in examples], [example.reference for example in examples]
    backwards = target == "en"
    if backwards:
        texts, references, source, target = references, texts, target, source
    selections = select_spans(texts, references, source, wanted, word_level)
    asked = sorted({one.candidate.to_translate for line in selections if isinstance(line, list) for one in line} - {""})
    translations = {} if cloze or not asked else _translate(asked, target, model, device)
    outcomes = [_pair(one, translations, backwards) if isinstance(one, list) else one for one in selections]
    return keep_valid(outcomes, examples)


def make_source_questions(
    examples: Sequence[Example], source: str, wanted: Sequence[bool], word_level: bool
) -> Questions:
    """Pairs with no target side, which need no alignment and no translator."""

    def ask(sentence: Sentence) -> QuestionPair | str:
        candidate = select_alone(sentence, source, word_level)
        return QuestionPair(candidate.kind, *_side(candidate, sentence)) if candidate else NO_QUESTION

    lines = zip(examples, wanted, strict=True)
    return keep_valid([ask(Sentence(example.text)) if asked else None for example, asked in lines], examples)


def _side(candidate: Candidate, sentence: Sentence) -> tuple[str, str, str]:
    """The question, the answer and the question's form."""
    question = candidate.question or sentence.cloze(candidate.answer)
    return question, sentence.quote(candidate.answer), "rules" if candidate.question else "cloze"


def _pair(selections: list[Selection], translations: dict[str, str], backwards: bool) -> QuestionPair:
    """The first selection whose question was translated acceptably, or else the first with a cloze."""
    for chosen in selections:
        question, form = translations.get(chosen.candidate.to_translate, ""), "translated"
        if chosen.accepts(question):
            break
    else:
        chosen = selections[0]
        question, form = chosen.translation.cloze(chosen.translated_answer), "cloze"
    candidate, answer = chosen.candidate, chosen.translation.quote(chosen.translated_answer)
    sides = [_side(candidate, chosen.sentence), (question, answer, form)]
    first, second = reversed(sides) if backwards else sides
    return QuestionPair(candidate.kind, *first, *second)


def _translate(questions: list[str], language: str, name: str | None, device: str) -> dict[str, str]:
    """English questions in another language."""
    from sightword.model.loading import load_model
    from sightword.runtime.devices import choose_device
    from sightword.search.beam import beam_search

    device = str(choose_device(device))
    try:
        model = load_model(name, "en", language, device)
    except DownloadError as error:
        raise DownloadError(
            f"The questions cannot be translated into {language}. {error}\n"
            "`sightword questions --cloze` needs no translator, and `train --set data.questions=FILE` reads its output."
        ) from error
    questions, translations = sorted(questions, key=len), {}
    with progress("Translating questions", len(questions)) as advance:
        for first in range(0, len(questions), QUESTIONS_PER_BATCH):
            batch = questions[first : first + QUESTIONS_PER_BATCH]
            found = beam_search(model, [model.vocabulary.encode_source(one) for one in batch], beam=1)
            for question, hypotheses in zip(batch, found, strict=True):
                translations[question] = model.vocabulary.decode(hypotheses[0].tokens)
            advance(len(batch))
    return translations
