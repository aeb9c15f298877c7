"""Texts go through a pretend model: a function from what the model reads to what it writes."""

import regex

from sightword.terms.glossary import Glossary
from sightword.text.layout import Layout
from tests.tiny import tiny_vocabulary

PLACEHOLDER = regex.compile("⟦.⟧")


class Literate:
    """Like a pretrained model, it knows names and all but a few signs."""

    placeholders = tuple(f"⟦{letter}⟧" for letter in "ABCDEFGH")
    knows_names = True

    def can_spell(self, text):
        return not set(text) & set("<\\{}…²→，。！？")

    def is_rare(self, word):
        return False


LITERATE = Literate()


def lay_out(text, is_html=False, glossary=None, source="en", target="de", alphabet=LITERATE):
    terms = Glossary(glossary or {}, source, target[:2])
    return Layout(text, [alphabet or tiny_vocabulary()], source, target, terms, is_html)


def inputs(text, **settings):
    """What the model reads, with `_` for each placeholder."""
    return [PLACEHOLDER.sub("_", sentence.text) for sentence in lay_out(text, **settings).sentences]


def through(model, text, **settings):
    """A dictionary serves as a model too."""
    layout, write = lay_out(text, **settings), model if callable(model) else model.__getitem__
    return layout.assemble([sentence.restore(write(sentence.text)) for sentence in layout.sentences])


def copy(text):
    return text


def forget(_text):
    return "etwas anderes"
