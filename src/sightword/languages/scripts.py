"""What depends on a script and not on one language."""

# For use inside a character class: the letters of scripts that put no space between words.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"

# These marks carry their own space, so none follows them.
FULL_WIDTH = dict(zip(".,;:!?()", "。，；：！？（）", strict=True))

# A script's own marks, by its ISO 15924 code and the Latin mark. Thai and Lao end a sentence with none.
OWN_MARKS = {
    **dict.fromkeys(("Hans", "Hant"), FULL_WIDTH),
    "Jpan": FULL_WIDTH | {",": "、"},
    **dict.fromkeys(("Deva", "Beng", "Guru", "Orya"), {".": "।"}),  # noqa: RUF024
    **dict.fromkeys(("Thai", "Laoo"), {".": ""}),  # noqa: RUF024
    "Arab": {"?": "؟", ",": "،", ";": "؛"},
    "Armn": {".": "։"},
    "Ethi": {".": "።"},
    "Grek": {"?": ";"},
    "Khmr": {".": "។"},
    "Mymr": {".": "။"},
}
