"""Whether a translation has the word for the sense that its picture shows."""

import re

from sightword.data.tables import Row

COLUMNS = ("text", "image", "right", "wrong")


def is_right(translation: str, row: Row) -> bool:
    """The row's `right` and `wrong` cells list words between bars."""
    return _has_any(translation, row["right"]) and not _has_any(translation, row["wrong"])


def _has_any(translation: str, words: str) -> bool:
    """Whole words, in any case, with a plural or case ending or without."""
    choices = "|".join(re.escape(word.strip()) for word in words.lower().split("|") if word.strip())
    return bool(choices and re.search(rf"(?<![\w-])(?:{choices})(?:s|es|e|n|en|er|x)?(?![\w-])", translation.lower()))
