"""A French sentence whose subject is a man or a woman."""

import regex

from sightword.languages.nouns import Noun

# Other adjectives before `homme` have a form of their own: un vieil homme.
SUBJECTS = {
    "m": regex.compile(r"(?:Un |Le |L')((?:jeune |grand )?)homme(?![\w-]| d')"),
    "f": regex.compile(r"(?:Une|La) ((?:\p{Ll}+ )?)femme(?![\w-]| d')"),
}


def subject(noun: Noun, definite: bool) -> str:
    if definite and noun.text[0] in "aeiouhéè":
        return f"L'{noun.text}"
    articles = {"m": ("Un", "Le"), "f": ("Une", "La")}
    return f"{articles[noun.gender][definite]} {noun.text}"
