"""The gender of a role noun, such as "photographer", which English leaves open and other languages do not."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from sightword.languages.en.people import gender_of_role
from sightword.terms.lexicon import Lexicon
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
MOST_BEHIND = {"couple": 0.9, "group": 1.3, "nobody": -0.4}  # A person at work often has a crowd behind them.


def written_gender(text: str, role: Mention, roles: Sequence[Mention]) -> str | None:
    """m or f if the text gives it; empty if the text has someone of a gender who may be another person."""
    text = text.replace("@", " ").replace("&", " ").replace("’", "'")
    for each in reversed(roles):
        if each is role or not each.options[0].plural:
            text = text[: each.start] + ("@" if each is role else "&") + text[each.start + len(each.text) :]
    return gender_of_role(text)


def is_only_person(text: str, role: Mention, roles: Sequence[Mention]) -> bool:
    """Whether one person in a picture would be this one. Others may follow in the plural, as an audience does."""
    is_first = role is roles[0] and not role.options[0].plural
    return is_first and all(each.options[0].plural for each in roles[1:]) and written_gender(text, role, roles) is None


def shown_genders(lexicon: Lexicon, likeness: np.ndarray) -> dict[str, float]:
    """The likeness of m and f, if the picture clearly shows one person of either. Otherwise empty."""
    shown = {kind: float(likeness[rows].mean()) for kind, rows in lexicon.portraits.items()}
    if not shown:
        return {}
    genders = {gender: shown.pop(gender) for gender in "mf"}
    is_one_person = all(max(genders.values()) + MOST_BEHIND[kind] > value for kind, value in shown.items())
    return genders if is_one_person and abs(genders["m"] - genders["f"]) > CLEAR_LEAD else {}
