"""How likely given translations are. Texts are scored whole, with no splitting, protection or glossary."""

from collections.abc import Sequence

from sightword.engines.native import NativeEngine
from sightword.pipeline.advising import Advising, Unit
from sightword.results import Score
from sightword.text.masked import Sentence
from sightword.text.sentences import tidy
from sightword.vision.recent import CheckedPicture


def score_texts(
    texts: Sequence[str],
    translations: Sequence[str],
    pictures: Sequence[CheckedPicture | None],
    advising: Advising,
    engine: NativeEngine,
    text_engine: NativeEngine,
) -> list[Score]:
    units = [Unit(Sentence(tidy(text), (), ()), picture) for text, picture in zip(texts, pictures, strict=True)]
    advised, scores = advising.advise(units), {}
    for scorer, pictured in ((text_engine, False), (engine, True)):
        rows = [row for row, each in enumerate(advised) if bool(each.picture) == pictured]
        log_probabilities = scorer.score(
            [(units[row].sentence.text, advised[row].advice.hints) for row in rows],
            [tidy(translations[row]) for row in rows],
            [picture.picture for row in rows if (picture := advised[row].picture)],
        )
        for row, log_probability in zip(rows, log_probabilities, strict=True):
            scores[row] = Score(log_probability, advised[row].advice.sense_score(translations[row]))
    return [scores[row] for row in range(len(units))]
