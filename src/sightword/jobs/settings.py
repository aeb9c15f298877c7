"""The settings that shape a translation, from which the translators of a job or a server are made."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from sightword.errors import UserError
from sightword.jobs.destination import WEIGHTS
from sightword.runtime.storage import file_stamp
from sightword.terms.glossary import read_glossary

if TYPE_CHECKING:
    from sightword.pipeline.translator import Formality, Translator
    from sightword.terms.gender import GenderSetting

Pair = tuple[str, str]  # source and target


@dataclass(frozen=True)
class Settings:
    source: str = "en"
    model: str | None = None
    text_model: str | None = None
    beam: int = 4
    route: str = "auto"
    semd_table: Path | None = None
    semd_threshold: float | None = None
    word_choice: bool | None = None
    glossaries: Mapping[Pair, Mapping[str, str]] = field(default_factory=dict)
    formality: "Formality" = "formal"
    gender: "GenderSetting" = "picture"
    device: str = field(default="auto", repr=False)
    memory: Path | None = None
    endpoint: str | None = None
    llm: str | None = None
    llm_for: Literal["all", "doubtful"] = "all"
    encoding: str = "utf-8"  # of the memory

    def load(self, target: str) -> "Translator":
        from sightword.pipeline.memory import open_memory
        from sightword.pipeline.translator import Translator

        return Translator(
            target,
            self.source,
            self.model,
            self.device,
            beam=self.beam,
            route=self.route,
            semd_table=self.semd_table,
            semd_threshold=self.semd_threshold,
            glossary=self.glossaries.get((self.source, target)),
            text_model=self.text_model,
            word_choice=self.word_choice,
            formality=self.formality,
            gender=self.gender,
            memory=self.memory and open_memory(self.memory, self.source, target, self.encoding),
            endpoint=self.endpoint,
            llm=self.llm,
            llm_for=self.llm_for,
        )

    def files(self) -> list[Path]:
        """Those that a translator reads, besides its models."""
        return [path for path in (self.semd_table, self.memory) if path]

    def fingerprint(self) -> str:
        """Differs when translations could: it covers the files that the settings name, such as a retrained model."""
        models = [Path(name) for name in (self.model, self.text_model) if name]
        weights = [file for model in models for file in sorted(model.rglob("*")) if file.suffix in WEIGHTS]
        stamps = [file_stamp(path) for path in weights + self.files()]
        return hashlib.sha256(ascii((version("sightword"), self, stamps)).encode()).hexdigest()


def read_glossaries(paths: Sequence[Path], pairs: Sequence[Pair], encoding: str) -> dict[Pair, dict[str, str]]:
    """One glossary for each pair of languages. A single one serves them all only if it just protects names."""
    glossaries = [read_glossary(path, encoding) for path in paths]
    if len(glossaries) == 1 and all(source == target for source, target in glossaries[0].items()):
        glossaries *= len(pairs)
    if glossaries and len(glossaries) != len(pairs):
        raise UserError(
            f"A glossary is for one pair of languages, and the pairs are {', '.join(map(':'.join, pairs))}. "
            "Give one --glossary for each --to, in the same order."
        )
    return dict(zip(pairs, glossaries, strict=False))
