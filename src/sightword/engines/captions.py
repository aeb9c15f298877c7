"""A model that was trained on captions alone reads English best in the form of one."""

from dataclasses import replace

from sightword.languages.tagging import tag
from sightword.model.subwords import Vocabulary
from sightword.text.casing import capitalise, is_title, lower_title
from sightword.text.masked import Sentence

SHORTEST_SENTENCE = 4  # words


def as_caption(sentence: Sentence, vocabulary: Vocabulary) -> str:
    """Out of Title Case, and with the capital and the full stop without which such a model drops the verb."""
    masked = _if_familiar(lower_title(sentence.masked), sentence.masked, vocabulary)
    text = replace(sentence, masked=masked).text
    opened = _if_familiar(capitalise(text), text, vocabulary) if text.split()[0].islower() else text
    lacks_stop = text[-1].isalnum() and vocabulary.can_spell(".") and _reads_as_sentence(text)
    return opened + "." * lacks_stop


def _reads_as_sentence(text: str) -> bool:
    """As against the name of a product, which is better left as it is."""
    if len(text.split()) < SHORTEST_SENTENCE or is_title(text):
        return False
    first, *rest = tag(text)
    has_verb = any(word.tag == "AUX" or word.fine_tag in ("VVG", "VVZ", "VVD") for word in rest)
    return has_verb or first.tag in ("DET", "NUM", "PRON")


def _if_familiar(changed: str, text: str, vocabulary: Vocabulary) -> str:
    """A model trained on lower case, or on titles, would need more subwords for the changed text."""
    if changed == text:
        return text
    return min(changed, text, key=lambda each: len(vocabulary.encode_target(each)))
