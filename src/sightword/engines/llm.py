"""An LLM behind the OpenAI protocol as an engine."""

from collections.abc import Sequence

import regex

from sightword.engines import llm_messages
from sightword.engines.llm_client import Client, PicturesRefused
from sightword.engines.llm_endpoint import Endpoint
from sightword.engines.llm_messages import Reply
from sightword.engines.llm_prompt import prompt_for
from sightword.engines.protocol import Draft, Effort, Request
from sightword.languages.codes import Locale
from sightword.runtime.progress import log
from sightword.text.alphabet import Alphabet
from sightword.text.limits import NOT_A_CHARACTER
from sightword.text.sentences import tidy

# "I can't help with that" is the right English for some sentences, and nearly all of those have one of these.
NEGATION = regex.compile(
    r"(?i)\b(?:nicht|kein\w*|leider|n[eio]|n['’]\w+|non|not|cannot|can['’]t|não|nie|niet|geen|nu|inte|ikke|e[in]|nem|"
    r"ne[mlu]\w+|не|δεν|tidak|không|لا|לא|नहीं)\b|[不无無없못]|ない|ません|ไม่"
)
WRAPPED = regex.compile(r"""(?s)```\w*\n(.+)```|"([^"]+)"|“([^“”]+)”|„([^„“]+)“|«([^«»]+)»|\*\*([^*]+)\*\*""")


class AnyText:
    """The alphabet of a model that reads bytes."""

    placeholders: Sequence[str] = tuple(f"X{number}" for number in range(1, 10))
    knows_names = True

    def can_spell(self, text: str) -> bool:
        return True

    def is_rare(self, word: str) -> bool:
        return False


ANY_TEXT = AnyText()


class LlmEngine:
    """It gives one draft, whatever the effort. `alphabet` is that of the engine with which it shares sentences."""

    def __init__(self, endpoint: Endpoint, source: Locale, target: Locale, alphabet: Alphabet = ANY_TEXT) -> None:
        self.client, self.alphabet, self.sees = Client(endpoint), alphabet, True
        self._source, self._target = source, target

    def translate(self, requests: Sequence[Request], effort: Effort, count: int) -> list[list[Draft]]:
        try:
            replies = self.replies(requests)
        except PicturesRefused as error:
            log.warning("%s It is told what they show instead.", error)
            self.sees = False
            replies = self.replies(requests)
        if failed := [reply.text for reply in replies if reply.status == "failed"]:
            log.warning("%d of the requests to the LLM failed: %s", len(failed), failed[0])
        return [[Draft(reply.text)] if reply.status == "answered" else [] for reply in replies]

    def replies(self, requests: Sequence[Request]) -> list[Reply]:
        replies = self.client.ask_all(list(map(self._asked, requests))) if requests else []
        return [_unwrapped(reply, request.sentence.text) for reply, request in zip(replies, requests, strict=True)]

    def _asked(self, request: Request) -> llm_messages.Request:
        picture = request.picture.picture if request.picture and self.sees else None
        prompt = prompt_for(request, self._source, self._target, picture is not None)
        may_decline = self._target.language == "en" and bool(NEGATION.search(request.sentence.text))
        return llm_messages.Request(prompt, picture, may_sound_like_refusal=may_decline)


def _unwrapped(reply: Reply, source: str) -> Reply:
    """Quotation marks or a code fence around the whole are dropped. Any other addition is for the checks to find."""
    if reply.status != "answered":
        return reply
    wrapped = None if WRAPPED.fullmatch(source) else WRAPPED.fullmatch(reply.text)
    text = NOT_A_CHARACTER.sub("", wrapped[wrapped.lastindex or 0] if wrapped else reply.text)
    return (
        Reply("answered", "\n".join(filter(None, map(tidy, text.splitlines())))) if text.strip() else Reply("refused")
    )
