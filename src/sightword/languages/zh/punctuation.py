"""Chinese punctuation."""

from sightword.languages.punctuation import Punctuation

USUAL = Punctuation((("“", "”"), ("‘", "’")))
VARIETIES = {"Hant": Punctuation((("「", "」"), ("『", "』")))}
