"""French punctuation."""

from dataclasses import replace

from sightword.languages.punctuation import Punctuation

USUAL = Punctuation((("« ", " »"), ("“", "”")), {":": " :", ";": " ;", "!": " !", "?": " ?"}, elided="[cdjlmnst]|qu")
VARIETIES = {
    "CA": replace(USUAL, marks={":": " :", ";": ";", "!": "!", "?": "?"}),
    "CH": replace(USUAL, quotes=(("« ", " »"), ("‹ ", " ›"))),
}
