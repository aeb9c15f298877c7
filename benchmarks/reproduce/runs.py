"""The runs behind the tables, each with the runs that it learns from."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from sightword.model.shipped import SHIPPED


class Synthetic(NamedTuple):
    """Lines `start` to `stop` of a pool, paired with their translations."""

    teacher: str  # a run
    pool: Literal["english", "rarest", "recombined", "german"]
    start: int = 0
    stop: int | None = None
    beam: int = 1


@dataclass(frozen=True)
class Run:
    recipe: str
    target: str
    settings: tuple[str, ...] = ()
    source: str = "en"
    start: str | None = None  # the run that this one goes on from
    extra: tuple[Synthetic, ...] = ()
    steps: int | None = None  # pauses the run
    cloze: bool = False  # the target's questions are clozes, not translations


def shipped(name: str, start: str, extra: tuple[Synthetic, ...] = ()) -> Run:
    return Run(str(SHIPPED / name / "recipe.toml"), name[-2:], start=start, extra=extra)


def rounds(to: str, rarest: int, recombined: int, first_steps: int | None = None) -> dict[str, Run]:
    """The three rounds of a shipped model that is trained from scratch, and the adapter that makes it see."""
    name = f"distilled-en-{to}"
    own: tuple[Synthetic, ...] = (
        Synthetic(f"first-pass-{to}", "rarest", stop=30_000),
        Synthetic(f"consqa-{to}", "rarest", start=30_000, beam=4),
    )
    if to == "de":
        own += (Synthetic("de-en", "german", beam=2),)
    distilled = (
        Synthetic(f"captions-en-{to}", "rarest", stop=rarest),
        Synthetic(f"captions-en-{to}", "recombined", stop=recombined),
    )
    return {
        f"round-1-{to}": Run(str(SHIPPED / name / "round-1.toml"), to, extra=own, steps=first_steps),
        f"round-2-{to}": Run(str(SHIPPED / name / "round-2.toml"), to, start=f"round-1-{to}", extra=distilled),
        name: shipped(name, f"round-2-{to}", distilled),
        f"consqa-en-{to}": shipped(f"consqa-en-{to}", name, (Synthetic(name, "english", beam=4),)),
    }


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

REGIONS = ("encoder=siglip2-regions", "grid=3")
STRONGER_KL = ("kl_symmetric=true", "kl_weight=3", "batch_tokens=8192", "validation_lines=300", "patience=200")
LARGER_BUDGETS = {
    "longer": ("epochs=90", "subword_splitting=0.1"),
    "wider": (
        *("epochs=60", "subword_splitting=0.05", "dropout=0.3"),
        *("width=384", "feed_forward=1536", "heads=6", "decoder_layers=4"),
    ),
}

TABLES: dict[str, dict[str, Run]] = {
    "recipes": {
        **{f"{name}-{to}": Run(name, to) for to in ("de", "fr") for name in ("transformer", "gated-fusion", "consqa")},
        "consqa-cs": Run("consqa", "cs", cloze=True),
    },
    "controls": {
        **{
            f"{name}/seed-{seed}": Run(name, "de", (*settings, "validation_lines=500", f"seed={seed}"))
            for name, settings in (("r-drop", ()), ("consqa", REGIONS))
            for seed in (1, 2, 3)
        },
        **{name: Run("r-drop", "de", STRONGER_KL + settings) for name, settings in LARGER_BUDGETS.items()},
    },
    "adapters": {
        "first-pass-de": Run("lora", "de", ("epochs=1",)),
        "captions-en-de": shipped("captions-en-de", start="first-pass-de"),
        "first-pass-fr": Run("lora", "fr", ("epochs=1", "training_lines=12000")),
        "captions-en-fr": shipped("captions-en-fr", start="first-pass-fr"),
    },
    "shipped": rounds("de", 80_000, 100_000, first_steps=3279) | rounds("fr", 50_000, 20_000),
    "ablations": {
        **{name: Run("consqa", "de", SMALL + settings) for name, settings in ABLATIONS.items()},
        "mmt-vqa": Run("mmt-vqa", "de", SMALL),
    },
}

_BACK = ("text_only=true", "kl_symmetric=true", "dropout=0.2", "epochs=30", "average=5")
RUNS = {"de-en": Run("transformer", "en", _BACK, source="de")} | {
    name: run for table in TABLES.values() for name, run in table.items()
}
