import base64
import io
import threading

import pytest
from PIL import Image

from sightword.engines.llm_client import Endpoint, Reply, Request, ask_all
from sightword.errors import UserError
from tests.endpoint import completion, endpoint

pytestmark = pytest.mark.usefixtures("empty_cache")
KEY = "sk-test-0123456789"


def ask(server, *prompts, model="m", concurrency=1):
    return ask_all(Endpoint(server.url, model, concurrency=concurrency), [Request(one) for one in prompts])


def echo(prompt):
    return completion(prompt.upper())


def test_requests_run_together_and_replies_keep_their_order():
    together = threading.Barrier(4, timeout=30)

    def respond(prompt):
        together.wait()
        return echo(prompt)

    with endpoint(respond) as server:
        assert [reply.text for reply in ask(server, *"abcd", concurrency=4)] == list("ABCD")


def test_nothing_is_asked_twice_of_one_model():
    with endpoint(echo) as server:
        ask(server, "a", "b", "a")
        assert [reply.text for reply in ask(server, "b", "c", "a")] == list("BCA")
        assert len(server.seen) == 3
        ask(server, "a", model="another")
        assert len(server.seen) == 4


def test_rate_limits_and_server_errors_are_retried():
    script = iter([(429, {}), (429, {}), (503, {}), completion("done")])
    with endpoint(lambda _: next(script)) as server:
        assert ask(server, "a") == [Reply("answered", "done")]


@pytest.mark.parametrize(
    ("response", "status"),
    [
        (completion(None, refusal="No."), "refused"),
        (completion("", "content_filter"), "refused"),
        (completion("I'm sorry, but I can't help with that."), "refused"),
        ((400, {"error": {"code": "content_policy_violation"}}), "refused"),
        (completion("I'm sorry, I can't come today."), "answered"),
        (completion("Ein Hu", "length"), "cut off"),
    ],
)
def test_final_replies_are_classified_and_not_paid_for_again(response, status):
    with endpoint(lambda _: response) as server:
        assert [ask(server, "a")[0].status, ask(server, "a")[0].status] == [status, status]
        assert len(server.seen) == 1


@pytest.mark.parametrize("broken", [(200, b'{"choices": ['), (200, {"choices": []}), (429, {}), (400, {})])
def test_a_failed_line_is_asked_again_by_the_next_run(broken):
    failing = {"b"}
    with endpoint(lambda prompt: broken if prompt in failing else echo(prompt)) as server:
        assert [reply.status for reply in ask(server, *"abc")] == ["answered", "failed", "answered"]
        failing.clear()
        server.seen.clear()
        assert [reply.text for reply in ask(server, *"abc")] == list("ABC")
        assert len(server.seen) == 1


def test_an_endpoint_that_always_fails_stops_the_run():
    with endpoint(lambda _: (400, {"error": "no such parameter"})) as server:
        with pytest.raises(UserError, match="no such parameter"):
            ask(server, *map(str, range(500)))
        assert len(server.seen) < 500


def test_a_reply_torn_by_a_kill_costs_only_itself(empty_cache):
    with endpoint(echo) as server:
        ask(server, "a", "b")
        (journal,) = empty_cache.glob("llm/*.jsonl")
        journal.write_bytes(journal.read_bytes()[:-5])
        assert [reply.text for reply in ask(server, "a", "b")] == ["A", "B"]
        ask(server, "a", "b")
        assert len(server.seen) == 3


def test_the_key_goes_to_the_endpoint_and_nowhere_else(monkeypatch, empty_cache):
    monkeypatch.setenv("SIGHTWORD_API_KEY", KEY)
    responses = {"a": completion(f"Your key is {KEY}"), "b": (401, {"error": f"Bad key {KEY}"})}
    with endpoint(responses.get) as server, pytest.raises(UserError, match="401") as error:
        ask(server, "a", "b")
    assert server.seen[0].headers["Authorization"] == f"Bearer {KEY}"
    assert KEY not in str(error.value) + "".join(path.read_text() for path in empty_cache.glob("llm/*"))


def test_an_openai_account_is_not_shown_to_other_endpoints(monkeypatch):
    monkeypatch.delenv("SIGHTWORD_API_KEY", raising=False)
    for name in ("OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, KEY)
    with endpoint(echo) as server:
        ask(server, "a")
    assert KEY not in str(server.seen[0].headers)


def test_a_picture_is_sent_upright_and_without_its_metadata(tmp_path):
    exif = Image.Exif()
    exif[0x0112], exif[0x013B] = 6, "A photographer"
    Image.new("RGB", (2000, 1000)).save(tmp_path / "photo.jpg", exif=exif, comment="private")
    with endpoint(echo) as server:
        ask_all(Endpoint(server.url, "m"), [Request("a", tmp_path / "photo.jpg"), Request("a")])
    (content,) = (c for c in (one.body["messages"][0]["content"] for one in server.seen) if c != "a")
    sent = base64.b64decode(content[1]["image_url"]["url"].partition(",")[2])
    assert Image.open(io.BytesIO(sent)).size == (512, 1024)
    assert b"photographer" not in sent and b"private" not in sent


def test_an_address_that_is_not_one_is_refused():
    with pytest.raises(UserError, match="must be an address"):
        ask_all(Endpoint("", "m"), [Request("a")])
