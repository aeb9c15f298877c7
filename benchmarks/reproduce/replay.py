"""General text as the bare t5-base translates it. Training on it keeps an adapter from forgetting."""

import json
import random
import tarfile
from pathlib import Path

import regex

from sightword.model.loading import T5, load_model
from sightword.search.beam import beam_search

# More than half of the OANC is biomedical.
GENERAL = ("travel_guides", "911report", "non-fiction", "government/Media")
SENTENCE = regex.compile(r"(?<=[a-z]{3}\. )[A-Z][a-z ][A-Za-z\d ,'$%-]{35,150}[a-z]{3}\.(?= [A-Z])")
LINES = 2200  # for each language


def replayed_pairs(oanc: Path, target: str, work: Path) -> list[tuple[str, str]]:
    path = work / f"replay.{target}.json"
    if not path.exists():
        texts = random.Random(target).sample(_sentences(oanc), LINES)
        model = load_model(T5, "en", target)
        found = beam_search(model, [model.vocabulary.encode_source(text) for text in texts])
        translations = [model.vocabulary.decode(best.tokens) for best, *_ in found]
        path.write_text(json.dumps(list(zip(texts, translations, strict=True))), "utf-8")
    return [(text, written) for text, written in json.loads(path.read_bytes()) if _is_sound(text, written)]


def _is_sound(text: str, translation: str) -> bool:
    """It has the text's digits and about its length, ends as a sentence, and leaves no clause in English."""
    digits = [sorted(regex.findall(r"\d", each)) for each in (text, translation)]
    is_copied = any(run in translation for run in regex.findall(r"(?:\b[a-z]+ ){3}", text, overlapped=True))
    return (
        digits[0] == digits[1] and 0.9 < len(translation) / len(text) < 1.6 and translation[-1] == "." and not is_copied
    )


def _sentences(oanc: Path) -> list[str]:
    sentences: set[str] = set()
    with tarfile.open(oanc) as archive:
        for member in archive:
            if any(part in member.name for part in GENERAL) and (file := archive.extractfile(member)):
                sentences.update(SENTENCE.findall(" ".join(file.read().decode(errors="replace").split())))
    return sorted(sentences)
