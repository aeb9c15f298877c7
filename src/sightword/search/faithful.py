"""Searching until a translation keeps its sentence's protected spans and does not loop."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from torch import Tensor

from sightword.model.saving import Model
from sightword.search.beam import beam_search
from sightword.search.constraints import Constraints
from sightword.text.faults import is_looped, with_same_ends, without_loops
from sightword.text.stand_ins import Sentence


@dataclass(frozen=True)
class Request:
    sentence: Sentence
    features: Tensor | None = None
    constraints: Constraints | None = None


@dataclass(frozen=True)
class Draft:
    """What the model wrote, best first, for `sentence`, which may hide more than the one asked for."""

    sentence: Sentence
    texts: list[str]

    def restored(self, language: str) -> list[str]:
        """With the markers of the spans. Where the model wrote nothing, the sentence is left as it is."""
        source = self.sentence.masked
        texts = (self.sentence.restore(text) if text.strip() else source for text in self.texts)
        return [with_same_ends(text, source, language) for text in texts]


def search_faithfully(model: Model, requests: Sequence[Request], beam: int, alternatives: int) -> list[Draft]:
    """The second try hides the spans behind stand-ins, requires those, and takes the best sound result."""
    stand_ins = tuple(model.vocabulary.placeholders)
    requests = [replace(each, sentence=replace(each.sentence, stand_ins=stand_ins)) for each in requests]
    drafts = _search(model, requests, beam, alternatives)
    failed = [number for number, draft in enumerate(drafts) if not _is_sound(draft.sentence, draft.texts[0])]
    stricter = [_stricter(requests[number], drafts[number].texts[0]) for number in failed]
    for number, draft in zip(failed, _search(model, stricter, beam, beam - 1), strict=True):
        drafts[number] = draft
    return [_sound_only(draft, 1 + alternatives) for draft in drafts]


def _search(model: Model, requests: Sequence[Request], beam: int, alternatives: int) -> list[Draft]:
    if not requests:
        return []
    found = beam_search(
        model,
        [model.vocabulary.encode_source(request.sentence.text) for request in requests],
        features=[request.features for request in requests],
        constraints=[request.constraints for request in requests],
        beam=beam,
        alternatives=alternatives,
    )
    return [
        Draft(request.sentence, [model.vocabulary.decode(hypothesis.tokens) for hypothesis in hypotheses])
        for request, hypotheses in zip(requests, found, strict=True)
    ]


def _is_sound(sentence: Sentence, text: str) -> bool:
    return not sentence.damaged(text) and not is_looped(sentence.text, text)


def _stricter(request: Request, failure: str) -> Request:
    sentence = request.sentence
    if not (damaged := sentence.damaged(failure)):
        return request
    # A glossary term that came through stays in view, since its article depends on it.
    hidden = [number for number in sentence.numbers if number in damaged or sentence.kept[number].kind != "term"]
    sentence = sentence.hiding(hidden)
    given = request.constraints or Constraints(required=(), barred=())
    required = (*given.required, *((sentence.spelling(number),) for number in hidden))
    return replace(request, sentence=sentence, constraints=replace(given, required=required))


def _sound_only(draft: Draft, most: int) -> Draft:
    sound = [text for text in draft.texts if _is_sound(draft.sentence, text)]
    if not sound and is_looped(draft.sentence.text, draft.texts[0]):
        sound = [without_loops(draft.texts[0])]
    return replace(draft, texts=(sound or draft.texts[:1])[:most])
