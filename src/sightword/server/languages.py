"""The language pairs that a server offers, and telling which language a request is in."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import babel
from py3langid.langid import MODEL_FILE, LanguageIdentifier

from sightword.errors import UserError
from sightword.languages.codes import parse_language

if TYPE_CHECKING:
    from sightword.pipeline.translator import Translator

# A word or two says little about its language, so the server's own count as likelier than the rest.
# Chosen on model-written product titles, their last two words, and Multi30k's validation lines.
SOURCE_PRIOR, TARGET_PRIOR = 100, 20
TEXTS_TO_DETECT, CHARACTERS_OF_EACH = 100, 500
TAG = re.compile(r"<[^<>]*>")


class Detected(NamedTuple):
    """`confidence` is from 0 to 100. `review` says why the language may be wrong, or the text left as it was."""

    language: str
    confidence: float
    review: tuple[str, ...] = ()

    def as_json(self) -> dict[str, Any]:
        return {"confidence": self.confidence, "language": self.language}


class Languages:
    def __init__(self, translators: Sequence["Translator"]) -> None:
        self.translators = {(translator.source, translator.target): translator for translator in translators}
        sources, targets = zip(*self.translators, strict=True)
        self.codes = list(dict.fromkeys([*sources, *targets]))
        self.priors = {_language(code): TARGET_PRIOR for code in targets}
        self.priors |= {_language(code): SOURCE_PRIOR for code in sources}
        self.identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)

    def listing(self) -> list[dict[str, Any]]:
        return [
            named(code) | {"targets": [target for source, target in self.translators if source == code]}
            for code in self.codes
        ]

    def text_only_pairs(self) -> list[dict[str, str]]:
        blind = (pair for pair, translator in self.translators.items() if not translator.uses_pictures)
        return [{"source": source, "target": target} for source, target in blind]

    def translator(self, source: str, target: str) -> "Translator | None":
        """The one for that variety of the target, or else for another. None when the two are one language."""
        if _language(source) == _language(target) and _language(source) in self.priors:
            return None
        wanted = (_language(source), _language(target))
        if fitting := [pair for pair in self.translators if tuple(map(_language, pair)) == wanted]:
            return self.translators[min(fitting, key=lambda pair: (pair[1] != target, len(pair[1]), pair[0] != source))]
        offered = ", ".join(f"{source} to {target}" for source, target in self.translators)
        raise UserError(f"{source} to {target} is not supported. This server translates {offered}.")

    def detect(self, texts: Sequence[str]) -> Detected:
        """The likeliest of all languages for the texts together."""
        shares = self._shares(texts)
        language = max(shares, key=shares.__getitem__)
        return Detected(language, shares[language])

    def source_for(self, texts: Sequence[str], target: str) -> Detected:
        """The likeliest among the languages that are translated into `target`, and `target` itself."""
        shares, goal = self._shares(texts), _language(target)
        offered = [_language(source) for source, own in self.translators if _language(own) == goal]
        language = max([*offered, goal] if offered else self.priors, key=lambda code: shares.get(code, 0))
        likeliest, review = max(shares, key=shares.__getitem__), []
        if likeliest != language:
            review.append(f"The text looks like {named(likeliest)['name']}, but was read as {named(language)['name']}.")
        elif language == goal:
            review.append(f"The text was taken to be {named(goal)['name']} already, and left as it is.")
        return Detected(language, shares.get(language, 0.0), tuple(review))

    def _shares(self, texts: Sequence[str]) -> dict[str, float]:
        spread = texts[:: len(texts) // TEXTS_TO_DETECT + 1]
        sample = " ".join(TAG.sub(" ", text).strip()[:CHARACTERS_OF_EACH] for text in spread)
        if not any(character.isalpha() for character in sample):
            return {_language(self.codes[0]): 0.0}
        weights = {code: probability * self.priors.get(code, 1) for code, probability in self.identifier.rank(sample)}
        total = sum(weights.values())
        return {code: round(100 * weight / total, 1) for code, weight in weights.items()}


def named(code: str) -> dict[str, Any]:
    english, locale = babel.Locale("en"), parse_language(code)
    details = ", ".join(filter(None, (english.scripts.get(locale.script), english.territories.get(locale.region))))
    name = english.languages.get(locale.language, locale.language)
    return {"code": code, "name": f"{name} ({details})" if details else name}


def _language(code: str) -> str:
    return parse_language(code).language
