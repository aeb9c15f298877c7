"""One thread owns the models, and translates the texts of concurrent requests together."""

import queue
import threading
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from sightword.jobs.chunks import take_burst

if TYPE_CHECKING:
    from sightword.pipeline.translator import Translation, Translator

BATCH = 64
MAX_WAITING_TEXTS = 1024


class BusyError(Exception):
    """The server has all the work that it will hold."""


@dataclass(frozen=True)
class Order:
    translator: "Translator"
    text: str
    picture: bytes | None = None
    html: bool = False
    alternatives: int = 0
    answer: "Future[Translation]" = field(default_factory=Future)


class Batcher:
    def __init__(self) -> None:
        self.waiting: queue.Queue[Order] = queue.Queue()
        self.places_taken = 0
        threading.Thread(target=self._work, daemon=True).start()

    @contextmanager
    def room_for(self, count: int) -> Iterator[None]:
        """Holds places for all of a request's texts, or refuses it. For the event loop's thread only."""
        if self.places_taken + count > MAX_WAITING_TEXTS:
            raise BusyError
        self.places_taken += count
        try:
            yield
        finally:
            self.places_taken -= count

    def submit(self, order: Order) -> "Future[Translation]":
        self.waiting.put(order)
        return order.answer

    def _work(self) -> None:
        while True:
            _translate_alike_together(take_burst(self.waiting, BATCH))


def _translate_alike_together(orders: list[Order]) -> None:
    groups: dict[tuple[int, bool, int], list[Order]] = {}
    for order in orders:
        if order.answer.set_running_or_notify_cancel():
            groups.setdefault((id(order.translator), order.html, order.alternatives), []).append(order)
    for group in groups.values():
        _translate(group)


def _translate(orders: list[Order]) -> None:
    first = orders[0]
    texts, pictures = [order.text for order in orders], [order.picture for order in orders]
    try:
        results = first.translator.translate_batch(texts, pictures, html=first.html, alternatives=first.alternatives)
    except Exception as error:
        if len(orders) == 1:
            first.answer.set_exception(error)
        else:  # Halving finds the text at fault, so that it fails alone.
            _translate(orders[: len(orders) // 2])
            _translate(orders[len(orders) // 2 :])
        return
    for order, result in zip(orders, results, strict=True):
        order.answer.set_result(result)
