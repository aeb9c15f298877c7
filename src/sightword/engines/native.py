"""Our own transformer and search as an engine."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from PIL import Image
from torch import Tensor

from sightword.data.pictures import Picture
from sightword.engines.captions import as_caption
from sightword.engines.protocol import Draft, Effort, Request
from sightword.model.fusion import FEATURE_FILE
from sightword.model.pretrained_vocabularies import Signal
from sightword.model.saving import Model
from sightword.search.beam import beam_search
from sightword.search.constraints import Constraints
from sightword.search.scoring import score_translations
from sightword.terms.hints import Hint, rewrite
from sightword.text.alphabet import Alphabet
from sightword.vision.recent import CheckedPicture, encode_pictures

FeaturesOf = Callable[[Sequence[Picture]], Tensor]


class _Input(NamedTuple):
    text: str
    picture: CheckedPicture | None
    constraints: Constraints | None


@dataclass(frozen=True)
class NativeEngine:
    """`features_of` takes the place of the picture encoder of a model with fusion."""

    model: Model
    beam: int = 4
    device: str = "cpu"
    features_of: FeaturesOf | None = None

    @property
    def alphabet(self) -> Alphabet:
        return self.model.vocabulary

    @property
    def sees(self) -> bool:
        return self.model.network.config.fusion is not None

    @property
    def lacks_encoder(self) -> bool:
        fusion = self.model.network.config.fusion
        return fusion is not None and fusion.encoder == FEATURE_FILE and self.features_of is None

    def prepare(self) -> None:
        if self.sees and not self.lacks_encoder:
            self._features([Image.new("RGB", (1, 1))])

    def translate(self, requests: Sequence[Request], effort: Effort, count: int) -> list[list[Draft]]:
        """A label that is one firm term needs no model, which would only add to it."""
        labels = [_as_label(request) if effort is Effort.QUICK else None for request in requests]
        sentences = [request for request, label in zip(requests, labels, strict=True) if not label]
        found = iter(self._search(sentences, effort, count))
        return [[Draft(label)] if label else next(found) for label in labels]

    def _search(self, requests: Sequence[Request], effort: Effort, count: int) -> list[list[Draft]]:
        """Equal inputs are searched once: one sentence beside several pictures, for instance."""
        inputs = [self._input(request, effort) for request in requests]
        distinct = list(dict.fromkeys(inputs))
        if not distinct:
            return []
        vocabulary = self.model.vocabulary
        pictures = [each.picture.picture for each in distinct if each.picture]
        features = iter(self._features(pictures) if pictures else ())
        found = beam_search(
            self.model,
            [vocabulary.encode_source(each.text) for each in distinct],
            features=[next(features) if each.picture else None for each in distinct],
            constraints=[each.constraints for each in distinct],
            beam=self.beam,
            alternatives=count - 1,
            prune=effort is Effort.QUICK,
        )
        hypotheses = dict(zip(distinct, found, strict=True))
        return [
            [Draft(self._spelt(one.tokens, request.hints), one.log_probability / (len(one.tokens) + 1)) for one in best]
            for request, best in zip(requests, map(hypotheses.__getitem__, inputs), strict=True)
        ]

    def score(
        self, requests: Sequence[tuple[str, Sequence[Hint]]], translations: Sequence[str], pictures: Sequence[Picture]
    ) -> list[float]:
        """Log-probabilities, given each text and its hints. Either every text has a picture or none has."""
        vocabulary, reads_hints = self.model.vocabulary, self.model.network.config.reads_hints
        return score_translations(
            self.model,
            [vocabulary.encode_source(with_hints(text, hints) if reads_hints else text) for text, hints in requests],
            [vocabulary.encode_target(translation) for translation in translations],
            list(self._features(pictures)) if pictures and self.sees else None,
        )

    def _input(self, request: Request, effort: Effort) -> _Input:
        sentence, model = request.sentence, self.model
        firm = [hint for hint in request.hints if hint.firm]
        text, constraints = sentence.text, None
        if model.source == "en" and not model.vocabulary.knows_names:
            text = as_caption(sentence, model.vocabulary)
        if effort is Effort.CONSTRAINED:
            constraints = Constraints((*sentence.required, *(hint.forms for hint in firm)), request.barred)
        if model.network.config.reads_hints:
            text = with_hints(text, request.hints, request.informal)
        elif effort is Effort.CONSTRAINED:
            # A required word that has no counterpart in the source would have no natural place.
            text = rewrite(text, firm, lambda hint: hint.term)
        return _Input(text, request.picture if self.sees else None, constraints)

    def _spelt(self, tokens: Sequence[int], hints: Sequence[Hint]) -> str:
        """A letter that the vocabulary lacks is guessed in decoding, and a hint knows better."""
        vocabulary = self.model.vocabulary
        text = vocabulary.decode(tokens)
        for term in (hint.term for hint in hints if not hint.term.isascii() and hint.term not in text):
            if len(guess := vocabulary.decode(vocabulary.encode_target(term)[:-1])) > 3:
                text = text.replace(guess, term)
        return text

    def _features(self, pictures: Sequence[Picture]) -> Tensor:
        fusion = self.model.network.config.fusion
        assert fusion
        if self.features_of:
            return self.features_of(pictures)
        return encode_pictures(fusion.encoder, pictures, fusion.grid, self.device)


def _as_label(request: Request) -> str | None:
    whole = (hint.term for hint in request.hints if hint.firm and hint.words == request.sentence.text)
    return next((term for term in whole if not term.endswith("-")), None)


def with_hints(text: str, hints: Sequence[Hint], informal: bool = False) -> str:
    """The source as a model that was trained on hints reads it: each term is followed by its translation."""

    def annotated(hint: Hint) -> str:
        link = Signal.FIRM if hint.firm else Signal.SUGGESTED
        return f"{Signal.TERM}{hint.words}{link}{hint.nouns[0].with_article(hint.plural)}{Signal.END}"

    return Signal.INFORMAL * informal + rewrite(text, hints, annotated)
