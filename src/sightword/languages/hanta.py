"""The Hanover Tagger's models, and a quicker search for a sentence's tags than its own."""

import math
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

MODELS = {"en": "morphmodel_en.pgz", "de": "morphmodel_ger.pgz", "nl": "morphmodel_dutch.pgz"}
# The library's beam, so that the tags are the same: the best few paths, and any other within a margin of them.
BEAM, MARGIN = 6, 1.0

State = tuple[int, int]  # the last two tags
Path = tuple[float, Any]  # a score, and the tags as a linked list from the last


@cache
def tagger(language: str) -> Any:
    from HanTa.HanoverTagger import HanoverTagger

    # Given a bare name, HanTa would unpickle a file of that name in the current folder.
    loaded = HanoverTagger(str(files("HanTa") / MODELS[language]))
    loaded.analyze_forward = lru_cache(maxsize=100_000)(loaded.analyze_forward)
    return loaded


@lru_cache(maxsize=4096)
def likeliest_tags(tokens: tuple[str, ...], language: str) -> list[str]:
    """Viterbi over the few tags that each word can have. The library tries every tag, which is slower."""
    model = tagger(language)
    transitions, end = model.LP_trans_word, model.tag2int["END"]
    paths: dict[State, Path] = {(0, 1): (0.0, None)}  # the library's EMPTY and START
    for position, token in enumerate(tokens):
        emissions, scores = _emissions(token, position > 0, language), sorted(score for score, _ in paths.values())
        bound, previous, paths = scores[-BEAM] - MARGIN if len(scores) >= BEAM else -math.inf, paths, {}
        for state, (score, tags) in previous.items():
            following = transitions[state] if score >= bound else {}
            for tag, emission in emissions or [(tag, 0.0) for tag in following if tag != end]:
                if tag in following:
                    total, known = score + following[tag] + emission, paths.get((state[1], tag))
                    if not known or total > known[0]:
                        paths[state[1], tag] = total, (tags, tag)
    last = max(paths, key=lambda state: paths[state][0] + transitions[state].get(end, -math.inf))
    names, tags = [], paths[last][1]
    while tags:
        tags, tag = tags
        names.append(model.int2tag[tag])
    return names[::-1]


@lru_cache(maxsize=100_000)
def _emissions(token: str, reads_case: bool, language: str) -> list[tuple[int, float]]:
    """The word's log-probability under each tag that it can have. None are known of some, which may have any."""
    model = tagger(language)
    scores = model._tag_word(token, casesensitive=reads_case, conditional=True)
    return [(tag, score) for tag, score in scores if tag != model.tag2int["UNKNOWN"]]
