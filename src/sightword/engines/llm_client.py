"""The client for any OpenAI-compatible endpoint: concurrent, retried, and never asking the same thing twice."""

import re
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from sightword.data.pictures import picture_digest
from sightword.engines.llm_endpoint import DEFAULT_PARAMETERS, KEY_VARIABLE, Endpoint, read_key
from sightword.engines.llm_journal import Journal, digest
from sightword.engines.llm_messages import Completion, Reply, Request, messages_of, read_completion
from sightword.errors import UserError
from sightword.runtime.progress import log, progress

__all__ = ["Client", "Endpoint", "PicturesRefused", "Reply", "Request", "Usage", "ask_all"]

RETRIES = 5
TIMEOUT_SECONDS = 300
MOST_FAILURES_IN_A_ROW = 10
LIMITS = ("max_tokens", "max_completion_tokens")
# Some servers do not mark a thought that is cut off, and it then looks like a loop.
SECOND_LIMIT = 2048
UNSUPPORTED = re.compile(r"(?i)unsupported|not support|not allowed|not permitted|deprecated")
TEXT_ONLY = re.compile(
    r"(?i)image(?:s|_url| inputs?)? (?:is|are) (?:not|only) supported|(?:support|required for) (?:image|vision)"
    r"|not a multimodal|at most 0 image"
)


class PicturesRefused(UserError):
    """The model reads only text."""


@dataclass
class Usage:
    """Tokens as the endpoint counts them. `reused` replies were saved earlier, and cost nothing."""

    requests: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    reused: int = 0

    def __str__(self) -> str:
        return (
            f"{self.requests:,} requests to the LLM used {self.prompt_tokens:,} prompt tokens and "
            f"{self.completion_tokens:,} completion tokens; {self.reused:,} saved replies were reused."
        )


def ask_all(endpoint: Endpoint, requests: Sequence[Request]) -> list[Reply]:
    client = Client(endpoint)
    try:
        return client.ask_all(requests)
    finally:
        log.info("%s", client.usage)


class Client:
    def __init__(self, endpoint: Endpoint) -> None:
        try:
            import openai
        except ImportError as error:
            raise UserError("This needs the LLM client: in Sightword's checkout, run pip install '.[llm]'") from error
        self.endpoint, self.usage = endpoint, Usage()
        self._journal, self._key, self._lock = Journal(endpoint), read_key(), threading.Lock()
        self._parameters, self._adapts = endpoint.parsed_parameters(), endpoint.parameters == DEFAULT_PARAMETERS
        self._openai = openai.OpenAI(
            base_url=endpoint.url,
            api_key=self._key or "none",
            max_retries=RETRIES,
            timeout=TIMEOUT_SECONDS,
            # A redirect would take the text to a host that the user has not named.
            http_client=openai.DefaultHttpxClient(follow_redirects=False),
            default_headers={"OpenAI-Organization": openai.omit, "OpenAI-Project": openai.omit},
        )

    def ask_all(self, requests: Sequence[Request]) -> list[Reply]:
        """One reply for each request, in order. Each is saved as it arrives, so a stopped run resumes."""
        keys = [digest(one.prompt, one.examples, one.picture and picture_digest(one.picture)) for one in requests]
        with self._journal.opened():
            saved = self._journal.replies
            new = {key: one for key, one in zip(keys, requests, strict=True) if key not in saved}
            self.usage.reused += len(set(keys)) - len(new)
            replies = self._ask_concurrently(new)
        return [
            (replies.get(key) or saved[key]).heard_as_answer_to(one) for key, one in zip(keys, requests, strict=True)
        ]

    def _ask_concurrently(self, requests: dict[str, Request]) -> dict[str, Reply]:
        def ask(key: str) -> tuple[str, Reply]:
            if (reply := self._ask(requests[key])).is_final:
                self._journal.add(key, reply)
            return key, reply

        pool, replies = ThreadPoolExecutor(self.endpoint.concurrency), {}
        # A short run on a new endpoint has told us enough once all of it has failed.
        failures, most_failures = (
            0,
            min(MOST_FAILURES_IN_A_ROW, len(requests) + MOST_FAILURES_IN_A_ROW * bool(self._journal.replies)),
        )
        try:
            with progress(f"Asking {self.endpoint.model}", len(requests)) as advance:
                for future in as_completed([pool.submit(ask, key) for key in requests]):
                    key, reply = future.result()
                    replies[key], failures = reply, failures + 1 if reply.status == "failed" else 0
                    if failures == most_failures:
                        raise UserError(f"The endpoint keeps failing: {reply.text} Run the command again to resume.")
                    advance(1)
        finally:
            # Requests under way are paid for, so their replies are awaited and saved.
            pool.shutdown(cancel_futures=True)
        return replies

    def _ask(self, request: Request) -> Reply:
        """What one request learns of the model's needs holds for those after it."""
        parameters = self._parameters
        while True:
            found = self._post(request, parameters)
            status, text = found.reply
            revised = _revised(parameters, found) if self._adapts else parameters
            if status == "failed" or found.has_thought:
                self._parameters = revised if revised != parameters else self._parameters
            if revised == parameters or status in ("answered", "refused"):
                return Reply(status, self._without_key(text))
            parameters = revised

    def _post(self, request: Request, parameters: dict[str, Any]) -> Completion:
        import openai

        try:
            response = self._openai.chat.completions.with_raw_response.create(
                model=self.endpoint.model, messages=messages_of(request), extra_body=parameters
            )
        except openai.APIStatusError as error:
            return Completion(self._reply_to_error(error, request))
        except openai.APITimeoutError:
            return Completion(Reply("failed", f"no reply in {TIMEOUT_SECONDS} seconds."))
        except openai.APIConnectionError:
            host = urlsplit(self.endpoint.url).netloc
            raise UserError(f"Cannot reach {host}. Run the command again to resume.") from None
        found = read_completion(response.content)
        with self._lock:
            self.usage.requests += 1
            self.usage.prompt_tokens += found.prompt_tokens
            self.usage.completion_tokens += found.completion_tokens
        return found

    def _reply_to_error(self, error: Any, request: Request) -> Reply:
        if error.code in ("content_filter", "content_policy_violation"):
            return Reply("refused")
        problem = f"HTTP {error.status_code}, {' '.join(self._without_key(error.response.text).split())[:300]}."
        if request.picture is not None and TEXT_ONLY.search(problem):
            raise PicturesRefused(f"{self.endpoint.model} takes no pictures: {problem}") from None
        if error.status_code in (401, 403):
            raise UserError(f"The endpoint wants another key in {KEY_VARIABLE}: {problem}") from None
        if error.status_code == 404 or error.response.is_redirect:
            raise UserError(f"Check the model's name, and that the address ends in /v1: {problem}") from None
        return Reply("failed", problem)

    def _without_key(self, text: str) -> str:
        # Local servers take a placeholder such as "x", and that is no secret to cut out of translations.
        return text.replace(self._key, "[key]") if len(self._key) >= 8 else text


def _revised(parameters: dict[str, Any], found: Completion) -> dict[str, Any]:
    """Reasoning models reject a temperature, name the limit otherwise, and use it up in thinking."""
    status, problem = found.reply
    if found.has_thought:
        return {name: value for name, value in parameters.items() if name not in LIMITS}
    if status == "cut off":
        return parameters | {name: SECOND_LIMIT for name in LIMITS if name in parameters}
    if status != "failed" or not UNSUPPORTED.search(problem):
        return parameters
    names = {"max_tokens": "max_completion_tokens"} if "max_tokens" in problem else {}
    kept = {name: value for name, value in parameters.items() if name != "temperature" or name not in problem}
    return {names.get(name, name): value for name, value in kept.items()}
