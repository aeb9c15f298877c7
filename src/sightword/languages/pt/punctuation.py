"""Portuguese punctuation."""

from sightword.languages.punctuation import Punctuation

USUAL = Punctuation((("“", "”"), ("‘", "’")))
VARIETIES = {"PT": Punctuation((("«", "»"), ("“", "”")))}
