"""SemD, the sense lexicon and the model's uncertainty as routers: what each gains, and the pictures it costs."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from sightword.data.corpora import Example
from sightword.data.pictures import Picture, locate_picture
from sightword.data.tables import read_table
from sightword.errors import UserError
from sightword.metrics import right_word
from sightword.metrics.scores import evaluate
from sightword.research.sweep import Ambiguity
from sightword.research.systems import System, translate_all
from sightword.terms.advice import Advisor
from sightword.terms.lexicon import find_lexicon
from sightword.text.masked import Sentence

SHARES = (0.25, 0.5, 0.75)


@dataclass(frozen=True)
class Trial:
    """A set of lines, translated once with pictures and once without. Arrays are [lines]."""

    signals: dict[str, np.ndarray]  # what each router sees; higher means more need of the picture
    encodes: np.ndarray  # whether the multimodal path encodes the line's picture
    quality: Callable[[np.ndarray], float]  # of the hybrid that routes the marked lines

    def outcome(self, signal: str, threshold: float) -> dict[str, float]:
        routed = self.signals[signal] > threshold
        return {"quality": self.quality(routed), "encoded": float((routed & self.encodes).mean())}


def caption_trial(system: System, examples: Sequence[Example], semd: Ambiguity, protocol: str) -> Trial:
    """Quality is BLEU."""
    texts, references = [example.text for example in examples], [example.reference for example in examples]
    outputs, signals, encodes = _decode(system, texts, system.pictures(examples), semd)
    blind, seeing = (
        evaluate(lines, [references], system.model.target, protocol, ["bleu"])["bleu"] for lines in outputs
    )
    return Trial(signals, encodes, lambda routed: blind.mixed(seeing, routed).value)


def sense_trial(system: System, table: Path, semd: Ambiguity, encoding: str) -> Trial:
    """Quality is the percentage of lines with a right word."""
    rows = list(read_table(table, right_word.COLUMNS, encoding))
    if not rows:
        raise UserError(f"{table} has no rows.")
    pictures = [locate_picture(row["image"], table.parent) for row in rows]
    outputs, signals, encodes = _decode(system, [row["text"] for row in rows], pictures, semd)
    blind, seeing = (list(map(right_word.is_right, lines, rows)) for lines in outputs)
    return Trial(signals, encodes, lambda routed: 100 * float(np.where(routed, seeing, blind).mean()))


def _decode(
    system: System, texts: Sequence[str], pictures: Sequence[Picture | None], semd: Ambiguity
) -> tuple[list[list[str]], dict[str, np.ndarray], np.ndarray]:
    seeing = translate_all(system.translator, texts, pictures)
    drafts = system.translate(texts)
    signals = own_signals(system, texts, drafts) | {"semd": np.array([semd(text) for text in texts])}
    return [drafts, [result.text for result in seeing]], signals, np.array([result.used_image for result in seeing])


def own_signals(system: System, texts: Sequence[str], drafts: Sequence[str]) -> dict[str, np.ndarray]:
    """Whether the lexicon would consult each line's picture, and how unsure the text-only draft is."""
    lengths = [len(system.translator.text_model.vocabulary.encode_target(draft)) for draft in drafts]
    log_probabilities = [score.log_probability for score in system.translator.score(texts, drafts)]
    advisor = Advisor(find_lexicon(system.model.source, system.model.target), system.model.target)
    return {
        "lexicon": np.array([advisor.needs_picture(t, advisor.mentions(Sentence(t, (), ()))) for t in texts], float),
        "uncertainty": -np.array(log_probabilities) / lengths,
    }


def compare_routers(captions: Trial, senses: Trial | None) -> list[dict[str, Any]]:
    """Thresholds are set on the captions, and then hold for the word-sense lines too."""
    return [
        {"router": name, "captions": captions.outcome(signal, threshold)}
        | ({"senses": senses.outcome(signal, threshold)} if senses else {})
        for name, signal, threshold in _routers(captions)
    ]


def _routers(captions: Trial) -> Iterator[tuple[str, str, float]]:
    yield "never", "lexicon", np.inf
    yield "always", "lexicon", -np.inf
    yield "lexicon", "lexicon", 0.5
    for signal in ("semd", "uncertainty"):
        for share in SHARES:
            threshold = float(np.quantile(captions.signals[signal], 1 - share))
            yield f"{signal} > {threshold:.3f} (top {share:.0%})", signal, threshold
