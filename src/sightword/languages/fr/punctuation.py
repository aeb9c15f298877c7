"""French punctuation."""

from sightword.languages.punctuation import Punctuation

USUAL = Punctuation((("« ", " »"), ("“", "”")), {":": " :", ";": " ;", "!": " !", "?": " ?"})
VARIETIES = {
    "CA": Punctuation(USUAL.quotes, {":": " :", ";": ";", "!": "!", "?": "?"}),
    "CH": Punctuation((("« ", " »"), ("‹ ", " ›")), USUAL.marks),
}
