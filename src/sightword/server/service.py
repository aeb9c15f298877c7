"""From a request's fields to its answer."""

import asyncio
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from sightword.pipeline.translator import Translation, Translator
from sightword.server.batching import Batcher, Order
from sightword.server.fields import TranslateFields
from sightword.server.languages import Languages

# Checking a picture decodes it, which may take hundreds of megabytes.
PICTURES_CHECKED_AT_ONCE = 2


class Service:
    def __init__(self, translators: Sequence[Translator]) -> None:
        self.languages = Languages(translators)
        self.batcher = Batcher()
        self.checkers = ThreadPoolExecutor(PICTURES_CHECKED_AT_ONCE)

    async def translate(self, fields: TranslateFields) -> dict[str, Any]:
        texts = fields.texts()
        detected = [self.languages.detect(text) for text in texts] if fields.source == "auto" else None
        sources = [guess["language"] for guess in detected] if detected else [fields.source] * len(texts)
        orders = {
            index: Order(translator, text, picture, fields.format == "html", fields.alternatives)
            for index, (text, source, picture) in enumerate(
                zip(texts, sources, fields.pictures(len(texts)), strict=True)
            )
            if (translator := self.languages.translator(source, fields.target))
        }
        done = dict(zip(orders, await self._carry_out(list(orders.values())), strict=True))
        results = [done.get(index) or Translation(text) for index, text in enumerate(texts)]
        answer: dict[str, list[Any]] = {"translatedText": [result.text for result in results]}
        if detected:
            answer["detectedLanguage"] = detected
        if fields.alternatives:
            answer["alternatives"] = [result.alternatives for result in results]
        if fields.image is not None:
            answer["usedImage"] = [result.used_image for result in results]
            answer["choices"] = [result.as_json()["choices"] for result in results]
        return answer if isinstance(fields.q, list) else {key: values[0] for key, values in answer.items()}

    async def _carry_out(self, orders: list[Order]) -> list[Translation]:
        with self.batcher.room_for(len(orders)):
            for order in orders:
                if order.picture is not None:
                    await asyncio.wrap_future(self.checkers.submit(order.translator.check, order.text, order.picture))
            return await asyncio.gather(*(asyncio.wrap_future(self.batcher.submit(order)) for order in orders))
