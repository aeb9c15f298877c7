"""The default model of each language pair."""

from sightword.model.pretrained_vocabularies import T5_LANGUAGES
from sightword.model.saving import HEADER
from sightword.model.shipped import SHIPPED

T5 = "google-t5/t5-base"
# One adapter of T5 for both languages. Users' adapters may lie over it, so other weights need another name.
PRODUCTS = "products-en"
PRODUCTS_TARGETS = ("de", "fr")
OPUS_MT = "Helsinki-NLP/opus-mt-"
# Pairs whose OPUS-MT repository is not named after them.
OPUS_MT_NAMES = {
    **{pair: f"tc-big-{pair}" for pair in ("en-tr", "en-pt", "en-lt", "en-lv", "el-en", "he-en", "lt-en")},
    "en-pl": "en-zlw",
    "pt-en": "ROMANCE-en",
    "ro-en": "ROMANCE-en",
}


def default_model(source: str, target: str) -> str:
    if source == "en" and target in PRODUCTS_TARGETS and (SHIPPED / PRODUCTS / HEADER).exists():  # TEMPORARY
        return PRODUCTS
    if source == "en" and target in T5_LANGUAGES:
        return T5
    return OPUS_MT + OPUS_MT_NAMES.get(f"{source}-{target}", f"{source}-{target}")
