"""Requests take turns at a few threads, a small slice each. When all are busy, short requests share a slice."""

import math
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from sightword.results import Translation
from sightword.text.limits import MAX_CHARACTERS

if TYPE_CHECKING:
    from sightword.pipeline.translator import Translator

# Costs are in characters of plain translation.
SLICE_COST = 2000
TEXT_COST, PICTURE_COST = 10, 200
SECONDS_TO_GATHER = 0.01
MAX_WAITING_TEXTS = 1024
# While one slice of a long request is being checked or tried again, the others keep the search full.
LANES_PER_REQUEST = 3


class BusyError(Exception):
    """The server has all the work that it will hold."""


@dataclass(frozen=True)
class Order:
    """`options` are keywords of `translate_batch`."""

    translator: "Translator"
    text: str
    picture: bytes | None = None
    options: dict[str, Any] = field(default_factory=dict)
    answer: "Future[Translation]" = field(default_factory=Future)

    @property
    def cost(self) -> int:
        searched = (len(self.text) + TEXT_COST) * (1 + self.options.get("alternatives", 0))
        return searched + PICTURE_COST * (self.picture is not None)

    def goes_with(self, other: "Order") -> bool:
        return self.translator is other.translator and self.options == other.options


def affordable_alternatives(text: str, asked: int) -> int:
    """A text cannot be divided between slices, so a long one gets fewer."""
    return min(asked, MAX_CHARACTERS // max(len(text), 1))


class Batcher:
    """Each of the `lanes` is a thread, which calls `start_lane` and then translates one slice at a time."""

    def __init__(self, lanes: int = 1, start_lane: Callable[[], None] = lambda: None) -> None:
        self.places_taken = 0
        self._lanes = self._idle = lanes
        self._turns: deque[deque[Order]] = deque()
        self._changed = threading.Condition()
        for _ in range(lanes):
            threading.Thread(target=self._work, args=(start_lane,), daemon=True).start()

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

    def submit(self, orders: Sequence[Order]) -> None:
        """The orders of one request. Cancelling an order's answer withdraws it."""
        orders = sorted(orders, key=lambda order: tuple(map(bool, order.options.values())))
        slices = math.ceil(sum(order.cost for order in orders) / SLICE_COST)
        shares = min(slices, len(orders), self._lanes, LANES_PER_REQUEST)
        with self._changed:
            self._turns.extend(deque(orders[first::shares]) for first in range(shares))
            self._changed.notify(shares)

    def _work(self, start_lane: Callable[[], None]) -> None:
        start_lane()
        while True:
            self._take_turn()

    def _take_turn(self) -> None:
        with self._changed:
            if not self._turns:
                self._changed.wait_for(lambda: self._turns)
                while self._lanes == 1 and len(self._turns) < SLICE_COST // TEXT_COST:
                    if not self._changed.wait(SECONDS_TO_GATHER):
                        break
            self._idle -= 1
            request = self._turns.popleft()
            orders = _cut_slice(request, deque() if self._idle else self._turns)
        _translate(orders)
        with self._changed:
            self._idle += 1
            if request:  # Those that came meanwhile go before its next slice.
                self._turns.append(request)
                self._changed.notify()


def _cut_slice(request: deque[Order], others: deque[deque[Order]]) -> list[Order]:
    """The next orders of `request`, and then such of the `others` as fit in whole."""
    taken = [request.popleft()]
    room = SLICE_COST - taken[0].cost
    while request and request[0].goes_with(taken[0]) and request[0].cost <= room:
        room -= request[0].cost
        taken.append(request.popleft())
    for _ in range(len(others)):
        other = others.popleft()
        cost = sum(order.cost for order in other)
        if cost <= room and all(order.goes_with(taken[0]) for order in other):
            room -= cost
            taken += other
        else:
            others.append(other)
    return taken


def _translate(orders: list[Order]) -> None:
    orders = [order for order in orders if not order.answer.cancelled()]
    if not orders:
        return
    first, texts, pictures = orders[0], [order.text for order in orders], [order.picture for order in orders]
    try:
        results = first.translator.translate_batch(texts, pictures, **first.options)
    except Exception as error:
        if len(orders) > 1:  # Halving finds the text at fault, so that it fails alone.
            _translate(orders[: len(orders) // 2])
            _translate(orders[len(orders) // 2 :])
        elif first.answer.set_running_or_notify_cancel():
            first.answer.set_exception(error)
        return
    for order, result in zip(orders, results, strict=True):
        if order.answer.set_running_or_notify_cancel():
            order.answer.set_result(result)
