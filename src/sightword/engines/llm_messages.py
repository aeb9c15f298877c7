"""The body of a chat completion's request, and what its response says."""

import base64
import io
import json
import re
from typing import Any, Literal, NamedTuple

from sightword.data.pictures import Picture, open_picture

LONGEST_PICTURE_SIDE = 1024
FINISHED = (None, "", "stop", "eos", "eos_token", "end_turn", "stop_sequence")
OUT_OF_TOKENS = ("length", "model_length", "max_tokens")
# A chat template may write the opening tag itself, so that the reply has only the closing one.
THOUGHT = re.compile(r"(?s)\A.*(?:</think(?:ing)?>|\[/THINK\])")
UNFINISHED_THOUGHT = re.compile(r"<think(?:ing)?>|\[THINK\]")
# Many models decline in prose and do not mark it.
REFUSAL = re.compile(
    r"(?:\W*(?:I['’]m sorry|I am sorry|sorry|I apologi[sz]e|unfortunately)\W+(?:but )?)?"
    r"I(?: can['’]?t| cannot| won['’]t|(?:['’]m| am) (?:unable|not able) to) "
    r"(?:help with|help you with|assist|comply|fulfil|translate|provide|identify|process)",
    re.IGNORECASE,
)


class Request(NamedTuple):
    prompt: str
    picture: Picture | None = None
    examples: tuple[tuple[str, str], ...] = ()  # earlier prompts, each with the reply it should get
    may_sound_like_refusal: bool = False  # the right reply could be "I can't help with that."


class Reply(NamedTuple):
    """If it "failed", nothing came back and `text` says why."""

    status: Literal["answered", "refused", "cut off", "failed"]
    text: str = ""

    @property
    def is_final(self) -> bool:
        """Whether to keep it. Any other is asked for again by the next run."""
        return (self.status, bool(self.text)) in (("answered", True), ("refused", False))

    def heard_as_answer_to(self, request: Request) -> "Reply":
        declines = self.status == "answered" and REFUSAL.match(self.text) and not request.may_sound_like_refusal
        return Reply("refused", self.text) if declines else self


class Completion(NamedTuple):
    reply: Reply
    has_thought: bool = False
    prompt_tokens: int = 0
    completion_tokens: int = 0


def messages_of(request: Request) -> list[Any]:
    """There is no system message, which some chat templates reject."""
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


def read_completion(body: bytes) -> Completion:
    try:
        return _completion(json.loads(body))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return Completion(Reply("failed", "its reply is not a chat completion."))


def _completion(response: Any) -> Completion:
    choice, usage = response["choices"][0], response.get("usage") or {}
    message, ending = choice["message"], choice.get("finish_reason")
    content = message.get("content") or ""
    parts = [{"type": "text", "text": content}] if isinstance(content, str) else content
    kinds = {part.get("type") for part in parts}
    written = "".join(part["text"] for part in parts if part.get("type") in ("text", "output_text"))
    text = THOUGHT.sub("", written).strip()
    is_thinking = bool(UNFINISHED_THOUGHT.match(text))
    has_thought = any(
        (
            is_thinking or text != written.strip() or "thinking" in kinds,
            message.get("reasoning_content") or message.get("reasoning"),
            (usage.get("completion_tokens_details") or {}).get("reasoning_tokens"),
        )
    )
    if message.get("refusal") or "refusal" in kinds or ending == "content_filter":
        reply = Reply("refused")
    elif ending in OUT_OF_TOKENS or is_thinking:
        reply = Reply("cut off")
    elif ending in FINISHED:
        reply = Reply("answered", text)
    else:
        reply = Reply("failed", f"its reply ended with {str(ending)[:40]!r}.")
    return Completion(reply, has_thought, *(int(usage.get(f"{kind}_tokens") or 0) for kind in ("prompt", "completion")))
