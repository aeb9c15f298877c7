"""Working together under torchrun, on one machine or several. Importing this does not import torch."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from typing import TYPE_CHECKING, Any, Self, TypeVar

if TYPE_CHECKING:
    from torch import Tensor

Result = TypeVar("Result")

# The others wait for as long as the leader validates, or waits for its pipe. A process that dies is noticed at once.
PATIENCE = timedelta(days=7)


@dataclass(frozen=True)
class Processes:
    rank: int = 0
    count: int = 1

    @classmethod
    def current(cls) -> Self:
        if "TORCHELASTIC_RUN_ID" not in os.environ:
            return cls()
        return cls(int(os.environ["RANK"]), int(os.environ["WORLD_SIZE"]))

    @property
    def leads(self) -> bool:
        """Only the leader writes files, so machines need not share a disk."""
        return self.rank == 0

    def own_device(self, device: str) -> str:
        """Each process of a machine takes the GPU with its own number."""
        if self.count == 1 or device not in ("auto", "cuda"):
            return device
        from torch import cuda

        return f"cuda:{int(os.environ['LOCAL_RANK']) % cuda.device_count()}" if cuda.is_available() else device

    @contextmanager
    def joined(self, backend: str = "gloo") -> Iterator[None]:
        """The methods below work inside this block."""
        if self.count == 1:
            yield
            return
        from torch import distributed

        distributed.init_process_group(backend, timeout=PATIENCE)
        try:
            yield
            distributed.barrier()  # A thread that still holds the last message when Python exits aborts the process.
        finally:
            distributed.destroy_process_group()

    def add_up(self, tensor: "Tensor") -> "Tensor":
        if self.count > 1:
            from torch import distributed

            distributed.all_reduce(tensor)
        return tensor

    def from_leader(self, work: Callable[[], Result]) -> Result:
        """Run `work` on the leader alone, and give every process its result."""
        box: list[Any] = [work() if self.leads else None]
        if self.count > 1:
            from torch import distributed

            distributed.broadcast_object_list(box)
        return box[0]
