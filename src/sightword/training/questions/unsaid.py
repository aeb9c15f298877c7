"""Questions that a line cannot answer: what another description of its picture names, and it does not."""

import random
from collections import defaultdict
from collections.abc import Sequence

from sightword.data.corpora import Example
from sightword.training.masking import nouns_of
from sightword.training.questions.pairs import QuestionPair, find_span


def unsaid_questions(lines: Sequence[Example], others: Sequence[Example], language: str) -> list[QuestionPair | None]:
    """The question is the line itself. A noun that several descriptions have is the likelier answer."""
    named: dict[str | None, list[str]] = defaultdict(list)
    for other in (other for other in others if other.image_name):
        named[other.image_name] += [other.text[start:end] for start, end in nouns_of(other.text, language)]
    chance = random.Random(0)
    answers = ([noun for noun in named[line.image_name] if not find_span(noun, line.text)] for line in lines)
    return [
        QuestionPair("unsaid", line.text, chance.choice(unsaid), "rules") if unsaid else None
        for line, unsaid in zip(lines, answers, strict=True)
    ]
