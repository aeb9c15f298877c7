import json
import queue
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import httpx2

from sightword.errors import UserError
from sightword.server import batching
from sightword.server.batching import Batcher, Order
from tests.echo import Echo

GOOD = {"q": "A bat.", "source": "en", "target": "de"}
NEWS = [f"{number} {'word ' * 25}" for number in range(250)]
PATIENCE = 60


class Held(Echo):
    """Stays in its first batch until released. It refuses any batch with the text `bad`."""

    def __init__(self):
        super().__init__()
        self.entered, self.release = threading.Event(), threading.Event()

    def translate_batch(self, texts, images, **options):
        self.entered.set()
        assert self.release.wait(PATIENCE)
        if "bad" in texts:
            raise UserError("bad text")
        return super().translate_batch(texts, images, **options)


def submit(batcher, echo, texts, **options):
    orders = [Order(echo, text, options=options) for text in texts]
    batcher.submit(orders)
    return [order.answer for order in orders]


def test_a_short_request_waits_for_one_small_slice_of_a_long_one():
    for alternatives in (0, 10):
        echo, batcher = Held(), Batcher()
        long = submit(batcher, echo, NEWS, alternatives=alternatives)
        echo.entered.wait(PATIENCE)
        submit(batcher, echo, ["short"], alternatives=alternatives)
        echo.release.set()
        assert [answer.result(PATIENCE).text for answer in long] == [f"{text} [de]" for text in NEWS]
        assert echo.batches[1] == ["short"] and len(echo.batches[0]) < len(NEWS) / 15 / (1 + alternatives)


def test_with_several_lanes_a_short_request_is_answered_while_a_long_one_is_held():
    slow, batcher = Held(), Batcher(lanes=batching.LANES_PER_REQUEST + 1)
    long = submit(batcher, slow, NEWS)
    slow.entered.wait(PATIENCE)
    assert submit(batcher, Echo(), ["short"])[0].result(PATIENCE).text == "short [de]"
    assert not any(answer.done() for answer in long)
    slow.release.set()
    assert [answer.result(PATIENCE).text for answer in long] == [f"{text} [de]" for text in NEWS]


def test_long_requests_take_turns():
    echo, batcher = Held(), Batcher()
    submit(batcher, echo, ["a" * 1500] * 3)
    echo.entered.wait(PATIENCE)
    last = submit(batcher, echo, ["b" * 1500] * 3)[-1]
    echo.release.set()
    last.result(PATIENCE)
    assert [batch[0][0] for batch in echo.batches] == list("ababab")


def test_short_requests_share_a_slice_if_their_options_agree_and_a_bad_one_fails_alone():
    echo, batcher = Held(), Batcher()
    submit(batcher, echo, ["first"])
    echo.entered.wait(PATIENCE)
    texts = ("a", "html", "b", "gone", "bad", "c")
    answers = {text: submit(batcher, echo, [text], html=text == "html")[0] for text in texts}
    answers["gone"].cancel()
    echo.release.set()
    assert answers["html"].result(PATIENCE).text == "html [de html]"
    assert isinstance(answers["bad"].exception(), UserError)
    assert echo.batches == [["first"], ["a", "b"], ["c"], ["html"]]


def test_the_work_of_a_client_that_leaves_stops_after_the_slice_under_way(start_server, monkeypatch):
    submitted, withdrawn, original = queue.Queue(), threading.Event(), Batcher.submit
    monkeypatch.setattr(Batcher, "submit", lambda self, orders: (submitted.put(orders), original(self, orders)))
    echo = Held()
    address, body = start_server([echo]), json.dumps(GOOD | {"q": NEWS})
    with socket.create_connection(("127.0.0.1", urlsplit(address).port)) as connection:
        head = f"POST /translate HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(body)}\r\n\r\n"
        connection.sendall((head + body).encode())
        submitted.get(timeout=PATIENCE)[-1].answer.add_done_callback(lambda _: withdrawn.set())
        echo.entered.wait(PATIENCE)
    assert withdrawn.wait(PATIENCE)
    echo.release.set()
    httpx2.post(f"{address}/translate", json=GOOD | {"q": ["x" * 1500] * 2}, trust_env=False, timeout=PATIENCE)
    assert [batch[0][0] for batch in echo.batches] == ["0", "x", "x"]


def test_a_full_queue_answers_429_and_recovers(start_server, monkeypatch):
    monkeypatch.setattr(batching, "MAX_WAITING_TEXTS", 2)
    echo = Held()
    with httpx2.Client(base_url=start_server([echo]), trust_env=False) as client, ThreadPoolExecutor() as pool:
        first = pool.submit(client.post, "/translate", json=GOOD | {"q": ["a", "b"]}, timeout=PATIENCE)
        echo.entered.wait(PATIENCE)
        refused = client.post("/translate", json=GOOD)
        echo.release.set()
        assert (refused.status_code, refused.headers["retry-after"]) == (429, "1") and refused.json()["error"]
        assert first.result().status_code == client.post("/translate", json=GOOD).status_code == 200


def test_a_text_too_long_for_many_alternatives_gets_fewer(start_server):
    request = GOOD | {"q": ["a" * 10_000, "b" * 3000, "c" * 1000], "alternatives": 10}
    answer = httpx2.post(f"{start_server([Echo()])}/translate", json=request, trust_env=False).json()
    assert list(map(len, answer["alternatives"])) == [1, 3, 10]
