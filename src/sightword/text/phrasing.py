"""Small changes to an English input that make a model translate it better, and are undone afterwards."""

from itertools import takewhile

import regex

from sightword.languages.tagging import Word, tag, usual_tag
from sightword.model.subwords import Vocabulary
from sightword.text.casing import capitalise, is_ordinary, is_title, lower_title
from sightword.text.protection import is_small

# German adjectives have the same endings after "ein" as with no article, so it can simply be taken off.
ARTICLES = {
    "de": regex.compile(r"(?i)^(?:d(?:er|ie|as|en|em|es)|eine?)\s+"),
    "fr": regex.compile(r"(?i)^(?:à )?(?:(?:l(?:e|a|es)|une?)\s+|l['’])"),
}
SHORTEST_SENTENCE = 4  # words


def with_article(text: str, target: str) -> str | None:
    """`the scarf` for `Scarf` and `A red scarf.` for `Red scarf`, or None if the text is no bare noun phrase.

    Without an article, models copy such a phrase, or get its noun or its number wrong.
    """
    first = regex.match(r"\p{L}+", text)
    if target not in ARTICLES or not first:
        return None
    if not (first[0].islower() or (first[0].istitle() and is_ordinary(first[0]))):
        return None
    lowered = text[0].lower() + text[1:].removesuffix(".")
    if lowered.isalpha():
        return f"the {lowered}" if usual_tag(lowered, "en") == "NOUN" else None
    phrase = f"{'An' if lowered[0] in 'aeio' else 'A'} {lowered}"
    return phrase + "." if phrase[-1].isalnum() and _is_singular_noun_phrase(tag(phrase)[1:]) else None


def _is_singular_noun_phrase(words: list[Word]) -> bool:
    head = _head(words)
    if not head or head[-1].plural or words[-1].tag == "ADP" or any(word.tag in ("VERB", "AUX") for word in words):
        return False
    # The tagger sees a noun in anything after an article, so each word must also be one by itself.
    tags = [usual_tag(word.text, "en") for word in head]
    is_plain = all(word.tag in ("ADJ", "NOUN") and word.text.islower() for word in head)
    return is_plain and tags[-1] == "NOUN" and tags[0] in ("ADJ", "NOUN", None)


def without_articles(translations: list[str], phrase: str, target: str) -> list[str]:
    """The translations of `with_article`'s phrase. In German, those that keep its singular come first."""
    if target == "de" and not phrase.startswith("the "):
        translations = sorted(translations, key=_has_plural_head)
    return [ARTICLES[target].sub("", translation) for translation in translations]


def _head(words: list[Word]) -> list[Word]:
    """A noun phrase up to its main noun."""
    return list(takewhile(lambda word: word.tag != "ADP" and word.text not in ",.", words))


def _has_plural_head(german: str) -> bool:
    return any(word.tag == "NOUN" and word.lemma.lower() != word.text.lower() for word in _head(tag(german, "de"))[-1:])


def as_sentence(text: str, vocabulary: Vocabulary) -> str:
    """A caption with its capital and its full stop, without which models drop its verb."""
    if not is_small(vocabulary) and not _reads_as_sentence(text):
        return text
    opened = _if_familiar(capitalise(text), text, vocabulary) if text.split()[0].islower() else text
    lacks_stop = text[-1].isalnum() and vocabulary.can_spell(".") and _reads_as_sentence(text)
    return opened + "." * lacks_stop


def in_familiar_case(masked: str, vocabulary: Vocabulary) -> str:
    """A large model mostly reads Title Case well, and then keeps the names in it. A small one does not."""
    return _if_familiar(lower_title(masked, keep_names=False), masked, vocabulary) if is_small(vocabulary) else masked


def _reads_as_sentence(text: str) -> bool:
    """As against the name of a product, which is better left as it is."""
    if len(text.split()) < SHORTEST_SENTENCE or (text[0].isupper() and text[-1] in ".!?") or is_title(text):
        return False
    first, *rest = tag(text)
    has_verb = any(word.tag == "AUX" or word.fine_tag in ("VVG", "VVZ", "VVD") for word in rest)
    return has_verb or first.tag in ("DET", "NUM", "PRON")


def _if_familiar(changed: str, text: str, vocabulary: Vocabulary) -> str:
    """A model trained on lower case, or on titles, would need more subwords for the changed text."""
    if changed == text:
        return text
    return min(changed, text, key=lambda each: len(vocabulary.encode_target(each)))
