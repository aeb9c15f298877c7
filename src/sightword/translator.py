"""The pipeline: protect and split -> route -> encode and fuse -> search with chosen words -> restore."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from PIL import Image
from torch import Tensor

from sightword.ambiguity.inflection import Noun
from sightword.ambiguity.routing import make_router
from sightword.ambiguity.word_choice import Choice, WordChooser
from sightword.data.pictures import Picture
from sightword.errors import UserError
from sightword.model.fusion import FEATURE_FILE
from sightword.model.loading import load_model
from sightword.model.saving import Model
from sightword.precision.devices import choose_device
from sightword.progress import log
from sightword.search.faithful import Draft, Request, search_faithfully
from sightword.search.scoring import score_translations
from sightword.text.faults import shorter_parts
from sightword.text.glossary import Glossary, read_glossary
from sightword.text.layout import Layout
from sightword.text.limits import check_text
from sightword.text.sentences import tidy
from sightword.text.stand_ins import Sentence
from sightword.vision.recent import SoundPicture, check_picture, encode_pictures


@dataclass(frozen=True)
class Translation:
    text: str
    used_image: bool = False
    choices: list[Choice] = field(default_factory=list)
    alternatives: list[str] = field(default_factory=list)

    def as_json(self) -> dict[str, Any]:
        choices = [asdict(choice) for choice in self.choices]
        return {"translation": self.text, "used_image": self.used_image, "choices": choices}


@dataclass(frozen=True)
class Score:
    log_probability: float
    sense_score: float

    @property
    def total(self) -> float:
        return self.log_probability + self.sense_score


class ItemError(UserError):
    """A fault in one item of a batch. `index` counts from 0."""

    def __init__(self, index: int, reason: str) -> None:
        super().__init__(f"Item {index} of the batch: {reason}")
        self.index, self.reason = index, reason


class _Unit(NamedTuple):
    """A sentence, with its picture only if the router consults it."""

    sentence: Sentence
    picture: SoundPicture | None


class _Outcome(NamedTuple):
    """A sentence's translations, best first, with the markers of its spans."""

    texts: list[str]
    used_image: bool
    choices: list[Choice]


class Translator:
    """Translates texts, each with its picture or without. docs/python.md describes the settings."""

    def __init__(
        self,
        target: str,
        source: str = "en",
        model: str | Path | Model | None = None,
        device: str = "auto",
        *,
        beam: int = 4,
        precision: str = "auto",
        glossary: str | Path | Mapping[str, str] | None = None,
        route: str = "auto",
        semd_table: Path | None = None,
        semd_threshold: float | None = None,
        text_model: str | Path | Model | None = None,
        word_choice: bool | None = None,
        features_of: Callable[[Sequence[Picture]], Tensor] | None = None,
    ) -> None:
        if beam < 1:
            raise UserError(f"The beam must be at least 1, not {beam}.")
        self.source, self.target, self.beam = source, target, beam
        self.device = str(choose_device(device))
        terms = read_glossary(Path(glossary)) if isinstance(glossary, str | Path) else glossary
        self._glossary = Glossary(terms or {}, source, lambda term, plural: Noun(term, target).forms(plural))
        self.model = self._load(model, precision)
        self.text_model = self._load(text_model, precision) if text_model else self.model
        self._fusion = self.model.network.config.fusion
        self._features_of = features_of or self._encode
        self._chooser = WordChooser(self.model, self.device)
        # A model that was trained to look is left to do so, or its scores would not be its own.
        wants_choice = self._fusion is None if word_choice is None else word_choice
        self._chooses = wants_choice and self._chooser.has_lexicon
        self._warning = self._chooser.no_lexicon_message if wants_choice and not self._chooses else None
        if not wants_choice and not self._fusion:
            self._warning = f"{self.model.name} reads only text and word choice is off: pictures are not used."
        self._route = route
        self._consults = make_router(
            route,
            is_ambiguous=self._is_ambiguous,
            fuses=self._fusion is not None,
            source=source,
            semd_table=semd_table,
            semd_threshold=semd_threshold,
        )

    def translate(
        self, text: str, image: Picture | None = None, *, html: bool = False, alternatives: int = 0
    ) -> Translation:
        return self._translate_texts([text], [self.check(text, image)], html, alternatives)[0]

    def translate_batch(
        self,
        texts: Sequence[str],
        images: Sequence[Picture | None] | None = None,
        *,
        html: bool = False,
        alternatives: int = 0,
    ) -> list[Translation]:
        """One result for each text, in order. Every item is checked before any is translated."""
        return self._translate_texts(texts, self._check_all(texts, images), html, alternatives)

    def score(
        self, texts: Sequence[str], translations: Sequence[str], images: Sequence[Picture | None] | None = None
    ) -> list[Score]:
        """How likely each given translation is, by the path that `translate` would take for its text."""
        pictures = self._check_all(texts, images)
        if len(translations) != len(texts):
            raise UserError(f"There are {len(texts):,} texts and {len(translations):,} translations.")
        self._check_all(translations, None)
        sources, targets = ([tidy(text) for text in side] for side in (texts, translations))
        routed = [self._routed(text, picture) for text, picture in zip(sources, pictures, strict=True)]
        scores: dict[int, Score] = {}
        for model, consulted in ((self.text_model, False), (self.model, True)):
            rows = [row for row, picture in enumerate(routed) if (picture is not None) == consulted]
            seen = [picture.picture for row in rows if (picture := routed[row])]
            given, candidates = [sources[row] for row in rows], [targets[row] for row in rows]
            log_probabilities = score_translations(
                model,
                [model.vocabulary.encode_source(text) for text in given],
                [model.vocabulary.encode_target(text) for text in candidates],
                list(self._features_of(seen)) if seen and self._fusion else None,
            )
            senses = (
                self._chooser.sense_scores(given, seen, candidates) if seen and self._chooses else [0.0] * len(rows)
            )
            scores.update(zip(rows, map(Score, log_probabilities, senses), strict=True))
        return [scores[row] for row in range(len(texts))]

    def check(self, text: str, image: Picture | None = None) -> SoundPicture | None:
        """Raise `UserError` if this item cannot be translated. It runs no model, and threads may share it."""
        check_text(text)
        if image is None:
            return None
        picture = check_picture(image)
        if self._route == "never":
            return picture
        if self._fusion and self._fusion.encoder == FEATURE_FILE and self._features_of == self._encode:
            raise UserError(
                f"{self.model.name} was trained on a file of features, so it cannot encode a picture. "
                "Translate without one, or give Translator features_of=."
            )
        if self._warning:
            log.warning(self._warning)
            self._warning = None
        return picture

    def prepare(self) -> None:
        """Load, and so download, all that a picture could need. Otherwise the first to need it does."""
        if self._route == "never":
            return
        if self._chooses:
            self._chooser.prepare()
        if self._fusion and self._fusion.encoder != FEATURE_FILE:
            self._encode([Image.new("RGB", (1, 1))])

    def _translate_texts(
        self, texts: Sequence[str], pictures: Sequence[SoundPicture | None], html: bool, alternatives: int
    ) -> list[Translation]:
        vocabularies = [self.model.vocabulary, self.text_model.vocabulary]
        layouts = {text: Layout(text, vocabularies, self.source, self._glossary, html) for text in set(texts)}
        units = {
            (text, picture): [
                _Unit(sentence, self._routed(sentence.text, picture)) for sentence in layouts[text].sentences
            ]
            for text, picture in dict.fromkeys(zip(texts, pictures, strict=True))
        }
        outcomes = self._translate_sentences([unit for of_text in units.values() for unit in of_text], alternatives)
        return [
            _assemble(layouts[text], [outcomes[unit] for unit in units[text, picture]])
            for text, picture in zip(texts, pictures, strict=True)
        ]

    def _translate_sentences(self, units: list[_Unit], alternatives: int) -> dict[_Unit, _Outcome]:
        """Each distinct sentence once. One that the model cuts short is translated again, in parts."""
        units = list(dict.fromkeys(units))
        plain, pictured = ([unit for unit in units if (unit.picture is None) == blind] for blind in (True, False))
        outcomes = self._without_pictures(plain, alternatives) | self._with_pictures(pictured, alternatives)
        cuts = {unit: parts for unit in units if (parts := shorter_parts(unit.sentence, outcomes[unit].texts[0]))}
        if cuts:
            parts = self._translate_sentences([_Unit(part, unit.picture) for unit in cuts for part, _ in cuts[unit]], 0)
            for unit, cut in cuts.items():
                done = [parts[_Unit(part, unit.picture)] for part, _ in cut]
                text = "".join(outcome.texts[0] + gap for outcome, (_, gap) in zip(done, cut, strict=True))
                choices = [choice for outcome in done for choice in outcome.choices]
                outcomes[unit] = _Outcome([text], any(outcome.used_image for outcome in done), choices)
        return outcomes

    def _without_pictures(self, units: list[_Unit], alternatives: int) -> dict[_Unit, _Outcome]:
        drafts = search_faithfully(self.text_model, [Request(unit.sentence) for unit in units], self.beam, alternatives)
        return {
            unit: _Outcome(draft.restored(self.target), False, []) for unit, draft in zip(units, drafts, strict=True)
        }

    def _with_pictures(self, units: list[_Unit], alternatives: int) -> dict[_Unit, _Outcome]:
        pictures = [unit.picture.picture for unit in units if unit.picture]
        features = self._features_of(pictures) if self._fusion and units else [None] * len(units)
        requests = [Request(unit.sentence, row) for unit, row in zip(units, features, strict=True)]
        drafts = search_faithfully(self.model, requests, self.beam, alternatives)
        choices = self._choose_words(requests, drafts, pictures, alternatives) if self._chooses else {}
        return {
            unit: _Outcome(draft.restored(self.target), bool(self._fusion or choices.get(row)), choices.get(row, []))
            for row, (unit, draft) in enumerate(zip(units, drafts, strict=True))
        }

    def _choose_words(
        self, requests: list[Request], drafts: list[Draft], pictures: list[Picture], alternatives: int
    ) -> dict[int, list[Choice]]:
        """Let each picture choose its sentence's senses, and replace the drafts that it disagrees with."""
        texts, written = [draft.sentence.text for draft in drafts], [draft.texts[0] for draft in drafts]
        rows = [
            row for row in range(len(drafts)) if self._route != "auto" or self._is_ambiguous(texts[row], written[row])
        ]
        asked = ([column[row] for row in rows] for column in (texts, pictures, written))
        decisions = dict(zip(rows, self._chooser.choose(*asked, self._glossary.targets), strict=True))
        again = {
            row: replace(
                requests[row], sentence=drafts[row].sentence.reworded(decision.text), constraints=decision.constraints
            )
            for row, decision in decisions.items()
            if decision.constraints
        }
        for row, draft in zip(
            again, search_faithfully(self.model, list(again.values()), self.beam, alternatives), strict=True
        ):
            drafts[row] = draft
        return {row: list(decision.choices) for row, decision in decisions.items()}

    def _routed(self, text: str, picture: SoundPicture | None) -> SoundPicture | None:
        return picture if picture and self._consults(text) else None

    def _is_ambiguous(self, text: str, draft: str | None = None) -> bool:
        return self._chooses and self._chooser.is_ambiguous(text, draft, self._glossary.targets)

    def _encode(self, pictures: Sequence[Picture]) -> Tensor:
        assert self._fusion
        return encode_pictures(self._fusion.encoder, pictures, self._fusion.grid, self.device)

    def _check_all(self, texts: Sequence[str], images: Sequence[Picture | None] | None) -> list[SoundPicture | None]:
        if isinstance(texts, str) or isinstance(images, str | bytes | Path | Image.Image):
            raise UserError("A batch is a list of texts and a list of pictures. For one text, call translate.")
        if images is not None and len(images) != len(texts):
            raise UserError(f"There are {len(texts):,} texts and {len(images):,} pictures. Use None for no picture.")
        pictures = []
        for index, (text, image) in enumerate(
            zip(texts, [None] * len(texts) if images is None else images, strict=True)
        ):
            try:
                pictures.append(self.check(text, image))
            except UserError as error:
                raise ItemError(index, str(error)) from error
        return pictures

    def _load(self, name: str | Path | Model | None, precision: str) -> Model:
        model = (
            name
            if isinstance(name, Model)
            else load_model(name and str(name), self.source, self.target, self.device, precision)
        )
        if (model.source, model.target) != (self.source, self.target):
            raise UserError(
                f"{model.name} translates {model.source} to {model.target}, not {self.source} to {self.target}."
            )
        return model


def _assemble(layout: Layout, outcomes: list[_Outcome]) -> Translation:
    """The nth alternative of a text has the nth of each sentence that has so many."""
    ranks = range(max((len(outcome.texts) for outcome in outcomes), default=1))
    versions = ([outcome.texts[rank if rank < len(outcome.texts) else 0] for outcome in outcomes] for rank in ranks)
    best, *others = dict.fromkeys(map(layout.assemble, versions))
    choices = [choice for n, outcome in enumerate(outcomes) if not layout.is_hint(n) for choice in outcome.choices]
    return Translation(best, any(outcome.used_image for outcome in outcomes), choices, others)
