"""Romanian punctuation."""

from sightword.languages.punctuation import Punctuation

USUAL = Punctuation((("„", "”"), ("«", "»")))
