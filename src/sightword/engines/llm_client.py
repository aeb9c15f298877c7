"""The client for any OpenAI-compatible endpoint: concurrent, retried, and never asking the same thing twice."""

import base64
import hashlib
import io
import json
import os
import re
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple
from urllib.parse import urlsplit

from filelock import FileLock

from sightword.data.pictures import Picture, open_picture, picture_digest
from sightword.errors import UserError
from sightword.runtime.progress import log, progress
from sightword.runtime.storage import cache_folder

FORMAT = 1
KEY_VARIABLE = "SIGHTWORD_API_KEY"
RETRIES = 5
TIMEOUT_SECONDS = 300
MOST_FAILURES_IN_A_ROW = 10
LONGEST_PICTURE_SIDE = 1024
# Many models decline in prose and do not mark it.
REFUSAL = re.compile(
    r"(?:\W*(?:I['’]m sorry|I am sorry|sorry|I apologi[sz]e|unfortunately)\W+(?:but )?)?"
    r"I(?: can['’]?t| cannot| won['’]t|(?:['’]m| am) (?:unable|not able) to) "
    r"(?:help with|assist|comply|fulfil|translate|provide|identify|process)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Endpoint:
    """`parameters` is a JSON object that is added to each request."""

    url: str
    model: str
    parameters: str = "{}"
    concurrency: int = 8


class Request(NamedTuple):
    prompt: str
    picture: Picture | None = None
    examples: tuple[tuple[str, str], ...] = ()  # earlier prompts, each with the reply it should get


class Reply(NamedTuple):
    """Only "failed" is not final: nothing came back, `text` says why, and the next run asks again."""

    status: Literal["answered", "refused", "cut off", "failed"]
    text: str = ""


def ask_all(endpoint: Endpoint, requests: Sequence[Request]) -> list[Reply]:
    """One reply for each request, in order. Each is saved as it arrives, so a stopped run resumes."""
    client = _Client(endpoint)
    keys = [_digest(one.prompt, one.examples, one.picture and picture_digest(one.picture)) for one in requests]
    name = _digest(FORMAT, endpoint.url.rstrip("/"), endpoint.model, client.parameters)
    path = cache_folder("llm") / f"{name}.jsonl"
    # A second process waits here, and then finds its replies already paid for.
    with FileLock(path.with_suffix(".lock")):
        journal = _Journal(path)
        new = {key: one for key, one in zip(keys, requests, strict=True) if key not in journal.replies}
        log.info("%s of %s requests need no new reply.", f"{len(keys) - len(new):,}", f"{len(keys):,}")
        _ask_concurrently(client, new, journal)
    return [journal.replies[key] for key in keys]


def _digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:32]


class _Journal:
    """Replies, appended to a file one line each. A line torn by a kill is passed over."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.lock = threading.Lock()
        self.replies: dict[str, Reply] = {}
        path.touch(mode=0o600)
        for line in path.read_bytes().splitlines():
            try:
                key, status, text = json.loads(line)
            except ValueError:
                continue
            self.replies[key] = Reply(status, text)

    def add(self, key: str, reply: Reply) -> Reply:
        with self.lock:
            self.replies[key] = reply
            if reply.status != "failed":
                with self.path.open("a", encoding="ascii") as file:
                    file.write("\n" + json.dumps([key, *reply]))
        return reply


def _ask_concurrently(client: "_Client", requests: dict[str, Request], journal: _Journal) -> None:
    def ask(key: str) -> Reply:
        return journal.add(key, client.ask(requests[key]))

    pool = ThreadPoolExecutor(client.endpoint.concurrency)
    # A short run on a new endpoint has told us enough once all of it has failed.
    failures, most_failures = 0, min(MOST_FAILURES_IN_A_ROW, len(journal.replies) + len(requests))
    try:
        with progress(f"Asking {client.endpoint.model}", len(requests)) as advance:
            for future in as_completed([pool.submit(ask, key) for key in requests]):
                reply = future.result()
                failures = failures + 1 if reply.status == "failed" else 0
                if failures == most_failures:
                    raise UserError(f"The endpoint keeps failing: {reply.text} Run the command again to resume.")
                advance(1)
    finally:
        # Requests under way are paid for, so their replies are awaited and saved.
        pool.shutdown(cancel_futures=True)


class _Client:
    def __init__(self, endpoint: Endpoint) -> None:
        try:
            import openai
        except ImportError as error:
            raise UserError("This needs the LLM client: in Sightword's checkout, run pip install '.[llm]'") from error
        if not re.fullmatch(r"https?://[^\s/?#@]+(/[^\s?#]*)?", endpoint.url):
            raise UserError(
                f"The endpoint must be an address such as http://localhost:8000/v1. A key goes in {KEY_VARIABLE}."
            )
        self.endpoint = endpoint
        self.parameters = _parse_parameters(endpoint.parameters)
        # OPENAI_API_KEY and its companions are meant for one company, and this endpoint may be anyone's.
        self.key = os.environ.get(KEY_VARIABLE, "").strip()
        if not re.fullmatch(r"[!-~]*", self.key):
            raise UserError(f"{KEY_VARIABLE} has a space or a character that no key has.")
        self.openai = openai.OpenAI(
            base_url=endpoint.url,
            api_key=self.key or "none",
            max_retries=RETRIES,
            timeout=TIMEOUT_SECONDS,
            default_headers={"OpenAI-Organization": openai.omit, "OpenAI-Project": openai.omit},
        )

    def ask(self, request: Request) -> Reply:
        import openai

        try:
            response = self.openai.chat.completions.with_raw_response.create(
                model=self.endpoint.model,
                messages=_messages(request),
                extra_body=self.parameters,
            )
        except openai.APIStatusError as error:
            return self._reply_to_error(error)
        except openai.APITimeoutError:
            return Reply("failed", f"no reply in {TIMEOUT_SECONDS} seconds.")
        except openai.APIConnectionError:
            host = urlsplit(self.endpoint.url).netloc
            raise UserError(f"Cannot reach {host}. Run the command again to resume.") from None
        reply = _read_reply(response.content)
        return reply._replace(text=self._without_key(reply.text))

    def _reply_to_error(self, error: Any) -> Reply:
        if error.code in ("content_filter", "content_policy_violation"):
            return Reply("refused")
        problem = f"HTTP {error.status_code}, {' '.join(self._without_key(error.response.text).split())[:300]}."
        if error.status_code in (401, 403):
            raise UserError(f"The endpoint wants another key in {KEY_VARIABLE}: {problem}") from None
        if error.status_code == 404:
            raise UserError(f"Check the model's name, and that the address ends in /v1: {problem}") from None
        return Reply("failed", problem)

    def _without_key(self, text: str) -> str:
        # Local servers take a placeholder such as "x", and that is no secret to cut out of translations.
        return text.replace(self.key, "[key]") if len(self.key) >= 8 else text


def _parse_parameters(text: str) -> dict[str, Any]:
    try:
        return {**json.loads(text)}
    except (ValueError, TypeError) as error:
        raise UserError('The parameters must be a JSON object, such as {"temperature": 0}.') from error


def _messages(request: Request) -> list[Any]:
    turns = [*(turn for example in request.examples for turn in example), _content(request)]
    return [{"role": ("user", "assistant")[index % 2], "content": turn} for index, turn in enumerate(turns)]


def _content(request: Request) -> Any:
    if request.picture is None:
        return request.prompt
    image = open_picture(request.picture, LONGEST_PICTURE_SIDE).copy()
    image.thumbnail((LONGEST_PICTURE_SIDE, LONGEST_PICTURE_SIDE))
    image.info.clear()  # Only the pixels leave this machine.
    file = io.BytesIO()
    image.save(file, "JPEG", quality=90)
    address = f"data:image/jpeg;base64,{base64.b64encode(file.getvalue()).decode()}"
    return [{"type": "text", "text": request.prompt}, {"type": "image_url", "image_url": {"url": address}}]


def _read_reply(body: bytes) -> Reply:
    try:
        choice = json.loads(body)["choices"][0]
        text = (choice["message"].get("content") or "").rpartition("</think>")[2].strip()
    except (ValueError, LookupError, TypeError, AttributeError):
        return Reply("failed", "its reply is not a chat completion.")
    if choice["message"].get("refusal") or choice.get("finish_reason") == "content_filter" or REFUSAL.match(text):
        return Reply("refused", text)
    return Reply("cut off" if choice.get("finish_reason") == "length" else "answered", text)
