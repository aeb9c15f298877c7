"""From a request's fields to its answer."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from typing import TYPE_CHECKING, Any, TypeVar

from sightword.results import Translation
from sightword.server.batching import Batcher, Order, affordable_alternatives
from sightword.server.fields import PairFields, TextFields, TranslateFields
from sightword.server.languages import Languages

if TYPE_CHECKING:
    from sightword.pipeline.translator import Formality, Translator

# Decoding a picture or a file may take hundreds of megabytes.
DECODED_AT_ONCE = 2

T = TypeVar("T")
# A translator like the given one, on its models, for another variety of its target or another formality.
Vary = Callable[["Translator", str, "Formality | None"], "Translator"]


async def run_in(threads: Executor, work: Callable[..., T], *arguments: Any) -> T:
    return await asyncio.wrap_future(threads.submit(work, *arguments))


class Service:
    def __init__(self, translators: Sequence["Translator"], vary: Vary, batcher: Batcher) -> None:
        self.languages, self.vary = Languages(translators), vary
        self.batcher = batcher
        self.decoders = ThreadPoolExecutor(DECODED_AT_ONCE)

    async def translate(self, fields: TranslateFields) -> dict[str, Any]:
        texts = fields.texts()
        pictures = fields.pictures(len(texts))
        detected = self.languages.source_for(texts, fields.target) if fields.source == "auto" else None
        results = [Translation(text) for text in texts]
        if translator := await self.translator(detected.language if detected else fields.source, fields):
            with self.batcher.room_for(len(texts)):
                for picture in dict.fromkeys(picture for picture in pictures if picture is not None):
                    await run_in(self.decoders, translator.check, "", picture)
                results = await self.carry_out(
                    [
                        Order(translator, text, picture, _options(fields, text))
                        for text, picture in zip(texts, pictures, strict=True)
                    ]
                )
        answer: dict[str, list[Any]] = {
            "translatedText": [result.text for result in results],
            "review": [[*(detected.review if detected else ()), *result.review] for result in results],
        }
        if detected:
            answer["detectedLanguage"] = [detected.as_json()] * len(texts)
        if fields.alternatives:
            answer["alternatives"] = [result.alternatives for result in results]
        if fields.image is not None:
            answer["usedImage"] = [result.used_image for result in results]
            answer["choices"] = [result.as_json()["choices"] for result in results]
        return answer if isinstance(fields.q, list) else {key: values[0] for key, values in answer.items()}

    async def detect(self, fields: TextFields) -> list[dict[str, Any]]:
        return [self.languages.detect(fields.texts()).as_json()]

    async def translator(self, source: str, fields: PairFields) -> "Translator | None":
        offered = self.languages.translator(source, fields.target)
        if offered is None or (offered.target == fields.target and not fields.formality):
            return offered
        return await run_in(self.decoders, self.vary, offered, fields.target, fields.formality)

    async def carry_out(self, orders: Sequence[Order]) -> list[Translation]:
        """When one fails, or the caller is cancelled, the rest are withdrawn."""
        self.batcher.submit(orders)
        try:
            return await asyncio.gather(*(asyncio.wrap_future(order.answer) for order in orders))
        finally:
            for order in orders:
                order.answer.cancel()


def _options(fields: TranslateFields, text: str) -> dict[str, Any]:
    return fields.keywords(fields.format == "html", affordable_alternatives(text, fields.alternatives))
