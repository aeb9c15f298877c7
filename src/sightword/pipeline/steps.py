"""The pipeline: recall -> prepare -> advise -> engine and checks -> restore."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

from sightword.engines.protocol import Pair, Request
from sightword.languages.codes import Locale
from sightword.pipeline.advising import Advised, Advising, Unit
from sightword.pipeline.cautions import CAUTIONS
from sightword.pipeline.checks.doubts import SLIGHT, Doubt
from sightword.pipeline.near_matches import with_near_matches
from sightword.pipeline.recalling import Memories, Recalled
from sightword.pipeline.retrying import Means, Outcome, sound_alternatives, translate_checked
from sightword.results import Choice, Translation
from sightword.terms.advice import Advice
from sightword.terms.glossary import Glossary
from sightword.text.layout import Layout
from sightword.text.masked import Sentence
from sightword.vision.recent import CheckedPicture

EXAMPLES = 3  # near matches that an engine is shown


class _Result(NamedTuple):
    """A sentence's translations, best first, with the markers of its spans."""

    texts: list[str]
    used_image: bool
    choices: list[Choice]
    doubts: list[Doubt]


@dataclass(frozen=True)
class Pipeline:
    """`means` translate the sentences that consult their picture, and `text_means` the others."""

    source: Locale
    target: Locale
    memories: Memories
    advising: Advising
    means: Sequence[Means]
    text_means: Sequence[Means]
    informal: bool

    def translate(
        self,
        texts: Sequence[str],
        pictures: Sequence[CheckedPicture | None],
        glossary: Glossary,
        html: bool,
        alternatives: int,
    ) -> list[Translation]:
        """Each distinct sentence is translated once."""
        alphabets = list({id(each.engine): each.engine.alphabet for each in (*self.means, *self.text_means)}.values())
        source, target = str(self.source), str(self.target)
        recalled = {text: Recalled(text, self.memories, glossary, self.source.language, html) for text in set(texts)}
        layouts = {text: Layout(each.rest, alphabets, source, target, each, html) for text, each in recalled.items()}
        items = list(zip(texts, pictures, strict=True))
        units = {(text, picture): [Unit(each, picture) for each in layouts[text].sentences] for text, picture in items}
        distinct = list(dict.fromkeys(chain(*units.values())))
        advised = dict(zip(distinct, self.advising.advise(distinct), strict=True))
        results = self._results({u: a for u, a in advised.items() if not a.picture}, self.text_means, alternatives)
        results |= self._results({u: a for u, a in advised.items() if a.picture}, self.means, alternatives)
        return [
            _restore(layouts[text], recalled[text], [results[unit] for unit in units[text, picture]])
            for text, picture in items
        ]

    def _results(self, advised: dict[Unit, Advised], means: Sequence[Means], alternatives: int) -> dict[Unit, _Result]:
        briefs = [self._brief(unit.sentence, *each) for unit, each in advised.items()]

        def is_unsure(row: int, outcome: Outcome) -> bool:
            request, advice = briefs[row]
            return bool(request.senses or _cautions(advice, outcome))  # No native model can follow a sense.

        requests = [request for request, _ in briefs]
        outcomes = translate_checked(requests, means, self.source.language, self.target.language, is_unsure)
        engine = means[0].engine
        others = sound_alternatives(outcomes, engine, alternatives) if alternatives else [[]] * len(outcomes)
        return {
            unit: _Result(
                [outcome.text, *texts],
                advice.likeness is not None or outcome.saw_picture,
                advice.choices,
                [*outcome.doubts, *_cautions(advice, outcome)],
            )
            for unit, (_, advice), outcome, texts in zip(advised, briefs, outcomes, others, strict=True)
        }

    def _brief(self, sentence: Sentence, advice: Advice, picture: CheckedPicture | None) -> tuple[Request, Advice]:
        near = self.memories.near(sentence.text)
        advice = with_near_matches(advice, sentence, near, self.advising.advisor)
        hinted = {hint.words for hint in advice.hints}
        senses = tuple(
            Pair(c.word, c.candidates[0].sense)
            for c in advice.choices
            if c.chosen and c.candidates and c.word not in hinted
        )
        request = Request(sentence, tuple(advice.hints), picture, self.informal)
        return request._replace(examples=tuple(near[:EXAMPLES]), senses=senses), advice


def _cautions(advice: Advice, outcome: Outcome) -> list[Doubt]:
    return [doubt for caution in CAUTIONS for doubt in caution(advice, outcome)]


def _restore(layout: Layout, recalled: Recalled, sentences: Sequence[_Result]) -> Translation:
    """The nth alternative of a text has the nth of each sentence that has so many."""
    ranks = range(max((len(each.texts) for each in sentences), default=1))
    versions = ([each.texts[rank if rank < len(each.texts) else 0] for each in sentences] for rank in ranks)
    best, *others = dict.fromkeys(recalled.put_back(layout.assemble(version)) for version in versions)
    own = [each for number, each in enumerate(sentences) if not layout.is_auxiliary(number)]
    doubts = [doubt for each in own for doubt in each.doubts]
    doubts += [Doubt("text", reason, SLIGHT) for reason in layout.cautions]
    doubts.sort(key=lambda doubt: -doubt.weight)
    return Translation(
        best,
        any(each.used_image for each in sentences),
        [choice for each in own for choice in each.choices],
        others,
        review=list(dict.fromkeys(doubt.reason for doubt in doubts)),
        doubt=sum(doubt.weight for doubt in doubts),
    )
