"""Numbers that English writes in a way of its own, and those that are names rather than amounts."""

import regex

from sightword.languages.en.meaning import UNITS
from sightword.languages.en.words import TRANSLATED_ACRONYM, is_ordinary
from sightword.languages.tagging import usual_tag

ORDINAL = "st|nd|rd|th"
SOME_ORDINAL = ("27", "th")
# What other languages write differently after a number.
SUFFIX = (
    rf"(?i:{ORDINAL}|s|x|ct|cc|pcs?|pk|in|yds?|mi|gal|qt|pt|tsp|tbsp|hp|rpm|mp|fps|dpi|gsm|h|hrs?|mins?|secs?|yrs?|bn)"
    r"|k|[TU]|(?<=\b(?:9|10|14|18|22|24))K"
)
SCALE = regex.compile(r"(?:[kKmMB]|bn)\b|[\s-](?i:thousand|[bm]illion|trillion)\b")
_HOUR = r"\d\d?(?:[:.]\d\d)?"
_HALF_OF_DAY = r"\s?(?i:[ap]\.?m\b|o['’]clock|noon|midnight)"
# A translation has other digits for these, or none: 10 pm, 9-5pm, half past 10, 24/7.
REWORDED = regex.compile(
    rf"(?<![\w.,:/])(?:(?:{_HOUR}(?:{_HALF_OF_DAY}\.?)?(?:\s?[-–]\s?| (?:to|and|or|until|till) ))?{_HOUR}{_HALF_OF_DAY}"
    r"|(?<=(?:half|quarter) (?:past|to) )\d\d?\b|24/7\b)"
)
AFTER_MIDNIGHT = regex.compile(
    r"(?<![\w.,:/]|\d ?[-–] ?|\d to )12(?:[:.](?P<minutes>[0-5]\d))?\s?(?i:am\b|a\.m\b)(?:\.(?=,| [\p{Ll}(–-]))?"
)
STREET = regex.compile(
    r"""(?x) \b\d+[A-Za-z]?,?\ (?:(?:[A-Z][\w']*\.?|\d+(?:st|nd|rd|th))\ ){1,3}
        (?: (?:Street|Road|Avenue|Boulevard|Lane|Parkway|Square|Terrace|Drive|Way|Place|Court)\b
          | (?:St|Rd|Ave|Blvd|Ln)\b (?:\.(?=,|\ [a-z\d]))? )"""
)
_UNIT_WORD = regex.compile(
    rf"(?i)\s?%|[\s-]?(?:[\"″”']|(?:{'|'.join(UNITS.values())}|in|fl|ton|tonne|gal|quart|qt|cup|tsp|tbsp|carat|ct|tog|"
    r"bar|cu|sq|cubic|square|hp|mp|watt|volt|amp|star|seater|degree|percent|per|time|[bm]illion|out|each)s?\b)"
)
_LABEL = regex.compile(
    r"(?i)version|ver|v|release|build|update|firmware|revision|rev|edition|gen|generation|section|chapter|clause|"
    r"paragraph|article|annex|appendix|figure|fig|table|step|rule|exercise|§|swift|pro|mark|series|model|charge"
)
# Any other noun with a capital names a product, and the number after it is its version: Studio 2.5.
_MEASURE = regex.compile(
    r"(?i)(?:size|width|height|length|depth|weight|diameter|radius|thickness|volume|capacity|area|distance|speed|price|"
    r"cost|fee|total|subtotal|amount|balance|discount|tax|value|rating|score|grade|average|mean|ratio|factor|index|rate|"
    r"level|magnitude|strength|power|aperture|zoom|gauge|tog|max|maximum|min|minimum|women|men|kid|shoe|boot|ring)s?"
)
_HEADING = regex.compile(r"(?<=^#+ )\d")
_SURROUND_SOUND = regex.compile(r"(?i)[\s-](?:channel|surround|sound|speaker|home)")
_TIME_OF_DAY = regex.compile(r"(?i)(?<=\b(?:at|until|till|before|after) )[0-2]?\d\.[0-5][05](?!\d)")


def is_label(text: str, start: int, end: int) -> bool:
    """Whether the decimal point in `text[start:end]` divides the parts of a version, a heading or a time."""
    if _UNIT_WORD.match(text, end) or not regex.fullmatch(r"\d+\.\d\d?", text[start:end]):
        return False
    if _SURROUND_SOUND.match(text, end) or _TIME_OF_DAY.match(text, start):
        return True
    before = regex.compile(r"(?r)(?<!\w)([\p{L}§]+)[.:]?\s?").match(text, max(0, start - 30), start)
    if not before:
        return bool(_HEADING.match(text, start))
    word = before[1]
    is_name = not word.islower() and word != "pH" and not TRANSLATED_ACRONYM.fullmatch(word) and not is_ordinary(word)
    is_product = word.istitle() and text[end - 2] == "." and usual_tag(word.lower(), "en") == "NOUN"
    return bool(_LABEL.fullmatch(word)) or (
        (is_name or is_product) and ":" not in before[0] and not _MEASURE.fullmatch(word)
    )


def precedes_plural(text: str, position: int) -> bool:
    following = regex.match(r" (?:new |more )?([a-z]+s)\b", text, pos=position)
    return following is not None and usual_tag(following[1], "en") == "NOUN"
