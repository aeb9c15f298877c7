"""Choosing the translation of a noun with several senses from its sentence and its picture."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image

from sightword.data.pictures import Picture
from sightword.errors import UserError
from sightword.model.saving import Model
from sightword.search.constraints import Constraints
from sightword.terms.evidence import Weighing, is_open, weigh
from sightword.terms.lexicon import Lexicon, find_lexicon, read_lexicon
from sightword.terms.mentions import Mention, Option, find_mentions
from sightword.terms.understudies import Understudy, find_understudy
from sightword.vision.recent import encode_pictures

# A model may find a rare word less likely than a common one by ten nats and more, whatever the sense.
SENSE_SCORE_WEIGHT = 5.0


@dataclass(frozen=True)
class Candidate:
    """The scores of a word's candidates add up to 1."""

    sense: str
    translation: str
    score: float


@dataclass(frozen=True)
class Choice:
    """`chosen` is None where the evidence shows no sense and the model's own word stands."""

    word: str
    chosen: str | None
    candidates: tuple[Candidate, ...]
    changed: bool


@dataclass(frozen=True)
class Decision:
    """Without `constraints` the draft stands. With them, translate `text` and pass the result to `finished`."""

    choices: tuple[Choice, ...]
    text: str
    constraints: Constraints | None = None
    understudies: tuple[Understudy, ...] = ()

    def finished(self, translation: str) -> str:
        for understudy in self.understudies:
            translation = understudy.replaced(translation)
        return translation


class WordChooser:
    def __init__(self, model: Model, device: str = "cpu") -> None:
        self._target, self._device = model.target, device
        self._path = find_lexicon(model.source, model.target)
        self.has_lexicon = self._path is not None
        remedy = (
            f"Build one with `sightword lexicon NLTK_DATA --to {model.target}`."
            if model.source == "en"
            else "Word choice reads only English."
        )
        self.no_lexicon_message = (
            f"Pictures are not used: there is no sense lexicon from {model.source} to {model.target}. {remedy}"
        )

    def prepare(self) -> None:
        """Load now what the first ambiguous sentence would."""
        self._mentions("A bat.", ())
        self._likenesses([Image.new("RGB", (1, 1))])

    def is_ambiguous(self, text: str, draft: str | None = None, fixed: Collection[str] = ()) -> bool:
        """Whether a picture could matter. With the draft, fewer sentences qualify. `fixed` terms are left alone."""
        mentions = self._mentions(text, fixed) if self.has_lexicon else []
        return any(draft is None or is_open(mention, draft) for mention in mentions)

    def choose(
        self, texts: Sequence[str], pictures: Sequence[Picture], drafts: Sequence[str], fixed: Collection[str] = ()
    ) -> list[Decision]:
        """`drafts` are the translations without word choice."""
        return [
            _decide(text, draft, mentions, [weigh(mention, likeness, draft) for mention in mentions])
            for text, draft, (mentions, likeness) in zip(texts, drafts, self._read(texts, pictures, fixed), strict=True)
        ]

    def sense_scores(
        self, texts: Sequence[str], pictures: Sequence[Picture], translations: Sequence[str]
    ) -> list[float]:
        """To add to log-probabilities. Senses are weighed before a translation is seen, and then looked up in it."""
        return [
            sum((_sense_score(each, weigh(each, likeness, None), translation) for each in mentions), 0.0)
            for translation, (mentions, likeness) in zip(translations, self._read(texts, pictures, ()), strict=True)
        ]

    @property
    def _lexicon(self) -> Lexicon:
        if self._path is None:
            raise UserError(self.no_lexicon_message)
        return read_lexicon(self._path)

    def _mentions(self, text: str, fixed: Collection[str]) -> list[Mention]:
        return find_mentions(text, self._lexicon, self._target, fixed)

    def _read(
        self, texts: Sequence[str], pictures: Sequence[Picture], fixed: Collection[str]
    ) -> list[tuple[list[Mention], np.ndarray | None]]:
        """Each sentence's mentions and, only where it has any, its picture's likeness to each sense."""
        mentions = [self._mentions(text, fixed) for text in texts]
        needed = [picture for picture, found in zip(pictures, mentions, strict=True) if found]
        likenesses = iter(self._likenesses(needed) if needed else ())
        return [(found, next(likenesses) if found else None) for found in mentions]

    def _likenesses(self, pictures: Sequence[Picture]) -> list[np.ndarray]:
        vectors = encode_pictures("siglip2", pictures, grid=1, device=self._device)[:, 0].numpy()
        return [self._lexicon.likeness(vector) for vector in vectors]


def _decide(text: str, draft: str, mentions: Sequence[Mention], weighings: Sequence[Weighing]) -> Decision:
    """Each noun that changes gives way, in the source, to an understudy or else to the chosen word itself."""
    choices = tuple(_choice(*each, draft) for each in zip(mentions, weighings, strict=True))
    if not any(choice.changed for choice in choices):
        return Decision(choices, text)
    required, barred, understudies = [], [], []
    avoided = " ".join([draft, *(choice.chosen or "" for choice in choices)])
    for mention, weighing in reversed(list(zip(mentions, weighings, strict=True))):
        if weighing.winner is None:
            continue
        option = mention.options[weighing.winner]
        if kept := option.noun_in(draft):
            forms = kept.forms(option.plural)
            required += [forms] if any(re.search(rf"\b{re.escape(form)}\b", draft) for form in forms) else []
        elif understudy := find_understudy(option.nouns[0], option.plural, text, avoided):
            understudies.append(understudy)
            required.append(tuple(understudy.forms))
            text = mention.replaced(text, understudy.english)
        else:
            required.append(option.nouns[0].forms(option.plural))
            text = mention.replaced(text, option.word)
            barred += [] if option.sense.noun in text.lower() else _rival_forms(option, mention, mentions)
    return Decision(choices, text, Constraints(tuple(required), tuple(barred)), tuple(understudies))


def _choice(mention: Mention, weighing: Weighing, draft: str) -> Choice:
    words = [(option.noun_in(draft) or option.nouns[0]).written(option.plural) for option in mention.options]
    candidates = [
        Candidate(option.sense.description, word, round(float(probability), 4))
        for option, word, probability in zip(mention.options, words, weighing.probabilities, strict=True)
    ]
    winner = weighing.winner
    return Choice(
        word=mention.text,
        chosen=None if winner is None else words[winner],
        candidates=tuple(sorted(candidates, key=lambda candidate: -candidate.score)),
        changed=winner is not None and not weighing.written[winner],
    )


def _rival_forms(chosen: Option, mention: Mention, mentions: Sequence[Mention]) -> list[str]:
    """The other senses' words, except those that the chosen sense or another noun of the sentence may need."""
    needed = [chosen, *(option for other in mentions if other is not mention for option in other.options)]
    allowed = " ".join(noun.text for option in needed for noun in option.nouns)
    rivals = (option.nouns[0] for option in mention.options if option.nouns[0].text not in allowed)
    return [form for noun in rivals for plural in (False, True) for form in noun.forms(plural)]


def _sense_score(mention: Mention, weighing: Weighing, translation: str) -> float:
    """Above 0 for the likeliest sense and below it for the others; 0 for a word that the lexicon lacks."""
    present = np.array([option.noun_in(translation) is not None for option in mention.options])
    if present.all() or not present.any():
        return 0.0
    return SENSE_SCORE_WEIGHT * float(weighing.totals[present].max() - weighing.totals[~present].max())
