"""The gender of a role noun, such as "photographer", which English leaves open and other languages do not."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from sightword.languages.en.phrases import GENDERED, PRONOUNS, TITLES
from sightword.terms.lexicon import WORD, Lexicon
from sightword.terms.mentions import Mention

GenderSetting = Literal["picture", "feminine", "masculine", "off"]

# What the term base compares a picture with.
PORTRAITS = {
    "m": ("a man", "a young man", "an old man", "a boy", "a man at work", "a male athlete", "a male performer"),
    "f": (
        "a woman",
        "a young woman",
        "an old woman",
        "a girl",
        "a woman at work",
        "a female athlete",
        "a female performer",
    ),
    "couple": ("a man and a woman", "a boy and a girl", "a couple"),
    "group": ("a group of people", "a crowd", "several people together"),
    "nobody": ("an object", "an animal", "a landscape", "an empty room", "a product on a white background"),
}
# In deviations of `Lexicon.likeness`: the lead of one gender over the other, and of a group or of nobody over it.
CLEAR_LEAD = 0.2
MOST_BEHIND = {"couple": 0.6, "group": 1.0, "nobody": 0.3}  # A person at work often has a crowd behind them.


def roles_among(mentions: Sequence[Mention]) -> list[Mention]:
    return [m for m in mentions if m.place == "noun" and any(o.sense.kind == "role" for o in m.options)]


def written_gender(text: str, role: Mention) -> str | None:
    """m or f if the text gives it; empty if the text has someone of a gender who may be another person."""
    words = [(word.start(), word[0].lower().rstrip(".")) for word in WORD.finditer(text)]
    before = [word for start, word in words if start < role.start]
    for gender, marks in GENDERED.items():
        if marks.difference(PRONOUNS).intersection(before[-2:]):  # "a female street musician"
            return gender
    for gender, marks in GENDERED.items():
        if marks.intersection(
            TITLES, [word for start, word in words if start > role.start][:1]
        ):  # "the judge, Mrs Lee"
            return gender
    found = {gender: marks.intersection(word for _, word in words) for gender, marks in GENDERED.items()}
    genders = [gender for gender, marks in found.items() if marks]
    if not genders:
        return None
    # In "his doctor", "he" is someone else. So is a woman who is named beside the role.
    is_theirs = len(genders) == 1 and found[genders[0]] <= PRONOUNS and not PRONOUNS.intersection(before[-2:])
    is_object = not found[genders[0]].isdisjoint(("he", "she")) and before[:1] in (["he"], ["she"])
    return genders[0] if is_theirs and not (is_object and "is" not in before and "as" not in before) else ""


def shown_genders(lexicon: Lexicon, likeness: np.ndarray) -> dict[str, float]:
    """The likeness of m and f, if the picture clearly shows one person of either. Otherwise empty."""
    shown = {kind: float(likeness[rows].mean()) for kind, rows in lexicon.portraits.items()}
    if not shown:
        return {}
    genders = {gender: shown.pop(gender) for gender in "mf"}
    is_one_person = all(max(genders.values()) + MOST_BEHIND[kind] > value for kind, value in shown.items())
    return genders if is_one_person and abs(genders["m"] - genders["f"]) > CLEAR_LEAD else {}
