"""Training steps on one device: the working copy of the objective, its optimiser and its running losses."""

import copy
from collections.abc import Callable
from functools import reduce

import torch
from torch import Tensor

from sightword.model.attention import attention_kernels
from sightword.model.dropout import own_generator
from sightword.runtime.frozen import convert_frozen_to_int8
from sightword.runtime.precision import choose_precision, trains_in_bf16
from sightword.runtime.processes import Processes
from sightword.runtime.workers import run_batches, worker_count
from sightword.training.batches import Batch
from sightword.training.graphs import GraphedStep, on_device
from sightword.training.objective import PARTS, FeatureLookup, Objective
from sightword.training.optimizer import Optimizer, flat_weights
from sightword.training.recipe import TrainingSettings


class Stepper:
    def __init__(
        self,
        objective: Objective,
        features: FeatureLookup,
        settings: TrainingSettings,
        device: torch.device,
        processes: Processes,
    ) -> None:
        bf16 = trains_in_bf16(device) if settings.precision == "auto" else settings.precision == "bf16"
        self.objective = copy.deepcopy(objective).to(device, torch.bfloat16 if bf16 else torch.float32)
        if settings.precision == "auto" and choose_precision(device) == "int8":
            for stack in (self.objective.network.encoder, self.objective.network.decoder):
                convert_frozen_to_int8(stack)
        self.optimizer = Optimizer(self.objective, flat_weights(objective), settings, processes)
        self.features = features
        self.device = device
        self.processes = processes
        self.graphed = device.type == "cuda" and processes.count == 1
        self._run: Callable[..., None] = GraphedStep(self._step) if self.graphed else self._eager_step
        self._totals = torch.zeros(len(PARTS), device=device)
        self._steps = 0

    def step(self, batch: Batch, rate: float) -> None:
        if not self.objective.training:
            self.objective.train()
        self._run(batch, torch.tensor(rate))
        self._steps += 1

    def mean_losses(self) -> dict[str, float]:
        """Since the last call; empty if there was no step. This waits for the device, which steps never do."""
        means = (self.processes.add_up(self._totals) / self._steps).tolist() if self._steps else []
        self._totals.zero_()
        self._steps = 0
        return dict(zip(PARTS, means, strict=False))

    def _eager_step(self, batch: Batch, rate: Tensor) -> None:
        self._step(*on_device((batch, rate), self.device))

    def _step(self, batch: Batch, rate: Tensor) -> None:
        workers = worker_count(self.device) if self.processes.count == 1 else 1
        shares = next(count for count in (4, 2, 1) if count <= min(workers, len(batch.translation.source)))
        with attention_kernels(self.device):
            gradient, parts = self._gradient(batch) if shares == 1 else self._gradient_in_shares(batch, shares)
        self.optimizer.step(gradient, rate)
        self._totals += parts

    def _gradient(self, batch: Batch) -> tuple[Tensor, Tensor]:
        loss, parts = self.objective(batch, self.features)
        return self.optimizer.gradient(loss), parts

    def _gradient_in_shares(self, batch: Batch, count: int) -> tuple[Tensor, Tensor]:
        seeds = torch.randint(2**62, (count,)).tolist()

        def work(place: int) -> tuple[Tensor, Tensor]:
            own_generator.set(torch.Generator().manual_seed(seeds[place]))
            return self._gradient(batch.share(place, count))

        gradients, parts = zip(*run_batches(work, range(count), count), strict=True)
        return reduce(Tensor.add_, gradients), reduce(Tensor.add, parts)
