"""New English captions, made by moving phrases between known ones, so that a teacher shows rare words in new places.

A caption is read as a frame of common words with phrases in its gaps. A phrase may fill any gap that has the same
words on both sides and held a phrase with the same endings, which keeps most results grammatical.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby

import regex

COMMON_WORDS = 120
LONGEST_CAPTION = 14  # words; short ones cost the teacher less
LONGEST_PHRASE = 3
REFILLED_SHARE = 0.75

Gap = tuple[str, ...]  # the words before and after, and the endings of the phrase's first and last word


def recombined(captions: Sequence[str], count: int) -> list[str]:
    """`count` captions, or fewer if the phrases give no more, and none of them among `captions`."""
    split = [regex.findall(r"[\w'-]+|\S", caption) for caption in captions]
    uses = Counter(word.lower() for words in split for word in words)
    common = {word for word, _ in uses.most_common(COMMON_WORDS)}
    frames = [list(_pieces(words, common)) for words in split]
    phrases: dict[Gap, list[str]] = defaultdict(list)
    weights: dict[Gap, list[float]] = defaultdict(list)
    for gap, phrase in (piece for frame in frames for piece in frame):
        # A word used only once is probably a typing error.
        if gap and (rarest := min(uses[word] for word in phrase.lower().split())) > 1:
            phrases[gap].append(phrase)
            weights[gap].append(rarest**-0.7)
    totals = {gap: list(accumulate(values)) for gap, values in weights.items()}
    short = [frame for frame, words in zip(frames, split, strict=True) if len(words) <= LONGEST_CAPTION]
    draw = random.Random(1)

    def refilled(gap: Gap, phrase: str) -> str:
        if gap in phrases and draw.random() < REFILLED_SHARE:
            return draw.choices(phrases[gap], cum_weights=totals[gap])[0]
        return phrase

    made = (" ".join(refilled(*piece) for piece in draw.choice(short)) for _ in range(2 * count))
    known = {" ".join(words) for words in split}
    return [regex.sub(r" (?=[.,;:!?])", "", line) for line in dict.fromkeys(made) if line not in known][:count]


def _pieces(words: list[str], common: set[str]) -> Iterator[tuple[Gap, str]]:
    """Runs of words with the gap that each fills, which is empty for a run that stays."""
    runs = [list(run) for _, run in groupby(words, lambda word: word.lower() in common)]
    for before, run, after in zip([[""], *runs], runs, [*runs[1:], [""]], strict=False):
        moves = run[0].lower() not in common and len(run) <= LONGEST_PHRASE
        yield (before[-1].lower(), after[0].lower(), _ending(run[0]), _ending(run[-1])) if moves else (), " ".join(run)


def _ending(word: str) -> str:
    return next((ending for ending in ("ing", "ed", "ly", "ss", "s") if word.endswith(ending)), "")
