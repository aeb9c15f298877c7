"""German punctuation."""

from sightword.languages.punctuation import Punctuation

USUAL = Punctuation((("„", "“"), ("‚", "‘")))
_SWISS = Punctuation((("«", "»"), ("‹", "›")), letters={"ß": "ss", "ẞ": "SS"})
VARIETIES = {"CH": _SWISS, "LI": _SWISS}
