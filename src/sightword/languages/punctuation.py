"""How a language, in one region, punctuates and spells."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache

from sightword.languages import rules
from sightword.languages.codes import Locale
from sightword.languages.scripts import OWN_MARKS


@dataclass(frozen=True)
class Punctuation:
    """`quotes` are the outer pair and the inner one, if known. `marks` and `letters` give its own for the Latin."""

    quotes: tuple[tuple[str, str], ...] = ()
    marks: Mapping[str, str] = field(default_factory=dict)
    letters: Mapping[str, str] = field(default_factory=dict)
    has_comma_in_quotes: bool = False  # "Yes," she said.
    elided: str = ""  # a pattern for the words that lose their vowel, after whose apostrophe no space stands

    def mark(self, latin: str) -> str:
        return self.marks.get(latin, latin)

    @property
    def is_full_width(self) -> bool:
        return self.mark(".") == "。"


@cache
def punctuation_of(locale: Locale) -> Punctuation:
    """A language lists its varieties by region or script, beside the usual one."""
    script, own = locale.likely_script or "", rules(locale.language, "punctuation")
    varieties = getattr(own, "VARIETIES", {})
    found = varieties.get(locale.region) or varieties.get(script) or (own.USUAL if own else Punctuation())
    return replace(found, marks={**OWN_MARKS.get(script, {}), **found.marks})
