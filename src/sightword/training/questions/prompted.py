"""Question-answer pairs written by an LLM, which sees the sentence and its translation but no picture."""

import json
import random
from collections.abc import Sequence

from sightword.data.corpora import Example
from sightword.engines.llm_client import Endpoint, Reply, Request, ask_all
from sightword.training.questions.pairs import QuestionPair, Questions, keep_valid

KINDS = ("person", "action", "place", "phrase", "time")
KEYS = ("kind", "source_question", "source_answer", "target_question", "target_answer")

INSTRUCTIONS = f"""\
You are given the caption of a photo and its translation. Pick the part of the caption that a translator who \
cannot see the photo would most easily get wrong, and write one question that this part answers.

- Someone looking at the photo must be able to answer the question.
- source_answer is copied from the caption and target_answer from the translation: the same thing in both, \
as consecutive words, with no letter changed. Prefer a verb with its object, or a prepositional phrase.
- source_question is in the caption's language, and target_question asks the same in the translation's.
- Neither question may contain its answer.
- kind is one of {", ".join(KINDS)}. Use the suggested kind if the caption allows it.

Reply with one JSON object and nothing else.

"""
LINE = "Caption ({}): {}\nTranslation ({}): {}\nSuggested kind: {}"


def _shown(*values: str) -> str:
    return json.dumps(dict(zip(KEYS, values, strict=True)), ensure_ascii=False)


# Small models follow the format only when they see it as their own earlier turns.
EXAMPLES = (
    (
        INSTRUCTIONS + LINE.format("en", "A cook tosses noodles.", "es", "Un cocinero saltea fideos.", "action"),
        _shown("action", "What is the cook doing?", "tosses noodles", "¿Qué hace el cocinero?", "saltea fideos"),
    ),
    (
        LINE.format("en", "A heron waits on the bank.", "de", "Ein Reiher wartet am Ufer.", "time"),
        _shown("place", "Where does the heron wait?", "on the bank", "Wo wartet der Reiher?", "am Ufer"),
    ),
)


def ask_for_questions(
    examples: Sequence[Example], source: str, target: str, wanted: Sequence[bool], endpoint: Endpoint
) -> Questions:
    outcomes: list[QuestionPair | str | None] = ["a side is empty" if asked else None for asked in wanted]
    lines = [i for i, example in enumerate(examples) if wanted[i] and example.text and example.reference]
    replies = ask_all(endpoint, [_request(examples[line], source, target) for line in lines])
    for line, reply in zip(lines, replies, strict=True):
        outcomes[line] = _read_pair(reply)
    return keep_valid(outcomes, examples)


def _request(example: Example, source: str, target: str) -> Request:
    # A model that sees one line at a time cannot vary the kinds by itself. The line alone decides the
    # suggestion, so that its prompt, and its saved reply, stay the same in any corpus.
    kind = random.Random(example.text).choices(KINDS, weights=(2, 3, 3, 3, 1))[0]
    return Request(LINE.format(source, example.text, target, example.reference, kind), examples=EXAMPLES)


def _read_pair(reply: Reply) -> QuestionPair | str:
    if reply.status == "refused":
        return "the LLM refused"
    if reply.status == "failed":
        return "the request failed (run the command again to retry)"
    try:
        # Models often wrap the object in a code fence or a sentence.
        fields, _ = json.JSONDecoder().raw_decode(reply.text, reply.text.index("{"))
        kind, source_question, source_answer, target_question, target_answer = (fields[k].strip() for k in KEYS)
    except (ValueError, KeyError, AttributeError):
        return "the reply is not the JSON object asked for"
    kind = kind.lower() if kind.lower() in KINDS else "phrase"
    return QuestionPair(kind, source_question, source_answer, "llm", target_question, target_answer, "llm")
