"""How ambiguous a sentence is: a mean of its nouns' SemD (Hatami et al. 2024, section 3.2)."""

import math
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Literal

from sightword.errors import UserError
from sightword.languages.tagging import can_tag, tag
from sightword.terms.semd import read_semd_table, word_form
from sightword.text.limits import check_text

Tagger = Callable[[str], list[tuple[str, str]]]  # a sentence -> its words with their universal tags

CONTENT_TAGS = {"NOUN", "PROPN", "VERB", "ADJ", "ADV"}


class SentenceScorer:
    """`tagger` is `hanta`, `spacy`, or the name or folder of a spaCy pipeline."""

    def __init__(
        self, table: Path | None = None, language: str = "en", tagger: str = "hanta", encoding: str = "utf-8"
    ) -> None:
        if table is None and language != "en":
            raise UserError(
                f"The shipped SemD table is English. For '{language}', make one with `sightword semd build`."
            )
        self.tag = load_tagger(tagger, language)
        self.semd = read_semd_table(table, encoding)

    def score(self, text: str, mean: Literal["geometric", "arithmetic"] = "geometric") -> float:
        """A noun that the table lacks is left out altogether. With no noun left the score is 0."""
        nouns, other_content_words = self._split(text)
        values = [self.semd[noun] for noun in nouns if noun in self.semd]
        if not any(values):
            return 0.0
        if mean == "arithmetic":
            return math.fsum(values) / (len(values) + other_content_words)
        return math.exp(math.fsum(map(math.log, values)) / len(values)) if all(values) else 0.0

    def nouns(self, text: str) -> list[str]:
        return self._split(text)[0]

    def _split(self, text: str) -> tuple[list[str], int]:
        check_text(text)
        content = [(word, kind) for word, kind in self.tag(text) if kind in CONTENT_TAGS]
        nouns = [word_form(word) for word, kind in content if kind == "NOUN"]
        return nouns, len(content) - len(nouns)


@cache
def load_tagger(name: str, language: str) -> Tagger:
    if name != "hanta":
        standard = "en_core_web_sm" if language == "en" else f"{language}_core_news_sm"
        return _spacy_tagger(standard if name == "spacy" else name)
    if not can_tag(language):
        raise UserError(f"The default tagger cannot find nouns in '{language}'. Choose --tagger spacy.")
    return lambda text: [(word.text, word.tag) for word in tag(text, language)]


def _spacy_tagger(pipeline: str) -> Tagger:
    try:
        import spacy

        analyse = spacy.load(pipeline, exclude=["parser", "ner", "lemmatizer"])
    except (ImportError, OSError):
        raise UserError(
            f"This tagger needs spaCy and its pipeline {pipeline}. Install them with: "
            f"pip install spacy && python -m spacy download {pipeline}"
        ) from None
    return lambda text: [(token.text, token.pos_) for token in analyse(text)]
