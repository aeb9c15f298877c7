"""The models that come with the package. Listing them needs no torch."""

import json
from dataclasses import dataclass
from pathlib import Path

from sightword.runtime.storage import MODEL_HEADER

SHIPPED = Path(__file__).parent.parent / "shipped"
# What files of format 1 meant by these names.
RENAMED = {"consqa-en-de": "distilled-en-de", "consqa-en-fr": "distilled-en-fr"}


@dataclass(frozen=True)
class ShippedModel:
    name: str
    source: str
    target: str
    megabytes: float
    summary: str
    card: Path


def shipped_models() -> list[ShippedModel]:
    return [_describe(header) for header in sorted(SHIPPED.glob(f"*/{MODEL_HEADER}"))]


def _describe(header: Path) -> ShippedModel:
    folder, stored = header.parent, json.loads(header.read_bytes())
    size = sum(path.stat().st_size for path in folder.iterdir())
    card = folder / "README.md"
    summary = card.read_text("utf-8").split("\n\n")[1]  # the paragraph under the title
    return ShippedModel(folder.name, stored["source"], stored["target"], round(size / 1e6, 1), summary, card)
