"""The real search over a stand-in for the network, whose chance of each whole sentence is given."""

import torch

from sightword.search import beam
from tests.tiny import tiny_model

UNSCRIPTED = 1e-9


def scripted_search(monkeypatch, chances, source="A small dog runs.", constraints=None, **settings):
    model = tiny_model()
    vocabulary = model.vocabulary
    sentences = [((vocabulary.start, *vocabulary.encode_target(text)), chance) for text, chance in chances.items()]

    class ScriptedDecoding:
        def __init__(self, *_):
            self.rows = [()]

        def add(self, *_):
            return range(1)

        def step(self, tokens, parents):
            self.rows = [(*self.rows[row], token) for token, row in zip(tokens.tolist(), parents, strict=True)]
            mass = torch.full((len(self.rows), vocabulary.size), UNSCRIPTED)
            for row, written in enumerate(self.rows):
                for sentence, chance in sentences:
                    if sentence[: len(written)] == written:
                        mass[row, sentence[len(written)]] += chance
            return mass.log()

    monkeypatch.setattr(beam, "Decoding", ScriptedDecoding)
    (found,) = beam.beam_search(model, [vocabulary.encode_source(source)], constraints=[constraints], **settings)
    return [vocabulary.decode(hypothesis.tokens) for hypothesis in found]
