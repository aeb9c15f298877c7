"""Sharing a job among torchrun's processes. The first reads and writes; all of them translate."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from sightword.errors import UserError
from sightword.jobs.records import Outcomes, Task
from sightword.runtime.processes import Processes

Translate = Callable[[list[list[Task]]], Outcomes]


@contextmanager
def shared(translate: Translate) -> Iterator[Translate]:
    """For the first process: `translate`, spread over all processes."""
    processes = Processes.current()
    count = processes.count
    if count == 1:
        yield translate
        return

    def translate_together(rows: list[list[Task]]) -> Outcomes:
        # Dealt like cards, so that the shares are alike. They join up as far as the first missing outcome.
        shares = _exchange([rows[rank::count] for rank in range(count)], translate)
        end = min(rank + len(outcomes) * count for rank, (outcomes, _) in enumerate(shares))
        return [shares[index % count][0][index // count] for index in range(end)], shares[end % count][1]

    mistake = None
    with processes.joined():
        try:
            yield translate_together
        except UserError as error:
            mistake = error  # The helpers first leave quietly, so that its message stands alone.
        _exchange([None] * count, translate)
    if mistake:
        raise mistake


def help_first_process(translate: Translate) -> None:
    with Processes.current().joined():
        while _exchange(None, translate):
            pass


def _exchange(shares: list[Any] | None, translate: Translate) -> list[Any]:
    """Deal out `shares`, translate this process's own and collect them all. Empty when told to stop."""
    from torch import distributed

    received: list[Any] = [None]
    distributed.scatter_object_list(received, shares)
    if received[0] is None:
        return []
    processes = Processes.current()
    collected: list[Any] = [None] * processes.count
    distributed.gather_object(translate(received[0]), collected if processes.leads else None)
    return collected
