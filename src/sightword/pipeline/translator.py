"""The pipeline: protect and split -> route -> encode and fuse -> search with chosen words -> restore."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from PIL import Image
from torch import Tensor

from sightword.data.pictures import Picture
from sightword.errors import UserError
from sightword.languages.nouns import Noun
from sightword.model.fusion import FEATURE_FILE
from sightword.model.loading import load_model
from sightword.model.saving import Model
from sightword.results import ItemError, Score, SentenceResult, Translation, assemble, join_parts
from sightword.runtime.devices import choose_device
from sightword.runtime.memory import collection_paused
from sightword.runtime.progress import log
from sightword.search.faithful import Draft, Request, search_faithfully
from sightword.search.scoring import score_translations
from sightword.terms.glossary import Glossary, read_glossary
from sightword.terms.routing import make_router
from sightword.terms.word_choice import Decision, WordChooser
from sightword.text.faults import shorter_parts
from sightword.text.layout import Layout
from sightword.text.limits import check_text
from sightword.text.masked import Sentence
from sightword.text.sentences import tidy
from sightword.vision.recent import CheckedPicture, check_picture, encode_pictures


class _Unit(NamedTuple):
    """A sentence, with its picture only if the router consults it."""

    sentence: Sentence
    picture: CheckedPicture | None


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
        if len(translations) != len(texts):
            raise UserError(f"There are {len(texts):,} texts and {len(translations):,} translations.")
        pictures = self._check_all(texts, images)
        self._check_all(translations, None)
        pairs = [(tidy(text), tidy(translation)) for text, translation in zip(texts, translations, strict=True)]
        seen = {row: each.picture for row, each in enumerate(pictures) if each and self._consults(pairs[row][0])}
        blind = [row for row in range(len(pairs)) if row not in seen]
        scores = self._score(self.text_model, [pairs[row] for row in blind], [])
        scores += self._score(self.model, [pairs[row] for row in seen], list(seen.values()))
        by_row = dict(zip([*blind, *seen], scores, strict=True))
        return [by_row[row] for row in range(len(pairs))]

    def check(self, text: str, image: Picture | None = None) -> CheckedPicture | None:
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

    @collection_paused()
    def _translate_texts(
        self, texts: Sequence[str], pictures: Sequence[CheckedPicture | None], html: bool, alternatives: int
    ) -> list[Translation]:
        vocabularies = [self.model.vocabulary, self.text_model.vocabulary]
        layouts = {text: Layout(text, vocabularies, self.source, self._glossary, html) for text in set(texts)}
        units = {
            (text, picture): [
                _Unit(sentence, self._routed(sentence.text, picture)) for sentence in layouts[text].sentences
            ]
            for text, picture in dict.fromkeys(zip(texts, pictures, strict=True))
        }
        results = self._translate_sentences(list(chain(*units.values())), alternatives)
        return [
            assemble(layouts[text], [results[unit] for unit in units[text, picture]])
            for text, picture in zip(texts, pictures, strict=True)
        ]

    def _translate_sentences(self, units: list[_Unit], alternatives: int) -> dict[_Unit, SentenceResult]:
        """Each distinct sentence once. One that the model cuts short is translated again, in parts."""
        units = list(dict.fromkeys(units))
        results = self._search(self.text_model, [unit for unit in units if not unit.picture], alternatives)
        results |= self._search(self.model, [unit for unit in units if unit.picture], alternatives)
        cuts = {unit: cut for unit in units if (cut := shorter_parts(unit.sentence, results[unit].texts[0]))}
        if cuts:
            parts = {unit: [_Unit(part, unit.picture) for part, _ in cut] for unit, cut in cuts.items()}
            done = self._translate_sentences(list(chain(*parts.values())), alternatives=0)
            for unit, cut in cuts.items():
                results[unit] = join_parts([done[part] for part in parts[unit]], [gap for _, gap in cut])
        return results

    def _search(self, model: Model, units: list[_Unit], alternatives: int) -> dict[_Unit, SentenceResult]:
        """Either every unit has a picture or none has."""
        pictures = [unit.picture.picture for unit in units if unit.picture]
        fuses = bool(pictures and self._fusion)
        features = self._features_of(pictures) if fuses else [None] * len(units)
        requests = [Request(unit.sentence, row) for unit, row in zip(units, features, strict=True)]
        drafts = search_faithfully(model, requests, self.beam, alternatives)

        decisions = self._decide(drafts, pictures) if pictures and self._chooses else {}
        changed = {row: decision for row, decision in decisions.items() if decision.constraints}
        again = [
            Request(drafts[row].sentence.reworded(decision.text), features[row], decision.constraints)
            for row, decision in changed.items()
        ]
        for row, draft in zip(changed, search_faithfully(model, again, self.beam, alternatives), strict=True):
            drafts[row] = replace(draft, texts=[changed[row].finished(text) for text in draft.texts])

        choices = [list(decisions[row].choices) if row in decisions else [] for row in range(len(units))]
        return {
            unit: SentenceResult(draft.restored(self.target), fuses or bool(chosen), chosen)
            for unit, draft, chosen in zip(units, drafts, choices, strict=True)
        }

    def _decide(self, drafts: list[Draft], pictures: list[Picture]) -> dict[int, Decision]:
        """What each picture says of its sentence's nouns. `auto` spares one whose draft leaves no doubt."""
        rows = [
            row
            for row, draft in enumerate(drafts)
            if self._route != "auto" or self._is_ambiguous(draft.sentence.text, draft.texts[0])
        ]
        texts, written = [drafts[row].sentence.text for row in rows], [drafts[row].texts[0] for row in rows]
        decisions = self._chooser.choose(texts, [pictures[row] for row in rows], written, self._glossary.targets)
        return dict(zip(rows, decisions, strict=True))

    def _score(self, model: Model, pairs: list[tuple[str, str]], pictures: list[Picture]) -> list[Score]:
        texts, translations = [text for text, _ in pairs], [translation for _, translation in pairs]
        log_probabilities = score_translations(
            model,
            [model.vocabulary.encode_source(text) for text in texts],
            [model.vocabulary.encode_target(translation) for translation in translations],
            list(self._features_of(pictures)) if pictures and self._fusion else None,
        )
        if pictures and self._chooses:
            return list(map(Score, log_probabilities, self._chooser.sense_scores(texts, pictures, translations)))
        return [Score(log_probability, 0.0) for log_probability in log_probabilities]

    def _routed(self, text: str, picture: CheckedPicture | None) -> CheckedPicture | None:
        return picture if picture and self._consults(text) else None

    def _is_ambiguous(self, text: str, draft: str | None = None) -> bool:
        return self._chooses and self._chooser.is_ambiguous(text, draft, self._glossary.targets)

    def _encode(self, pictures: Sequence[Picture]) -> Tensor:
        assert self._fusion
        return encode_pictures(self._fusion.encoder, pictures, self._fusion.grid, self.device)

    def _check_all(self, texts: Sequence[str], images: Sequence[Picture | None] | None) -> list[CheckedPicture | None]:
        if isinstance(texts, str) or isinstance(images, str | bytes | Path | Image.Image):
            raise UserError("A batch is a list of texts and a list of pictures. For one text, call translate.")
        if images is not None and len(images) != len(texts):
            raise UserError(f"There are {len(texts):,} texts and {len(images):,} pictures. Use None for no picture.")
        pictures, images = [], [None] * len(texts) if images is None else images
        for index, (text, image) in enumerate(zip(texts, images, strict=True)):
            try:
                pictures.append(self.check(text, image))
            except UserError as error:
                raise ItemError(index, str(error)) from error
        return pictures

    def _load(self, model: str | Path | Model | None, precision: str) -> Model:
        if not isinstance(model, Model):
            return load_model(model, self.source, self.target, self.device, precision)
        if (model.source, model.target) != (self.source, self.target):
            raise UserError(
                f"{model.name} translates {model.source} to {model.target}, not {self.source} to {self.target}."
            )
        return model
