"""Searching until a translation keeps its protected spans, does not loop, and is a translation at all."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from torch import Tensor

from sightword.model.saving import Model
from sightword.search.beam import beam_search
from sightword.search.constraints import Constraints
from sightword.text.casing import lower_title
from sightword.text.faults import copied_words, is_looped, with_same_ends, without_loops, words_to_bar
from sightword.text.masked import Sentence
from sightword.text.phrasing import as_sentence, in_familiar_case, with_article, without_articles
from sightword.text.protection import is_small

MOST_RETRIES = 3


@dataclass(frozen=True)
class Request:
    sentence: Sentence
    features: Tensor | None = None
    constraints: Constraints | None = None

    def adding(self, required: Sequence[tuple[str, ...]] = (), barred: Sequence[str] = ()) -> "Request":
        given = self.constraints or Constraints()
        return replace(self, constraints=Constraints((*given.required, *required), (*given.barred, *barred)))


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


class _Input(NamedTuple):
    text: str
    features: Tensor | None
    constraints: Constraints | None


def search_faithfully(model: Model, requests: Sequence[Request], beam: int, alternatives: int) -> list[Draft]:
    """Alternatives come from a wider search of their own, so that asking for them does not change the best."""
    drafts = _best(model, [replace(each, sentence=_suited(model, each.sentence)) for each in requests], beam)
    if not alternatives:
        return drafts
    settled = [replace(each, sentence=draft.sentence) for each, draft in zip(requests, drafts, strict=True)]
    found = _search(model, settled, [each.sentence.text for each in settled], beam, alternatives)
    for draft, texts in zip(drafts, found, strict=True):
        others = [text for text in texts if text != draft.texts[0] and _is_sound(draft.sentence, text)]
        draft.texts.extend(others[:alternatives])
    return drafts


def _best(model: Model, requests: list[Request], beam: int) -> list[Draft]:
    """The first try is the most natural one. Each further try answers the fault of the one before."""
    # Glossary terms are not yet written in: a model that picks the term by itself also gets its gender.
    found = _search(model, requests, [each.sentence.text_with_own_terms for each in requests], beam, 0)
    drafts = [Draft(each.sentence, texts[:1]) for each, texts in zip(requests, found, strict=True)]
    pending = dict(enumerate(requests))
    for retry in range(MOST_RETRIES):
        pending = {
            row: remedy
            for row, request in pending.items()
            if (remedy := _remedy(model, request, drafts[row].texts[0], is_first=retry == 0))
        }
        strict = [_requiring_spans(request) for request in pending.values()]
        found = _search(model, strict, [each.sentence.text for each in strict], beam, beam - 1)
        for row, texts in zip(pending, found, strict=True):
            drafts[row] = Draft(pending[row].sentence, [_soundest(pending[row].sentence, texts)])
    return drafts


def _suited(model: Model, sentence: Sentence) -> Sentence:
    masked = in_familiar_case(sentence.masked, model.vocabulary) if model.source == "en" else sentence.masked
    return replace(sentence, masked=masked, placeholders=tuple(model.vocabulary.placeholders))


def _is_large_english(model: Model) -> bool:
    """Such models learnt from the web, where titles and single words are often left in English."""
    return model.source == "en" and not is_small(model.vocabulary)


def _remedy(model: Model, request: Request, written: str, is_first: bool) -> Request | None:
    """What to try next, or None if `written` has no fault or nothing is left to try."""
    sentence = request.sentence
    if damaged := sentence.damaged(written):
        terms = [number for number in sentence.numbers if sentence.kept[number].term]
        # A term stays in view until it has failed when written in, since its article depends on it.
        hidden = [number for number in damaged if not (is_first and number in terms)]
        if is_first or sentence.hiding(hidden) != sentence:
            return replace(request, sentence=sentence.hiding(hidden))
    if is_first and is_looped(sentence.text, written):
        return request
    if _is_large_english(model) and (copied := copied_words(sentence, written)):
        if (lowered := lower_title(sentence.masked, keep_names=True)) != sentence.masked:
            return replace(request, sentence=replace(sentence, masked=lowered))
        if barred := words_to_bar(copied):
            return request.adding(barred=barred)
    return None


def _requiring_spans(request: Request) -> Request:
    sentence = request.sentence
    required = [forms for number in sentence.numbers if (forms := sentence.required_forms(number))]
    return request.adding(required=required) if required else request


def _search(model: Model, requests: list[Request], texts: list[str], beam: int, alternatives: int) -> list[list[str]]:
    """What the model writes for each text, which it reads as a whole sentence or a whole noun phrase."""
    sentences, phrases = {}, {}
    for row, (request, text) in enumerate(zip(requests, texts, strict=True)):
        if phrase := _as_noun_phrase(model, request, text):
            phrases[row] = _Input(phrase, request.features, request.constraints)
        else:
            text = as_sentence(text, model.vocabulary) if model.source == "en" else text
            sentences[row] = _Input(text, request.features, request.constraints)
    found = _decode(model, sentences, beam, alternatives)
    for row, written in _decode(model, phrases, beam, beam - 1).items():
        found[row] = without_articles(written, phrases[row].text, model.target)
    return [found[row] for row in range(len(requests))]


def _decode(model: Model, inputs: dict[int, _Input], beam: int, alternatives: int) -> dict[int, list[str]]:
    """Equal inputs are searched once: the drafts of one sentence beside several pictures, for instance."""
    if not (distinct := list(dict.fromkeys(inputs.values()))):
        return {}
    found = beam_search(
        model,
        [model.vocabulary.encode_source(each.text) for each in distinct],
        features=[each.features for each in distinct],
        constraints=[each.constraints for each in distinct],
        beam=beam,
        alternatives=alternatives,
    )
    best = dict(zip(distinct, found, strict=True))
    return {row: [model.vocabulary.decode(one.tokens) for one in best[each]] for row, each in inputs.items()}


def _as_noun_phrase(model: Model, request: Request, text: str) -> str | None:
    # A required word has been written into the text, which is then no longer all English.
    is_english = not (request.constraints and request.constraints.required)
    return with_article(text, model.target) if is_english and _is_large_english(model) else None


def _is_sound(sentence: Sentence, text: str) -> bool:
    return not sentence.damaged(text) and not is_looped(sentence.text, text)


def _soundest(sentence: Sentence, texts: list[str]) -> str:
    """The first text with every span and no loop or, if there is none, the best with its loop cut out."""
    mended = without_loops(texts[0]) if is_looped(sentence.text, texts[0]) else texts[0]
    return next((text for text in texts if _is_sound(sentence, text)), mended)
