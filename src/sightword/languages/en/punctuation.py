"""English punctuation."""

from sightword.languages.punctuation import Punctuation

USUAL = Punctuation((("“", "”"), ("‘", "’")), has_comma_in_quotes=True)
