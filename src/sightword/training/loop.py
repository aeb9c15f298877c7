"""The training loop: steps, validation, early stopping, checkpoints and the finished model."""

import math
import time
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from sightword.errors import UserError
from sightword.metrics.scores import bleu
from sightword.model.saving import save_model
from sightword.runtime.processes import Processes
from sightword.runtime.progress import log, progress
from sightword.search.beam import beam_search
from sightword.training.batches import Epoch
from sightword.training.corpus import Corpus, vocabulary_of
from sightword.training.optimizer import flat_weights, learning_rate, set_flat_weights
from sightword.training.pictures import find_pictures
from sightword.training.preparation import Setup, set_up
from sightword.training.probing import save_answer_decoder
from sightword.training.recipe import Recipe
from sightword.training.run_folder import Position, RunDescription, RunFolder, read_tensors, write_tensors
from sightword.training.stepper import Stepper

SECONDS_BETWEEN_CHECKPOINTS = 60
STEPS_BETWEEN_LOGS = 50


def train(recipe: Recipe, corpus: Corpus, out: Path, device: torch.device, max_steps: int | None = None) -> None:
    """Train into `out`, or go on with the run there. `max_steps` pauses the run and saves its model so far."""
    run = RunFolder(out)
    description = RunDescription(corpus.source, corpus.target, corpus.fingerprint(), recipe)
    processes = Processes.current()
    device = torch.device(processes.own_device(str(device)))
    if device.type == "cuda" and device.index is not None:
        torch.cuda.set_device(device)  # Graphs and NCCL work on the current GPU.
    backend = "nccl" if device.type == "cuda" else "gloo"
    with processes.joined(backend), run.claimed(description) if processes.leads else nullcontext():
        position, state = processes.from_leader(run.resume)
        if position.finished:
            log.info("%s has finished training already.", out)
            return
        setup = set_up(recipe, corpus, run, device, processes)
        fusion = setup.model.network.fusion
        if fusion and state and len(state["weights"]) == len(flat_weights(setup.objective)) + 1:
            fusion.strength.requires_grad_()  # A run of format 1 that started from another model has it among them.
        trainer = Trainer(setup, run, position, device, processes)
        if state:
            if processes.leads:
                log.info("Resuming at step %s.", f"{position.step:,}")
            trainer.stepper.optimizer.restore(state)
        trainer.train(max_steps or math.inf)


class Trainer:
    def __init__(
        self, setup: Setup, run: RunFolder, position: Position, device: torch.device, processes: Processes
    ) -> None:
        self.setup, self.run, self.position, self.processes = setup, run, position, processes
        self.settings = setup.recipe.training
        self.stepper = Stepper(setup.objective, setup.features(device), self.settings, device, processes)
        self.state = self.stepper.optimizer.state
        pictures = find_pictures(setup.corpus.validation, setup.recipe.picture, device) if setup.pictures else None
        self.validation_features = pictures.of_lines() if pictures else None
        self.validation_sources = [
            vocabulary_of(line, setup.model.vocabulary).encode_source(line.text) for line in setup.corpus.validation
        ]
        self.last_checkpoint = time.monotonic()
        self.started = self.last_checkpoint - position.seconds

    def train(self, max_steps: float) -> None:
        while not self.complete() and self.position.step < max_steps:
            self.train_epoch(max_steps)
        self.processes.from_leader(self.save)

    def complete(self) -> bool:
        position = self.position
        stale_epochs = position.epoch - position.best_epoch if position.epoch else 0
        return position.epoch >= self.settings.epochs or stale_epochs >= self.settings.patience

    def train_epoch(self, max_steps: float) -> None:
        position, settings = self.position, self.settings
        epoch = Epoch(self.setup.lines, self.setup.recipe, position.epoch, self.processes, self.stepper.graphed)
        with progress(f"Epoch {position.epoch + 1} of {settings.epochs}", len(epoch), position.batch) as advance:
            while position.batch < len(epoch) and position.step < max_steps:
                self.take_step(epoch, max_steps)
                advance(1)
        if position.batch == len(epoch):
            score = self.processes.from_leader(self.validate)
            position.epoch, position.batch = position.epoch + 1, 0
            position.validation_bleu.append(score)
            if self.processes.leads:
                write_tensors(self.run.epoch_file(position.epoch), {"weights": self.state["weights"]})
                self.run.log(step=position.step, epoch=position.epoch, val_bleu=score, seconds=self.seconds())
                log.info("Epoch %d, step %s: validation BLEU %.2f", position.epoch, f"{position.step:,}", score)
        self.checkpoint()

    def take_step(self, epoch: Epoch, max_steps: float) -> None:
        position = self.position
        # Seeding each step by its number spares checkpoints the generator's state.
        seed = np.random.SeedSequence([self.settings.seed, position.step, self.processes.rank])
        torch.manual_seed(int(seed.generate_state(1)[0]))
        done = (position.epoch + (position.batch + 0.5) / len(epoch)) / self.settings.epochs
        rate = learning_rate(self.settings, position.step + 1, done)
        self.stepper.step(epoch[position.batch], rate)
        position.step += 1
        position.batch += 1
        if position.step % STEPS_BETWEEN_LOGS == 0 or position.batch == len(epoch) or position.step == max_steps:
            self.log_losses(epoch=position.epoch + position.batch / len(epoch), rate=rate)
        if time.monotonic() - self.last_checkpoint > SECONDS_BETWEEN_CHECKPOINTS:
            self.checkpoint()

    def log_losses(self, **values: float) -> None:
        losses = self.stepper.mean_losses()
        self.check_finite(losses["loss"])
        if self.processes.leads:
            self.run.log(step=self.position.step, **values, **losses, seconds=self.seconds())

    def check_finite(self, value: float) -> None:
        if not math.isfinite(value):
            raise UserError(
                f"The loss is not finite by step {self.position.step:,}. "
                "Lower training.rate, and check any features of your own for NaN."
            )

    def checkpoint(self) -> None:
        self.check_finite(self.state["weights"].sum().item())
        self.last_checkpoint = time.monotonic()
        if self.processes.leads:
            self.position.seconds = self.seconds()
            best = [self.position.best_epoch] if self.position.epoch else []
            self.run.checkpoint(self.position, self.state, {*self.last_epochs(), *best})

    def validate(self, weights: Tensor | None = None) -> float:
        """Greedy BLEU of the current weights, or of others, which then replace the working copy."""
        if weights is not None:
            self.stepper.optimizer.working.copy_(weights)
        model = replace(self.setup.model, network=self.stepper.objective.eval().network)
        found = beam_search(model, self.validation_sources, features=self.validation_features, beam=1)
        translations = [model.vocabulary.decode(hypotheses[0].tokens) for hypotheses in found]
        return bleu(translations, [[line.reference for line in self.setup.corpus.validation]], model.target)

    def save(self) -> None:
        weights, origin, score = self.final_weights()
        if self.complete() and (share := self.settings.keep_start):
            weights = weights.cpu().lerp(flat_weights(self.setup.objective), share)
            origin, score = f"{origin}, with {share:.0%} of the starting weights", self.validate(weights)
        set_flat_weights(self.setup.objective, weights.cpu())
        save_answer_decoder(self.setup.objective, self.run)
        save_model(self.setup.model, self.run.path, self.setup.adapter, int8=self.settings.save_int8)
        log.info("Saved %s in %s: validation BLEU %.2f", origin, self.run.path, score)
        if self.complete():
            self.run.log(step=self.position.step, saved=origin, saved_bleu=score, seconds=self.seconds())
            self.position.finished = True
            self.checkpoint()

    def final_weights(self) -> tuple[Tensor, str, float]:
        """The average of the last epochs, unless one epoch alone did better on validation."""
        position = self.position
        if not self.complete():
            return self.state["weights"], f"step {position.step:,}", self.validate()
        epochs, best = self.last_epochs(), position.best_epoch
        if len(epochs) > 1 or not self.settings.best_epoch:
            average = sum(map(self.epoch_weights, epochs[1:]), self.epoch_weights(epochs[0])) / len(epochs)
            score = self.validate(average)
            if score >= position.validation_bleu[best - 1] or not self.settings.best_epoch:
                return average, f"the average of epochs {epochs[0]} to {epochs[-1]}", score
        return self.epoch_weights(best), f"epoch {best}", position.validation_bleu[best - 1]

    def last_epochs(self) -> range:
        return range(1, self.position.epoch + 1)[-self.settings.average :]

    def epoch_weights(self, epoch: int) -> Tensor:
        return read_tensors(self.run.epoch_file(epoch))[0]["weights"]

    def seconds(self) -> float:
        return round(time.monotonic() - self.started, 2)
