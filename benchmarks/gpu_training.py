"""An epoch of `consqa-paper` on a GPU: `python -m benchmarks.gpu_training MULTI30K`.

The plain loop runs the same objective as most PyTorch code would: eager, under autocast, with `torch.optim`.
"""

import argparse
import copy
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import torch

from benchmarks.harness import print_table
from sightword.model.attention import attention_kernels
from sightword.runtime.processes import Processes
from sightword.training.batches import Batch, Epoch
from sightword.training.corpus import Corpus
from sightword.training.graphs import on_device
from sightword.training.preparation import Setup, set_up
from sightword.training.recipe import load_recipe
from sightword.training.run_folder import RunFolder
from sightword.training.stepper import Stepper

GPU = torch.device("cuda")
RATE = 1e-4


def plain_step(setup: Setup) -> Callable[[Batch], None]:
    objective, features = copy.deepcopy(setup.objective).to(GPU).train(), setup.features(GPU)
    optimizer = torch.optim.AdamW(objective.parameters(), RATE, betas=(0.9, 0.98))

    def step(batch: Batch) -> None:
        with torch.autocast("cuda", torch.bfloat16), attention_kernels(GPU):
            loss, _ = objective(*on_device((batch,), GPU), features)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(objective.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()

    return step


def epoch_seconds(setup: Setup, step: Callable[[Batch], None], number: int, graphed: bool) -> float:
    torch.cuda.synchronize()
    started = time.perf_counter()
    for batch in Epoch(setup.lines, setup.recipe, number, Processes(), graphed):
        step(batch)
    torch.cuda.synchronize()
    return time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a Multi30k checkout with images/ in it")
    recipe = load_recipe("consqa-paper", ["loss.consistency_start=0"])
    corpus = Corpus.read(parser.parse_args().data, "en", "de", recipe)
    with tempfile.TemporaryDirectory() as scratch:
        run = RunFolder(Path(scratch))
        run.checkpoints.mkdir()
        setup = set_up(recipe, corpus, run, GPU, Processes())
    stepper = Stepper(setup.objective, setup.features(GPU), recipe.training, GPU, Processes())
    loops = {"Sightword": lambda batch: stepper.step(batch, RATE), "plain loop": plain_step(setup)}
    times = {name: [epoch_seconds(setup, step, n, name == "Sightword") for n in (0, 1)] for name, step in loops.items()}
    rows: list[dict[str, object]] = [
        {"loop": name, "first epoch, s": first, "second, s": second, "ratio": second / times["Sightword"][1]}
        for name, (first, second) in times.items()
    ]
    print_table(f"consqa-paper on {torch.cuda.get_device_name()}", rows)


if __name__ == "__main__":
    main()
