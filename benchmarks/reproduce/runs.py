"""The runs behind the tables, each with the runs that it learns from."""

from dataclasses import dataclass
from typing import Any

from sightword.model.shipped import SHIPPED


@dataclass(frozen=True)
class Run:
    recipe: str
    target: str
    settings: tuple[str, ...] = ()
    source: str = "en"
    start: str | None = None  # the run that this one goes on from
    teacher: str | None = None  # translates the English descriptions of task 2
    rare_word_teacher: str | None = None  # takes over those of them with the most rare words
    back_translator: str | None = None  # translates the German descriptions


def shipped(name: str, **sources: Any) -> Run:
    return Run(str(SHIPPED / name / "recipe.toml"), name[-2:], **sources)


# The size of MMT-VQA's code, and a budget small enough to give every ablation the same.
SMALL = (
    *("width=128", "feed_forward=256", "encoder_layers=4", "decoder_layers=4"),
    *("epochs=30", "batch_tokens=8192", "dropout=0.15", "average=5"),
)
ABLATIONS = {
    "full": (),
    "no-questions": ("loss.questions=none",),
    "no-consistency": ("loss.beta=0",),
    "no-text-only-pass": ("loss.text_only=false",),
    "source-questions": ("loss.questions=source",),
    "target-questions": ("loss.questions=target",),
    "consistency-from-5": ("loss.consistency_start=5",),
    "consistency-from-15": ("loss.consistency_start=15",),
}

TABLES: dict[str, dict[str, Run]] = {
    "recipes": {
        **{f"{name}-{to}": Run(name, to) for to in ("de", "fr") for name in ("transformer", "gated-fusion", "consqa")},
        "consqa-cs": Run("consqa", "cs"),
    },
    "adapters": {
        "first-pass-de": Run("adapt", "de", ("epochs=1",)),
        "captions-en-de": shipped("captions-en-de", start="first-pass-de"),
        "first-pass-fr": Run("adapt", "fr", ("epochs=1", "training_lines=12000")),
        "captions-en-fr": shipped("captions-en-fr", start="first-pass-fr"),
    },
    "shipped": {
        "consqa-en-de": shipped(
            "consqa-en-de", teacher="consqa-de", rare_word_teacher="first-pass-de", back_translator="de-en"
        ),
        "consqa-en-fr": shipped("consqa-en-fr", teacher="consqa-fr", rare_word_teacher="first-pass-fr"),
    },
    "ablations": {
        **{name: Run("consqa", "de", SMALL + settings) for name, settings in ABLATIONS.items()},
        "mmt-vqa": Run("mmt-vqa", "de", SMALL),
    },
}

_BACK = ("text_only=true", "kl_symmetric=true", "dropout=0.2", "epochs=30", "average=5")
RUNS = {"de-en": Run("transformer", "en", _BACK, source="de")} | {
    name: run for table in TABLES.values() for name, run in table.items()
}
