"""Replaying training steps as CUDA graphs: a step of a small model is mostly the cost of launching kernels."""

from collections.abc import Callable
from typing import Any

import torch
from torch.utils import _pytree as pytree


class GraphedStep:
    """Calls `step`, which returns nothing, with its tensor arguments on the GPU.

    The first call with each set of shapes runs as usual, which warms it up, and the second is recorded.
    """

    def __init__(self, step: Callable[..., None]) -> None:
        self.step = step
        self.stream = torch.cuda.Stream()
        self.memory = torch.cuda.graph_pool_handle()
        self.inputs: dict[tuple[Any, ...], tuple[Any, ...]] = {}
        self.graphs: dict[tuple[Any, ...], torch.cuda.CUDAGraph] = {}

    def __call__(self, *arguments: Any) -> None:
        leaves = pytree.tree_leaves(arguments)
        shapes = tuple(None if leaf is None else leaf.shape for leaf in leaves)
        self.stream.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(self.stream):
            if shapes not in self.inputs:
                self.inputs[shapes] = on_device(arguments, torch.device("cuda"))
                self.step(*self.inputs[shapes])
            else:
                for resident, leaf in zip(pytree.tree_leaves(self.inputs[shapes]), leaves, strict=True):
                    if leaf is not None:
                        resident.copy_(leaf.pin_memory(), non_blocking=True)
                self._graph(shapes).replay()
        torch.cuda.current_stream().wait_stream(self.stream)

    def _graph(self, shapes: tuple[Any, ...]) -> torch.cuda.CUDAGraph:
        if shapes not in self.graphs:
            graph = self.graphs[shapes] = torch.cuda.CUDAGraph()
            with torch.cuda.graph(graph, self.memory, self.stream):
                self.step(*self.inputs[shapes])
        return self.graphs[shapes]


def on_device(arguments: tuple[Any, ...], device: torch.device) -> tuple[Any, ...]:
    return pytree.tree_map_only(torch.Tensor, lambda tensor: tensor.to(device), arguments)
