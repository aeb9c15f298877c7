"""Sightword, fairseq and Eole training one architecture on the same subwords, in batches of the same size."""

import math
from collections.abc import Sequence

from benchmarks.harness import PYTHON, Bench, Finished
from benchmarks.toolkits import eole_python, fairseq_python
from sightword.data.corpora import read_split
from sightword.model.subwords import Subwords
from sightword.training.recipe import load_recipe

SIZE = (
    "model.width=128",
    "model.feed_forward=256",
    "model.heads=4",
    "model.encoder_layers=4",
    "model.decoder_layers=4",
)
PEERS = {"fairseq": fairseq_python, "eole": eole_python}
PEER_PRECISIONS = ("fp32", "bf16")


class Trainers:
    """Writes the data out as subword ids. The peers take their size, batch and dropout from Sightword's recipe."""

    def __init__(self, bench: Bench, overrides: Sequence[str] = ()) -> None:
        self.bench = bench
        self.recipe = load_recipe("transformer", [*SIZE, *overrides])
        train = read_split(bench.data, "train", "en", "de")
        self.validation = read_split(bench.data, "val", "en", "de")[: bench.lines]
        # Sightword's run learns these same subwords again, on its own clock.
        sentences = [sentence for example in train for sentence in (example.text, example.reference)]
        self.vocabulary = Subwords.learn(sentences, self.recipe.model.subwords)
        self.vocabulary.save(bench.scratch)
        train = [example for example in train if example.text and example.reference]
        self._write("train.en", [example.text for example in train])
        self.epoch_tokens = self._write("train.de", [example.reference for example in train])
        self._write("valid.en", [example.text for example in self.validation])
        self._write("valid.de", [example.reference for example in self.validation])

    def sightword(self, seconds: float = math.inf, target_bleu: float = math.inf, **job: int) -> Finished:
        common = self._job(self.recipe.training.precision, seconds)
        return self.bench.worker(
            PYTHON, "sightword_train", **common, **job, data=self.bench.data, target_bleu=target_bleu
        )

    def peer(self, name: str, precision: str, seconds: float, **job: int) -> Finished:
        return self.bench.worker(PEERS[name](), f"{name}_train", **self._job(precision, seconds), **job)

    def _job(self, precision: str, seconds: float) -> dict[str, object]:
        return {
            "folder": self.bench.scratch,
            "precision": precision,
            "settings": self.recipe.settings(),
            "vocabulary_size": self.vocabulary.size,
            "seconds": seconds,
        }

    def _write(self, name: str, sentences: list[str]) -> int:
        """Returns the number of tokens, with the end tokens that each trainer adds."""
        lines = [self.vocabulary.encode_target(sentence) for sentence in sentences]
        (self.bench.scratch / name).write_text("".join(" ".join(map(str, line[:-1])) + "\n" for line in lines))
        return sum(map(len, lines))


def tokens_per_second(run: Finished) -> float:
    """Target tokens without padding, over the last three quarters of the steps: the first ones build kernels."""
    steps = run.result["steps"]
    (started, tokens_before), (ended, tokens) = steps[len(steps) // 4], steps[-1]
    return (tokens - tokens_before) / (ended - started)
