"""Bringing a file, raw or already tokenised, into the form that a scoring protocol compares."""

import re
import unicodedata
from collections.abc import Sequence

from sightword.errors import UserError

PROTOCOLS = ("sacrebleu", "multi30k")

# A space before ! ? : ; is ordinary French, so only full stops and commas count as evidence.
_TOKENISED = re.compile(r" [.,](?= |$)|&apos; | &apos;|(?<!\S)&quot;(?!\S)")
_RAW = re.compile(r"\w,(?= )|\w[.!?]$")


def is_tokenised(lines: Sequence[str]) -> bool:
    """Whether punctuation mostly stands apart from words. One line says little, so the file decides."""
    apart = sum(len(_TOKENISED.findall(line)) for line in lines)
    return apart > sum(len(_RAW.findall(line)) for line in lines)


def prepare(lines: Sequence[str], language: str, protocol: str) -> list[str]:
    """Raw text for `sacrebleu`; for `multi30k`, the form of that corpus's `lc.norm.tok` files."""
    if protocol not in PROTOCOLS:
        raise UserError(f"There is no protocol '{protocol}'. Choose sacrebleu or multi30k.")
    lines = [unicodedata.normalize("NFC", line).strip() for line in lines]
    tokenised = is_tokenised(lines)
    if protocol == "sacrebleu" and not tokenised:
        return lines

    from sacremoses import MosesDetokenizer, MosesPunctNormalizer, MosesTokenizer

    joiner = MosesDetokenizer(language)
    if protocol == "sacrebleu":
        return [joiner.detokenize(line.split()) for line in lines]
    splitter = MosesTokenizer(language)
    if tokenised:
        # Moses may have run with or without escaping; this makes both look the same.
        return [splitter.escape_xml(joiner.unescape_xml(line.lower())) for line in lines]
    normaliser = MosesPunctNormalizer(language)
    return [splitter.tokenize(normaliser.normalize(line.lower()), return_str=True) for line in lines]
