"""The part that each term plays in an English title, label or sentence."""

from collections.abc import Iterator, Sequence
from typing import Literal

import regex

from sightword.languages.en import phrases
from sightword.languages.tagging import Word, tag, usual_tag, verb_share
from sightword.terms.lexicon import NOUN_KINDS, Lexicon
from sightword.terms.matching import Match
from sightword.text.casing import is_title

# A listing (a title, a bullet, a label) has a `product`, `modifier`s before a noun, `part`s after "with" and
# `attribute`s after a comma. A `heading` stands alone before a colon or in a path. Running text has `noun`s and
# `modifier`s. A `country`, a `colour` or a `unit` stands where one is expected.
Place = Literal["product", "modifier", "part", "attribute", "heading", "noun", "country", "colour", "unit"]

PAIRED = regex.compile(r"(?i)(?: and | & |/)\p{L}+ \p{L}")
LISTED = regex.compile(r"(?i),? (?:and|or|&) |, ?| ?/ ?")
NEXT_WORD = regex.compile(r"(?: [\d.,]+\S*)? (\p{L}+)(?![\d/])")
PATH = regex.compile(r"[^>/,]+(?: > [^>,]+)+|(?:[\p{L}&' ]+ / )+[\p{L}&' ]+")
STEP_START, STEP_END = regex.compile(r"(?<=^| [>/] )"), regex.compile(r"$| [>/] ")
# Shares of a word's uses.
CAN_BE_VERB, MAY_BE_VERB, MOSTLY_VERB = 0.05, 0.2, 0.6


def is_listing(text: str, words: Sequence[Word]) -> bool:
    """A label or a bare phrase, as against a sentence, a caption or an order."""
    if any(word.text.lower() in phrases.DETERMINERS for word in words[:3]) or text.endswith((".", "!", "?", "…")):
        return False
    return not any(word.tag in ("AUX", "PRON") for word in words) and not _opens_with_verb(words)


def places_of(
    text: str, words: Sequence[Word] | None, matches: Sequence[Match], lexicon: Lexicon
) -> list[Place | None]:
    """`words` are those of running text, and None for a listing. A match that is no term here has no place."""
    usual = _listing_places(text, matches) if words is None else [_prose_place(words, m, lexicon) for m in matches]
    expected = dict(_expected_places(text, matches))
    return [expected.get(match.start, place) for match, place in zip(matches, usual, strict=True)]


def _expected_places(text: str, matches: Sequence[Match]) -> Iterator[tuple[int, Place]]:
    """By where each starts. Turkey is a country when alone or after "made in", and the items of a list are alike."""
    has_country = any(match.kinds == {"place"} for match in matches)
    for match in matches:
        if "noun" in match.kinds and phrases.MEASURED.fullmatch(text, match.start, match.end):
            yield match.start, "unit"
        if "place" in match.kinds and text[match.start].isupper() and not _modifies(text, match):
            is_alone = match.end - match.start == len(text)
            if is_alone or (len(match.kinds) > 1 and (has_country or phrases.AFTER_FROM.match(text, match.start))):
                yield match.start, "country"
    for items in _lists(text, [match for match in matches if "colour" in match.kinds]):
        is_only_kind = len(items) > 1 and frozenset.intersection(*(item.kinds for item in items)) == {"colour"}
        if (is_only_kind or phrases.AFTER_COLOUR.match(text, items[0].start)) and not _modifies(text, items[-1]):
            yield from ((item.start, "colour") for item in items)


def _lists(text: str, matches: Sequence[Match]) -> list[list[Match]]:
    lists: list[list[Match]] = []
    for match in matches:
        if not lists or not LISTED.fullmatch(text, lists[-1][-1].end, match.start):
            lists.append([])
        lists[-1].append(match)
    return lists


def _listing_places(text: str, matches: Sequence[Match]) -> list[Place | None]:
    ends, is_path = list(phrases.ENDS_NAME.finditer(text)), PATH.fullmatch(text)
    # "Oak and Steel Shelf" has two modifiers.
    modifiers = [
        match
        for match in matches
        if _modifies(text, match) or (match.kinds & {"colour", "material", "quality"} and PAIRED.match(text, match.end))
    ]

    def is_heading(match: Match) -> bool:
        is_key = match.start == 0 and text.startswith(":", match.end) and " " not in match.name
        return is_key or bool(is_path and STEP_START.match(text, match.start) and STEP_END.match(text, match.end))

    product = next((match for match in matches if match not in modifiers and not phrases.is_grouping(match.name)), None)
    before = [end[0].strip().lower() for end in ends if product and end.start() < product.start]
    # Only a name can stand before the product and a dash: "Alba - Desk Lamp".
    if set(before) - {"of"} and not all(mark in "-–—|" for mark in before):
        product = None

    def place(match: Match) -> Place | None:
        is_first_word = match.start == 0 and match.name.isalpha() and text[match.end : match.end + 2].islower()
        if phrases.is_grouping(match.name) or (is_first_word and verb_share(match.name) > MOSTLY_VERB):
            return None  # Keeps drinks cold
        if is_heading(match):
            return "heading"
        if match is product or match in modifiers:
            return "product" if match is product else "modifier"
        opener = next((end[0].strip().lower() for end in reversed(ends) if end.start() < match.start), "")
        return "part" if opener in ("", "with", "w/", "for", "including") else "attribute"

    return list(map(place, matches))


def _modifies(text: str, match: Match) -> bool:
    """Whether a noun of the same phrase follows."""
    following = NEXT_WORD.match(text, match.end)
    if not following or (word := following[1].lower()) in phrases.CONNECTIVES or len(word) < 3:
        return False
    return not phrases.is_grouping(word) and not following[1].isupper() and word != "size"


def _prose_place(words: Sequence[Word], match: Match, lexicon: Lexicon) -> Place | None:
    """None for a verb, a name, or a part of a compound or an idiom, which the model translates as a whole."""
    inside = [at for at, word in enumerate(words) if match.start <= word.start < match.end]
    if not inside or (inside in ([0], [1]) and _opens_with_verb(words)):
        return None
    word = words[inside[-1]]
    before = words[inside[0] - 1] if inside[0] else None
    after = words[inside[-1] + 1] if inside[-1] + 1 < len(words) else None
    modifies = after is not None and _is_nominal(after) and not _may_be_verb(words, inside[-1] + 1)
    if modifies and match.kinds == {"role"} and after and after.text.istitle():
        return "noun"  # our designer Sophie
    if not match.name.isalpha():
        return "modifier" if modifies else "noun"
    if before and word.text[0].isupper() and before.tag != "PUNCT":
        return "noun" if match.kinds == {"place"} else None
    if modifies or (word.tag == "ADJ" and after is not None and after.tag == "ADJ"):
        return "modifier" if before or word.tag != "VERB" else None
    if match.kinds.isdisjoint(NOUN_KINDS):
        return "modifier" if word.tag != "VERB" or word.text.endswith("ed") else None
    return "noun" if _is_noun(word, before, after, lexicon) else None


def _opens_with_verb(words: Sequence[Word]) -> bool:
    """An order that has no object: "Pull to open", "Store upright", "Print…"."""
    following = "".join(word.text for word in words[1:4])
    if following in ("...", "…"):
        return verb_share(words[0].text) >= MAY_BE_VERB
    is_manner = following and (words[1].text in phrases.AFTER_ORDER or words[1].tag == "ADV")
    return bool(is_manner) and verb_share(words[0].text) >= CAN_BE_VERB


def is_verb_at(text: str, start: int) -> bool:
    """Whether the word that begins here is surely a verb."""
    words = [] if is_title(text) else tag(text)
    at = next((at for at, word in enumerate(words) if word.start == start), None)
    if at is None:
        return False
    before, after = words[at - 1] if at else None, words[at + 1] if at + 1 < len(words) else None
    if before is None or before.text in ".!?" or before.text.lower() == "please":
        return after is not None and (after.text.lower() in phrases.DETERMINERS or after.tag == "PRON")
    return _precedes_verb(before) or (words[at].tag == "VERB" and _is_nominal(before) and words[0].tag == "DET")


def _precedes_verb(word: Word) -> bool:
    return word.text.lower() in ("i", "we", "you", "they", "he", "she", "not") or word.fine_tag in ("VM0", "TO0")


def _is_noun(word: Word, before: Word | None, after: Word | None, lexicon: Lexicon) -> bool:
    if before is None:
        # An order opens with its verb: "Slip into…", "Store the…".
        is_order = after is not None and after.tag in ("DET", "ADP", "PRON", "ADV", "ADJ") and not word.plural
        return after is None or after.tag == "PUNCT" or (word.tag == "NOUN" and not is_order)
    if _precedes_verb(before):
        return False  # a verb that the tagger knows only as a noun
    names = (word.text.lower(), *phrases.singulars(word.text.lower()))
    is_plain = before.tag == "DET" or before.lemma in phrases.COLOURS
    if not is_plain and not lexicon.compounds.isdisjoint(f"{before.text.lower()} {name}" for name in names):
        return False
    if word.tag == "NOUN":
        return word.plural or before.tag != "ADP" or after is None or after.text != "of"  # "on top of"
    # The tagger takes a rare noun for an adjective, a verb or a name: "this is a drill."
    is_determined = before.fine_tag in ("AT0", "DPS", "CRD") or before.text.lower() in ("these", "those")
    return is_determined or usual_tag(word.text, "en") is None


def _is_nominal(word: Word) -> bool:
    return word.tag in ("NOUN", "PROPN")


def _may_be_verb(words: Sequence[Word], at: int) -> bool:
    """The tagger reads "the bat flies away" as a compound, and is left with a sentence that has no verb."""
    has_verb = any(word.tag == "AUX" or word.fine_tag in ("VVZ", "VVB", "VVD") for word in words)
    return words[at].plural and not has_verb and words[0].tag == "DET"
