"""Grouping rows into chunks: large, because batching is fast, but never waiting on a slow pipe."""

import queue
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from typing import TypeVar

T = TypeVar("T")

# Translators remember this many pictures, so each is encoded once for all languages.
CHUNK = 512
# The first chunk is small, so that the first results come, and are saved, soon.
FIRST_CHUNK = 64
SECONDS_OF_SILENCE = 0.01
# What the rows that are held back may come to, in characters. Each also counts for its own upkeep.
MOST_HELD, ROW_UPKEEP = 10_000_000, 500


def file_chunks(items: Iterator[T], processes: int) -> Iterator[list[T]]:
    size = FIRST_CHUNK
    while chunk := list(islice(items, size * processes)):
        yield chunk
        size = CHUNK


def worth_a_batch(
    chunks: Iterator[list[T]], is_waiting: Callable[[T], bool], size: Callable[[T], int]
) -> Iterator[list[T]]:
    """Joins chunks that have only a few rows left to translate, as when a catalogue has changed here and there."""
    held: list[T] = []
    waiting = total = 0
    for chunk in chunks:
        held += chunk
        waiting += sum(map(is_waiting, chunk))
        total += sum(map(size, chunk)) + ROW_UPKEEP * len(chunk)
        if not waiting or 2 * waiting >= len(chunk) or total >= MOST_HELD:
            yield held
            held, waiting, total = [], 0, 0
    if held:
        yield held


def pipe_chunks(items: Iterator[T], processes: int) -> Iterator[list[T]]:
    """Each chunk is whatever has arrived by the time the pipe falls silent."""
    size = CHUNK * processes
    arrived: queue.Queue[T | Exception] = queue.Queue(size)

    def read() -> None:
        try:
            for item in items:
                arrived.put(item)
            arrived.put(StopIteration())
        except Exception as error:
            arrived.put(error)

    threading.Thread(target=read, daemon=True).start()
    while True:
        taken = take_burst(arrived, size)
        if chunk := [item for item in taken if not isinstance(item, Exception)]:
            yield chunk
        if isinstance(taken[-1], StopIteration):
            return
        if isinstance(taken[-1], Exception):
            raise taken[-1]


def take_burst(arrived: queue.Queue[T], size: int) -> list[T]:
    """Wait for one item, then take up to `size` for as long as they keep coming."""
    taken = [arrived.get()]
    with suppress(queue.Empty):
        while len(taken) < size:
            taken.append(arrived.get(timeout=SECONDS_OF_SILENCE))
    return taken
