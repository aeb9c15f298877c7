"""Sharing a job among torchrun's processes. The first reads and writes; all of them translate."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

from sightword.errors import UserError
from sightword.jobs.records import Outcomes, Record

Translate = Callable[[list[Record]], Outcomes]

# A helper waits as long as the first process does for its pipe. A process that dies is noticed at once.
PATIENCE = timedelta(days=7)


def process_count() -> int:
    return int(os.environ.get("WORLD_SIZE", 1)) if "TORCHELASTIC_RUN_ID" in os.environ else 1


def is_helper() -> bool:
    return process_count() > 1 and os.environ["RANK"] != "0"


def own_device(device: str) -> str:
    """Under torchrun each process of a machine takes the GPU with its own number."""
    if process_count() == 1 or device not in ("auto", "cuda"):
        return device
    from torch import cuda

    return f"cuda:{int(os.environ['LOCAL_RANK']) % cuda.device_count()}" if cuda.is_available() else device


@contextmanager
def shared(translate: Translate) -> Iterator[Translate]:
    """For the first process: `translate`, spread over all processes."""
    count = process_count()
    if count == 1:
        yield translate
        return

    def translate_together(records: list[Record]) -> Outcomes:
        # Dealt like cards, so that the shares are alike. They join up as far as the first missing outcome.
        shares = _exchange([records[rank::count] for rank in range(count)], translate)
        end = min(rank + len(outcomes) * count for rank, (outcomes, _) in enumerate(shares))
        return [shares[index % count][0][index // count] for index in range(end)], shares[end % count][1]

    with _process_group():
        try:
            yield translate_together
        except UserError:
            _exchange([None] * count, translate)  # Helpers leave quietly, so the message stands alone.
            raise
        _exchange([None] * count, translate)


def help_first_process(translate: Translate) -> None:
    with _process_group():
        while _exchange(None, translate):
            pass


def _exchange(shares: list[Any] | None, translate: Translate) -> list[Any]:
    """Deal out `shares`, translate this process's own and collect them all. Empty when told to stop."""
    from torch import distributed

    received: list[Any] = [None]
    distributed.scatter_object_list(received, shares)
    if received[0] is None:
        return []
    collected: list[Any] = [None] * process_count()
    distributed.gather_object(translate(received[0]), None if is_helper() else collected)
    return collected


@contextmanager
def _process_group() -> Iterator[None]:
    from torch import distributed

    distributed.init_process_group("gloo", timeout=PATIENCE)
    try:
        yield
    finally:
        distributed.destroy_process_group()
