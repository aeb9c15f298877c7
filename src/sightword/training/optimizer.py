"""Muon (Jordan et al. 2024) and AdamW over one flat fp32 copy of the weights, and the rate's schedule."""

from itertools import groupby

import torch
from torch import Tensor, nn

from sightword.runtime.processes import Processes
from sightword.training.recipe import TrainingSettings

MUON_MOMENTUM = 0.95
ADAM_BETAS = (0.9, 0.98)
LARGEST_GRADIENT_NORM = 1.0
DECAYING_SHARE = 0.6


def learning_rate(settings: TrainingSettings, step: int, done: float) -> float:
    """For the step numbered `step` from 1, with the share `done` of the run's epochs behind it."""
    if settings.schedule == "inverse_sqrt":
        return settings.rate * min(step / settings.warmup, (settings.warmup / step) ** 0.5)
    warming = max(step / settings.warmup, done * 10)
    return settings.rate * min(warming, 1.0, (1 - done) / DECAYING_SHARE)


def trained_parameters(module: nn.Module) -> list[tuple[str, nn.Parameter]]:
    """In the order of the flat weights: hidden matrices by shape, then embeddings and vectors."""
    trained = [(name, parameter) for name, parameter in module.named_parameters() if parameter.requires_grad]
    return sorted(trained, key=lambda named: (not _is_hidden_matrix(*named), named[1].shape, named[0]))


def flat_weights(module: nn.Module) -> Tensor:
    return torch.cat([parameter.detach().flatten() for _, parameter in trained_parameters(module)])


def set_flat_weights(module: nn.Module, weights: Tensor) -> None:
    """The module's trained parameters become views of `weights`."""
    nn.utils.vector_to_parameters(weights, [parameter for _, parameter in trained_parameters(module)])


def _is_hidden_matrix(name: str, parameter: Tensor) -> bool:
    return parameter.dim() == 2 and not any(part in name for part in ("embedding", "positions", "network.output"))


class Optimizer:
    """The module may work in bf16: it gets a rounded copy of `state["weights"]` after each step.

    One flat buffer makes a step a few dozen operations, whatever the depth, and all of them stay on the device.
    """

    def __init__(self, module: nn.Module, weights: Tensor, settings: TrainingSettings, processes: Processes) -> None:
        named = trained_parameters(module)
        self.parameters = [parameter for _, parameter in named]
        self.working = flat_weights(module)
        set_flat_weights(module, self.working)
        self.weight_decay = settings.weight_decay
        self.processes = processes
        muon = [p.shape for name, p in named if settings.optimizer == "muon" and _is_hidden_matrix(name, p)]
        self.matrix_stacks = [torch.Size((len(list(alike)), *shape)) for shape, alike in groupby(muon)]
        self.adam_start = sum(shape.numel() for shape in muon)
        weights = weights.to(self.working.device, copy=True)
        self.state = {
            "weights": weights,
            "momentum": torch.zeros_like(weights),
            "variance": torch.zeros_like(weights[self.adam_start :]),
            "steps": weights.new_zeros(()),
        }

    def restore(self, state: dict[str, Tensor]) -> None:
        for name, tensor in self.state.items():
            tensor.copy_(state[name])
        self.working.copy_(self.state["weights"])

    def gradient(self, loss: Tensor) -> Tensor:
        gradients = torch.autograd.grad(loss, self.parameters, materialize_grads=True)
        return torch.cat([part.flatten() for part in gradients]).float()

    def step(self, gradient: Tensor, rate: Tensor) -> None:
        gradient = self.processes.add_up(gradient)
        gradient *= (LARGEST_GRADIENT_NORM / gradient.norm()).clamp(max=1)
        self.state["steps"] += 1
        self._muon(gradient[: self.adam_start])
        self._adam(gradient[self.adam_start :])
        weights = self.state["weights"]
        weights.addcmul_(gradient.add_(weights, alpha=self.weight_decay), rate, value=-1)
        self.working.copy_(weights)

    def _muon(self, gradient: Tensor) -> None:
        """Turns the gradient into the update, in place, at the size of a typical Adam update."""
        momentum = self.state["momentum"][: self.adam_start]
        gradient.lerp_(momentum.lerp_(gradient, 1 - MUON_MOMENTUM), MUON_MOMENTUM)
        sizes = [shape.numel() for shape in self.matrix_stacks]
        for stack, shape in zip(gradient.split_with_sizes(sizes), self.matrix_stacks, strict=True):
            matrices = stack.view(shape)
            matrices.copy_(_orthogonalised(matrices.to(self.working.dtype))).mul_(0.2 * max(shape[1:]) ** 0.5)

    def _adam(self, gradient: Tensor) -> None:
        """Turns the gradient into the update, in place."""
        first, second = ADAM_BETAS
        steps = self.state["steps"]
        mean = self.state["momentum"][self.adam_start :].lerp_(gradient, 1 - first)
        variance = self.state["variance"].lerp_(gradient.square_(), 1 - second)
        spread = torch.div(variance, 1 - second**steps, out=gradient).sqrt_().add_(1e-8)
        torch.div(mean, spread, out=gradient).div_(1 - first**steps)


def _orthogonalised(matrices: Tensor) -> Tensor:
    """Five Newton-Schulz steps push the singular values of each of [count, rows, columns] towards 1."""
    if matrices.shape[1] > matrices.shape[2]:
        return _orthogonalised(matrices.mT.contiguous()).mT
    matrices = matrices / (torch.linalg.matrix_norm(matrices, keepdim=True) + 1e-7)
    for _ in range(5):
        gram = matrices @ matrices.mT
        polynomial = torch.baddbmm(gram, gram, gram, beta=-4.7750, alpha=2.0315)
        matrices = torch.baddbmm(matrices, polynomial, matrices, beta=3.4445)
    return matrices
