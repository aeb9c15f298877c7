import base64
import io
import threading
import time

import pytest
from PIL import Image

from sightword.engines.llm_client import Client, Endpoint, Reply, Request, Usage, ask_all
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
    ],
)
def test_final_replies_are_classified_and_not_paid_for_again(response, status):
    with endpoint(lambda _: response) as server:
        assert [ask(server, "a")[0].status, ask(server, "a")[0].status] == [status, status]
        assert len(server.seen) == 1


@pytest.mark.parametrize(
    "broken",
    [
        (200, b'{"choices": ['),
        (200, {"choices": []}),
        (429, {}),
        (400, {}),
        completion("B", "error"),
        completion("B", "abort"),
    ],
)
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
    monkeypatch.setenv("SIGHTWORD_LLM_KEY", KEY)
    responses = {"a": completion(f"Your key is {KEY}"), "b": (401, {"error": f"Bad key {KEY}"})}
    with endpoint(responses.get) as server, pytest.raises(UserError, match="401") as error:
        ask(server, "a", "b")
    assert server.seen[0].headers["Authorization"] == f"Bearer {KEY}"
    assert KEY not in str(error.value) + "".join(path.read_text() for path in empty_cache.glob("llm/*"))


def test_other_keys_are_not_shown_to_the_endpoint(monkeypatch):
    monkeypatch.delenv("SIGHTWORD_LLM_KEY", raising=False)
    for name in ("SIGHTWORD_API_KEY", "OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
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


@pytest.mark.parametrize(
    "response",
    [
        completion("<think>\nA bat?\n</think>\n\nHut"),
        completion("A bat?</think>Hut"),
        completion("Hut", reasoning_content="A bat?"),
        completion(
            [{"type": "thinking", "thinking": [{"type": "text", "text": "?"}]}, {"type": "text", "text": "Hut"}]
        ),
    ],
)
def test_thinking_is_left_out(response):
    with endpoint(lambda _: response) as server:
        assert ask(server, "a") == [Reply("answered", "Hut")]


def test_a_reasoning_model_gets_the_parameters_that_it_takes():
    def respond(_):
        body = server.seen[-1].body
        if "max_tokens" in body:
            return 400, {"error": {"message": "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens'."}}
        if "temperature" in body:
            return 400, {"error": {"message": "Unsupported value: 'temperature' does not support 0."}}
        return completion("", "length", reasoning="Well") if "max_completion_tokens" in body else completion("done")

    with endpoint(respond) as server:
        assert ask(server, "a", "b") == [Reply("answered", "done")] * 2
        assert len(server.seen) == 5
        with pytest.raises(UserError, match="temperature"):
            ask_all(Endpoint(server.url, "m", '{"temperature": 0.5}'), [Request("a")])


@pytest.mark.parametrize("response", [completion("Ein Hu", "length"), completion("<think>Well", "stop")])
def test_a_reply_that_is_cut_off_gets_more_room_once_and_is_not_kept(response):
    with endpoint(lambda _: response) as server:
        assert ask(server, "a") == ask(server, "a") == [Reply("cut off")]
    assert [seen.body.get("max_tokens") == 512 for seen in server.seen] == [True, False] * 2


def test_retry_after_is_waited_for(monkeypatch):
    waits, script = [], iter([(429, {}, {"Retry-After": "17"}), completion("done")])
    monkeypatch.setattr(time, "sleep", waits.append)
    with endpoint(lambda _: next(script)) as server:
        assert ask(server, "a") == [Reply("answered", "done")]
    assert sum(waits) == pytest.approx(17, abs=2)


def test_a_redirect_is_not_followed():
    with (
        endpoint(echo) as other,
        endpoint(lambda _: (307, {}, {"Location": f"{other.url}/chat/completions"})) as server,
    ):
        with pytest.raises(UserError, match="307"):
            ask(server, "a")
        assert not other.seen


def test_tokens_are_counted_and_a_cache_that_cannot_be_written_stops_nothing(empty_cache):
    empty_cache.write_text("")
    with endpoint(echo) as server:
        client = Client(Endpoint(server.url, "m"))
        client.ask_all([Request("a"), Request("b")])
        assert client.ask_all([Request("a")]) == [Reply("answered", "A")]
    assert client.usage == Usage(requests=2, prompt_tokens=60, completion_tokens=14, reused=1)
