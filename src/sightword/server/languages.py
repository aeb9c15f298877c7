"""The language pairs that a server offers, and telling which language a text is in."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from babel import Locale
from py3langid.langid import MODEL_FILE, LanguageIdentifier

from sightword.errors import UserError

if TYPE_CHECKING:
    from sightword.pipeline.translator import Translator

# A word or two says little about its language, so the server's own count as likelier than the rest.
# Chosen on the last words of Multi30k's validation lines.
SOURCE_PRIOR, TARGET_PRIOR = 20, 5
CHARACTERS_TO_DETECT = 500


class Languages:
    def __init__(self, translators: Sequence["Translator"]) -> None:
        self.translators = {(translator.source, translator.target): translator for translator in translators}
        self.priors = {source: SOURCE_PRIOR for source, _ in self.translators}
        for _, target in self.translators:
            self.priors.setdefault(target, TARGET_PRIOR)
        self.identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)

    def listing(self) -> list[dict[str, Any]]:
        names = Locale("en").languages
        return [
            {
                "code": code,
                "name": names.get(code, code),
                "targets": [target for source, target in self.translators if source == code],
            }
            for code in self.priors
        ]

    def translator(self, source: str, target: str) -> "Translator | None":
        """None when the two are one language. `de-AT` falls back on `de`."""
        source, target = self._known(source), self._known(target)
        if source == target and source in self.priors:
            return None
        if (source, target) not in self.translators:
            offered = ", ".join(f"{source} to {target}" for source, target in self.translators)
            raise UserError(f"{source} to {target} is not supported. This server translates {offered}.")
        return self.translators[source, target]

    def detect(self, text: str) -> dict[str, Any]:
        """The likeliest language, with a confidence from 0 to 100."""
        if not any(character.isalpha() for character in text):
            return {"confidence": 0.0, "language": next(iter(self.priors))}
        ranked = self.identifier.rank(text.strip()[:CHARACTERS_TO_DETECT])
        weights = {code: probability * self.priors.get(code, 1) for code, probability in ranked}
        language = max(weights, key=weights.__getitem__)
        return {"confidence": round(100 * weights[language] / sum(weights.values()), 1), "language": language}

    def _known(self, code: str) -> str:
        code = code.lower().replace("_", "-")
        return code if code in self.priors else code.partition("-")[0]
