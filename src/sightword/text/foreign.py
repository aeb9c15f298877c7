"""Sentences that are in the target language already, or in a third one. A model would only damage them."""

import babel
import regex

from sightword.languages.identifying import UNDETERMINED, could_be_in, other_language
from sightword.text.sentences import split_sentences
from sightword.text.spans import Role, Span, Spans


def mask_foreign(text: str, spans: Spans, source: str, target: str) -> tuple[str, list[str]]:
    """The text with a span for each such sentence, and a caution for each third language."""
    pieces = split_sentences(text, source)
    languages = [other_language(piece.text, source, target) for piece in pieces]
    if not any(languages):
        return text, []
    parts = []
    for (sentence, gap), language in zip(pieces, languages, strict=True):
        # `Danke!` is too short to judge, but not beside a German sentence.
        stays = language or (regex.search(r"\p{L}", sentence) and not could_be_in(sentence, source))
        parts += [spans.add(Span(sentence, is_markup=False), Role.BREAK) if stays else sentence, gap]
    names = {**babel.Locale("en").languages, UNDETERMINED: "another language"}
    thirds = [names.get(language, language) for language in languages if language not in (None, target)]
    return "".join(parts), [f"Some text seems to be in {name}, and was left as it is." for name in thirds[:1]]
