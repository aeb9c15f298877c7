"""Putting together the pipeline that suits a translator's engines."""

from pathlib import Path
from typing import NamedTuple

from sightword.pipeline.advising import Advising
from sightword.pipeline.english_senses import WITNESSES, EnglishSenses
from sightword.pipeline.lineup import Lineup
from sightword.pipeline.memory import Memory, MemorySetting, memory_of, read_model_pairs
from sightword.pipeline.recalling import Memories
from sightword.pipeline.steps import Pipeline
from sightword.pipeline.tmx import is_usual_variety
from sightword.terms.advice import Advisor
from sightword.terms.gender import GenderSetting
from sightword.terms.lexicon import find_lexicon


class PictureSettings(NamedTuple):
    word_choice: bool | None
    gender: GenderSetting
    route: str
    semd_table: Path | None
    semd_threshold: float | None


def assemble(lineup: Lineup, memory: MemorySetting, pictures: PictureSettings, informal: bool) -> Pipeline:
    own = memory_of(memory, str(lineup.source), str(lineup.target))
    learnt = Memory(read_model_pairs(lineup.native.model.name).items() if lineup.native else ())
    memories = Memories(own, learnt, is_usual_variety(lineup.target))
    means, text_means = lineup.means()
    return Pipeline(lineup.source, lineup.target, memories, _advising(lineup, pictures), means, text_means, informal)


def _advising(lineup: Lineup, settings: PictureSettings) -> Advising:
    source, target, native = lineup.source.language, lineup.target.language, lineup.native
    sees = native is not None and native.sees and not (lineup.llm and lineup.llm_for == "all")
    # A model that was trained to look is left to do so, or its scores would not be its own.
    chooses = not sees if settings.word_choice is None else settings.word_choice
    reads_hints = native is not None and native.model.network.config.reads_hints
    advisor = Advisor(find_lexicon(source, target) if chooses or reads_hints else None, target, settings.gender)
    if lineup.llm and chooses and not advisor.lexicon:
        advisor = EnglishSenses(find_lexicon(source, WITNESSES[0]), target, settings.gender)
    advising = Advising(
        advisor,
        source,
        lineup.device,
        chooses=chooses,
        engine_sees=sees,
        route=settings.route,
        semd_table=settings.semd_table,
        semd_threshold=settings.semd_threshold,
    )
    if lineup.llm and advising.why_pictures_are_unused:
        reason = "Pictures are not sent: only word choice, which reads English, can tell which sentences need one."
        advising.why_pictures_are_unused = f"{reason} Use --route always." if settings.route == "auto" else None
    return advising
