from types import SimpleNamespace

import pytest
import torch

from sightword.engines import native
from sightword.pipeline import advising, checks
from sightword.pipeline.checks.language import wrong_language
from sightword.search.beam import Hypothesis
from sightword.terms.lexicon import find_lexicon
from tests.tiny import picture, tiny_translator


@pytest.fixture
def script(monkeypatch):
    """Replace the search by `script.answers`; a sentence that is not there is copied. Calls are recorded."""
    script = SimpleNamespace(answers={}, calls=[])

    def search(model, sources, *, features, constraints, beam, alternatives, prune):
        found = []
        for source, feature, constraint in zip(sources, features, constraints, strict=True):
            text = model.vocabulary.decode(source)
            script.calls.append(SimpleNamespace(text=text, model=model, feature=feature, constraint=constraint))
            answers = script.answers.get(text, text).split("|")[: 1 + alternatives]
            found.append([Hypothesis(model.vocabulary.encode_target(a)[:-1], -0.1, -0.1) for a in answers])
        return found

    monkeypatch.setattr(native, "beam_search", search)
    monkeypatch.setattr(native, "as_caption", lambda sentence, _: sentence.text)
    # A copy stands in for a translation here.
    monkeypatch.setattr(checks, "CHECKS", tuple(check for check in checks.CHECKS if check is not wrong_language))
    return script


@pytest.fixture
def choosing(monkeypatch):
    """A red picture shows the animal, and any other the club."""
    lexicon = find_lexicon("en", "de")
    vector_of = {sense.description: vector for sense, vector in zip(lexicon.senses, lexicon.vectors, strict=True)}

    def encode(name, pictures, grid, device):
        shown = ("bat, flying mammal with wings" if each == picture("red") else "baseball bat" for each in pictures)
        return torch.stack([torch.tensor(vector_of[each]) for each in shown])[:, None]

    monkeypatch.setattr(advising, "encode_pictures", encode)
    return lambda **settings: tiny_translator(word_choice=True, **settings)
