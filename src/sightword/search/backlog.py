"""The sentences that wait for a place in some worker's batch."""

from collections.abc import Iterable
from threading import Lock
from typing import NamedTuple

from torch import Tensor

from sightword.search.frontier import Frontier


class Job(NamedTuple):
    source: list[int]
    picture: Tensor | None
    frontier: Frontier
    size: int  # of its place in a batch


class Backlog:
    """The longest go first, so that no worker is left with one of them at the end."""

    def __init__(self, jobs: Iterable[Job]) -> None:
        self._jobs, self._lock = sorted(jobs, key=lambda job: len(job.source)), Lock()
        self.is_abandoned = False

    def take(self, room: int) -> list[Job]:
        """As many as fill `room`, the last of which may overflow it."""
        taken = []
        with self._lock:
            while self._jobs and room > 0:
                taken.append(self._jobs.pop())
                room -= taken[-1].size
        return taken

    def abandon(self) -> None:
        self.is_abandoned = True
