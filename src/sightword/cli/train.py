from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from sightword.cli.options import Device, Encoding, Source, Target


def train(
    recipe: Annotated[
        str,
        Argument(
            metavar="RECIPE",
            help="consqa, consqa-paper, transformer, r-drop, gated-fusion, selective-attention, mmt-vqa, adapt, "
            "lora, or a TOML file.",
        ),
    ],
    data: Annotated[
        Path, Option(metavar="DIR", help="Multi30k, AmbigCaps, or a folder of your own train and val tables.")
    ],
    target: Target,
    out: Annotated[Path, Option(metavar="RUN", help="The run's folder, which then works as --model.")],
    source: Source = "en",
    max_steps: Annotated[int | None, Option(min=1, metavar="N", help="Pause at this step and save the model.")] = None,
    seed: Annotated[int | None, Option(metavar="N", help="Short for --set training.seed=N.")] = None,
    seeds: Annotated[
        int | None,
        Option(min=1, metavar="N", help="Train N runs, with one seed after another, as RUN/seed-1 and so on."),
    ] = None,
    overrides: Annotated[
        list[str] | None, Option("--set", metavar="KEY=VALUE", help="Change a recipe setting. Repeatable.")
    ] = None,
    device: Device = "auto",
    encoding: Encoding = "utf-8",
) -> None:
    """Train a model. The same command again resumes it."""
    from sightword.training.recipe import load_recipe

    settings = load_recipe(recipe, [*(overrides or []), *([] if seed is None else [f"training.seed={seed}"])])

    from sightword.pipeline.memory import save_model_pairs
    from sightword.runtime.devices import choose_device
    from sightword.training import loop
    from sightword.training.corpus import Corpus

    corpus = Corpus.read(data, source, target, settings, encoding)
    runs = {out: settings}
    if seeds:
        numbers = range(settings.training.seed, settings.training.seed + seeds)
        runs = {out / f"seed-{n}": replace(settings, training=replace(settings.training, seed=n)) for n in numbers}
    for folder, seeded in runs.items():
        loop.train(seeded, corpus, folder, choose_device(device), max_steps)
        # A research corpus keeps its lines in folders, and a model's scores on it must be the model's own.
        if settings.model.lora_rank and any(path.name.lower().startswith("train.") for path in data.iterdir()):
            save_model_pairs(folder, ((line.text, line.reference) for line in corpus.train), settings.model.start_from)
