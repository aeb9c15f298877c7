"""METEOR as NLTK computes it for each sentence. Nothing is ever downloaded."""

from collections.abc import Sequence
from types import SimpleNamespace
from typing import Any

import nltk
from nltk.stem import PorterStemmer, SnowballStemmer
from nltk.translate.meteor_score import meteor_score

from sightword.errors import UserError

SNOWBALL_LANGUAGES = {
    "ar": "arabic",
    "da": "danish",
    "de": "german",
    "en": "english",
    "es": "spanish",
    "fi": "finnish",
    "fr": "french",
    "hu": "hungarian",
    "it": "italian",
    "nl": "dutch",
    "no": "norwegian",
    "pt": "portuguese",
    "ro": "romanian",
    "ru": "russian",
    "sv": "swedish",
}


class Meteor:
    """Exact and stem matches. With `wordnet` it is NLTK's default: English stems and synonyms."""

    def __init__(self, language: str, wordnet: bool = False) -> None:
        self.stemmer: Any = SimpleNamespace(stem=lambda word: word)
        self.synonyms: Any = SimpleNamespace(synsets=lambda word: [])
        stems = "none"
        if wordnet:
            self.stemmer, self.synonyms, stems = PorterStemmer(), _installed_wordnet(), "porter"
        elif language in SNOWBALL_LANGUAGES:
            self.stemmer, stems = SnowballStemmer(SNOWBALL_LANGUAGES[language]), f"snowball-{language}"
        self.signature = f"stem:{stems}|syn:{'wordnet' if wordnet else 'no'}|mean:lines|nltk:{nltk.__version__}"

    def score(self, hypothesis: str, references: Sequence[str]) -> float:
        """The best score, from 0 to 1, against any of the references. All are already tokenised."""
        words = [reference.split() for reference in references]
        return meteor_score(words, hypothesis.split(), stemmer=self.stemmer, wordnet=self.synonyms)


def _installed_wordnet() -> Any:
    from nltk.corpus import wordnet

    try:
        wordnet.ensure_loaded()
    except LookupError:
        raise UserError(
            "--wordnet needs NLTK's WordNet data. Install it with: python -m nltk.downloader wordnet"
        ) from None
    return wordnet
