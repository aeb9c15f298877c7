"""The default model of each language pair. Reading this table needs no torch."""

from sightword.errors import UserError
from sightword.model.pretrained_vocabularies import T5_LANGUAGES

T5 = "google-t5/t5-base"
# One adapter of T5 for both languages. Users' adapters may lie over it, so other weights need another name.
PRODUCTS = "products-en"
PRODUCTS_TARGETS = ("de", "fr")
# With their real weights. OPUS-MT has been run only as small random checkpoints.
HAVE_BEEN_RUN = (PRODUCTS, T5)

OPUS_MT = "Helsinki-NLP/opus-mt-"
# The languages of each model, by the end of its name. The tc-big models are the newer and larger ones.
FROM_ENGLISH = {
    **{f"tc-big-en-{code}": code for code in ("ar", "bg", "el", "es", "et", "fi", "hu", "it", "lt", "lv", "pt", "tr")},
    **{f"en-{code}": code for code in ("he", "hi", "id", "nl", "sk", "vi", "zh")},
    "tc-big-en-cat_oci_spa": "ca",
    "tc-big-en-ces_slk": "cs",
    "tc-big-en-gmq": "da is nb nn no sv",
    "tc-big-en-zle": "be ru uk",
    "en-zlw": "pl",
}
INTO_ENGLISH = {
    **{f"tc-big-{code}-en": code for code in ("ar", "bg", "el", "et", "fi", "fr", "he", "hu", "it", "lt", "lv")},
    **{f"{code}-en": code for code in ("de", "ja", "ko", "nl", "th", "tr", "vi", "zh")},
    "tc-big-cat_oci_spa-en": "ca es",
    "tc-big-ces_slk-en": "cs",
    "tc-big-gmq-en": "da is nb nn no sv",
    "tc-big-zle-en": "be ru uk",
    "tc-big-zlw-en": "pl",
    "ROMANCE-en": "pt ro",
}
MODELS: dict[tuple[str, str], str | None] = {
    **{("en", code): T5 for code in T5_LANGUAGES},
    **{("en", code): OPUS_MT + name for name, codes in FROM_ENGLISH.items() for code in codes.split()},
    ("en", "ja"): "Helsinki-NLP/opus-tatoeba-en-ja",  # opus-mt-en-jap has read only the Bible
    ("en", "ko"): None,  # opus-mt-tc-big-en-ko is published with the wrong vocabulary, and writes nonsense
    **{(code, "en"): OPUS_MT + name for name, codes in INTO_ENGLISH.items() for code in codes.split()},
}


def default_model(source: str, target: str) -> str:
    """For a pair that the table lacks, the name that its OPUS-MT model has if there is one."""
    if source == "en" and target in PRODUCTS_TARGETS:
        return PRODUCTS
    if name := MODELS.get((source, target), f"{OPUS_MT}{source}-{target}"):
        return name
    raise UserError(f"OPUS-MT has no working model from {source} to {target}. Use an LLM, with --endpoint and --llm.")
