"""The settings that shape a translation, from which the translators of a job or a server are made."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING

from sightword.errors import UserError
from sightword.jobs.journal import file_stamp
from sightword.terms.glossary import read_glossary

if TYPE_CHECKING:
    from sightword.pipeline.translator import Formality, Translator
    from sightword.terms.gender import GenderSetting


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
    glossaries: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    formality: "Formality" = "formal"
    gender: "GenderSetting" = "picture"
    device: str = field(default="auto", repr=False)

    def load(self, target: str) -> "Translator":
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
            glossary=self.glossaries.get(target),
            text_model=self.text_model,
            word_choice=self.word_choice,
            formality=self.formality,
            gender=self.gender,
        )

    def fingerprint(self) -> str:
        """Differs when translations could: it covers the files that the settings name, such as a retrained model."""
        files = [file_stamp(Path(name)) for name in (self.model, self.text_model, self.semd_table) if name]
        return f"{version('sightword')} {self} {files}"


def read_glossaries(paths: Sequence[Path], targets: Sequence[str], encoding: str) -> dict[str, dict[str, str]]:
    """One glossary for each language. A single one serves them all only if it just protects names."""
    glossaries = [read_glossary(path, encoding) for path in paths]
    if len(glossaries) == 1 and all(source == target for source, target in glossaries[0].items()):
        glossaries *= len(targets)
    if glossaries and len(glossaries) != len(targets):
        raise UserError(
            f"A glossary's terms are in one language, and the targets are {', '.join(targets)}. "
            "Give one --glossary for each --to, in the same order."
        )
    return dict(zip(targets, glossaries, strict=False))
