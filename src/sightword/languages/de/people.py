"""A German sentence whose subject is a man or a woman."""

import regex

from sightword.languages.nouns import Noun

SUBJECTS = {
    "m": regex.compile(r"(?:Ein|Der) ((?:\p{Ll}+ ){0,2})Mann(?![\w-])"),
    "f": regex.compile(r"(?:Eine|Die) ((?:\p{Ll}+ ){0,2})Frau(?![\w-])"),
}


def subject(noun: Noun, definite: bool) -> str:
    articles = {"m": ("Ein", "Der"), "f": ("Eine", "Die")}
    return f"{articles[noun.gender][definite]} {noun.text}"
