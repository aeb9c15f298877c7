"""Training on several processes or machines under torchrun. They share each batch and add up its gradient."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

import torch
from torch import Tensor, distributed

Result = TypeVar("Result")


@dataclass(frozen=True)
class Processes:
    rank: int = 0
    count: int = 1

    @property
    def leads(self) -> bool:
        """Only the leader reads and writes the run's folder, so machines need not share a disk."""
        return self.rank == 0

    def add_up(self, tensor: Tensor) -> Tensor:
        if self.count > 1:
            distributed.all_reduce(tensor)
        return tensor

    def from_leader(self, work: Callable[[], Result]) -> Result:
        """Run `work` on the leader alone, and give every process its result."""
        box: list[Any] = [work() if self.leads else None]
        if self.count > 1:
            distributed.broadcast_object_list(box)
        return box[0]


@contextmanager
def join_processes(device: torch.device) -> Iterator[Processes]:
    if int(os.environ.get("WORLD_SIZE", "1")) == 1:
        yield Processes()
        return
    if device.type == "cuda":
        torch.cuda.set_device(int(os.environ["LOCAL_RANK"]))
    distributed.init_process_group("nccl" if device.type == "cuda" else "gloo")
    try:
        yield Processes(distributed.get_rank(), distributed.get_world_size())
    finally:
        distributed.destroy_process_group()
