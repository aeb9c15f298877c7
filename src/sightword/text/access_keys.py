"""The `&` or `_` before the letter that opens a menu item: `&File`, `E&xit`, `Show _hidden files`."""

from typing import NamedTuple

import regex

from sightword.languages import rules

MOST_WORDS = 10
KEY = regex.compile(r"(?<![\w&])(?P<before>\p{L}*)(?P<sign>[&_])(?P<after>\p{L}+)(?![\w&=;])")


class AccessKey(NamedTuple):
    sign: str
    letter: str

    def put_into(self, label: str) -> str:
        """Before the same letter, at the start of a word if possible, since no other item of its menu has it."""
        letter = regex.escape(self.letter)
        for pattern in (rf"(?i)\b{letter}", f"(?i){letter}", "[A-Za-z]"):
            if found := regex.search(pattern, label):
                return label[: found.start()] + self.sign + label[found.start() :]
        # Other scripts add the key in brackets.
        end = len(label.rstrip(".…:： "))
        return f"{label[:end]}({self.sign}{self.letter.upper()}){label[end:]}"


def take_access_key(text: str, language: str) -> tuple[str, AccessKey | None]:
    """The label without the sign. `AT&T`, `salt&pepper` and `user_name` have none."""
    keys = [key for key in KEY.finditer(text) if _is_key(key, language)] if len(text.split()) <= MOST_WORDS else []
    if len(keys) != 1 or "\n" in text.strip():
        return text, None
    (key,) = keys
    return text[: key.start("sign")] + text[key.end("sign") :], AccessKey(key["sign"], key["after"][0])


def _is_key(key: regex.Match[str], language: str) -> bool:
    before, after, own = key["before"], key["after"], rules(language, "words")
    is_word = not own or own.is_ordinary(before + after)
    if key["sign"] == "_" and regex.search(r"\w\.$", key.string):
        return False  # A sentence that speaks of `_id`.
    if not before:
        return key["sign"] == "&" or is_word or (after[0].isupper() and key.start() == 0)
    if not own:
        return key["sign"] == "&" and after.islower() and min(len(before), len(after)) < 3
    are_two_words = all(len(half) > 2 and own.is_ordinary(half) for half in (before, after))
    return after.islower() and is_word and (not are_two_words or before.istitle())
