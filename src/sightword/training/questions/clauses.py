"""A shallow parse of an English caption: its subject, and what is said of the subject.

Each word becomes one letter, so that the grammar can be written as regular expressions.

    D determiner   # number   A adjective   K colour   N noun   M pronoun   S possessive 's   O "of"
    B is, are      H has      V finite verb   G verb in -ing   E past form   W "wearing", "dressed in"
    P preposition  U particle   R adverb   C "and"   L "while"   T "who"   I infinitive "to"
    , comma   . end   x other
"""

import re
from dataclasses import dataclass

from sightword.languages.tagging import Word
from sightword.training.questions import english_words as vocabulary

_BASE = r"(?:D*(?:R?[AK](?:,?C?(?=[AK]))?|[#NS]|(?:(?<=[DAK#])G|(?<=[DAK#N])E)(?=[AKN]))*N|D?K(?:CK)?(?![AKN])|M)"
_PHRASE = rf"(?>{_BASE}(?:O{_BASE})*)"
# A noun after "and" that has a verb of its own opens a new clause.
_PHRASES = rf"{_PHRASE}(?:(?:,{_PHRASE})*,?C{_PHRASE}(?![BVGH]))?"
_SUBJECTS = rf"{_PHRASE}(?:(?:,{_PHRASE})*,?C{_PHRASE})?"

BASE = re.compile(_BASE)
SUBJECT = re.compile(rf"(?:[MD]B|P+{_PHRASE},)?(?P<subject>{_SUBJECTS})")
MODIFIER = re.compile(rf",?C?(?P<link>WP?|E?P+)(?P<phrase>{_SUBJECTS})")
VERB = re.compile(r",?(?P<joint>[CL]|T)?(?P<be>B)?R?(?P<verb>(?(be)(?:[GVWE]|(?=[UP]))|[GVH]))(?P<particle>(?<!B)U)?")
ASIDE = re.compile(r",[^,BVG]+,(?=[BVG])")
OBJECT = re.compile(_PHRASES)
PREPOSITIONAL = re.compile(rf"R?(?P<link>[UP]+O?)(?P<phrase>{_PHRASES})")
INFINITIVE = re.compile(rf"IVU?(?:P*{_PHRASES})?")

_BY_TEXT = {"of": "O", "and": "C", "while": "L", "whilst": "L", "who": "T", "is": "B", "are": "B", ",": ","}
_BY_TEXT |= {"wearing": "W", "wears": "W", "dressed": "W", ".": ".", "!": ".", "there": "M", "has": "H"}
_BY_FINE_TAG = {"VVG": "G", "VDG": "G", "VHG": "G", "VVN": "E", "VVD": "E", "AVP": "U", "POS": "S", "VDZ": "V"}
_BY_FINE_TAG |= {"TO0": "I"}
_BY_TAG = {"DET": "D", "NUM": "#", "ADJ": "A", "NOUN": "N", "PROPN": "N", "PRON": "M", "VERB": "V"}
_BY_TAG |= {"ADP": "P", "ADV": "R"}


@dataclass(frozen=True)
class Attachment:
    """A preposition, or "wearing", and the noun phrase after it. Ranges count words."""

    link: range
    phrase: range

    @property
    def span(self) -> range:
        return range(self.link.start, self.phrase.stop)


@dataclass(frozen=True)
class Predicate:
    verb: range  # with its particle; empty in "is on a bench"
    object: range
    attachments: list[Attachment]
    infinitive: range  # "to catch a ball"
    is_complete: bool  # the rules could read what follows the verb


@dataclass(frozen=True)
class Clause:
    words: list[Word]
    letters: str
    subject: range
    modifiers: list[Attachment]
    predicates: list[Predicate]

    def first_phrase(self, span: range) -> range:
        """ "a group of young men" -> "young men"; "a cup of tea" -> "a cup" """
        first = range(*_must(BASE.match(self.letters, span.start, span.stop)).span())
        is_group = self.words[first[-1]].lemma in vocabulary.GROUPS
        if is_group and first.stop < span.stop and self.letters[first.stop] == "O":
            return self.first_phrase(range(first.stop + 1, span.stop))
        return first

    def head(self, span: range) -> Word:
        return self.words[self.first_phrase(span)[-1]]


def _must(match: re.Match[str] | None) -> re.Match[str]:
    assert match is not None
    return match


def parse(words: list[Word]) -> Clause | None:
    letters = _letters(words)
    if not (found := SUBJECT.match(letters)):
        return None
    modifiers, position = _attachments(MODIFIER, letters, found.end())
    if aside := ASIDE.match(letters, position):
        position = aside.end()
    predicates: list[Predicate] = []
    is_finite = False
    while verb := VERB.match(letters, position):
        finite = bool(verb["be"]) or verb["verb"] in ("V", "H")
        # Without "and" or "while", a second verb is the subject's only in "a man holding a cup sits".
        if predicates and verb["joint"] not in ("C", "L") and (is_finite or not finite or verb["joint"]):
            break
        predicate, position = _predicate(words, letters, verb)
        predicates.append(predicate)
        is_finite |= finite
    return Clause(words, letters, range(*found.span("subject")), modifiers, predicates)


def _predicate(words: list[Word], letters: str, verb: re.Match[str]) -> tuple[Predicate, int]:
    start, position = verb.start("verb"), verb.end()
    if verb["particle"] and (words[start].lemma in vocabulary.MOTION_VERBS or letters[position] == "O"):
        position -= bool(PREPOSITIONAL.match(letters, position - 1))
    thing = OBJECT.match(letters, position)
    object_stop = thing.end() if thing else position
    attachments, end = _attachments(PREPOSITIONAL, letters, object_stop)
    is_complete = bool(attachments) or letters[end] in ".,CLBVGR"
    infinitive = INFINITIVE.match(letters, end)
    spans = range(start, position), range(position, object_stop)
    return Predicate(*spans, attachments, range(end, infinitive.end() if infinitive else end), is_complete), end


def _attachments(pattern: re.Pattern[str], letters: str, position: int) -> tuple[list[Attachment], int]:
    attachments = []
    while found := pattern.match(letters, position):
        attachments.append(Attachment(range(*found.span("link")), range(*found.span("phrase"))))
        position = found.end()
    return attachments, position


def _letters(words: list[Word]) -> str:
    letters = [_letter(word) for word in words] + ["."]
    for index in range(1, len(words)):
        letters[index] = _repair(
            words[index], words[index - 1], "".join(letters[:index]), letters[index], letters[index + 1]
        )
    return "".join(letters)


def _letter(word: Word) -> str:
    text = word.text.lower()
    if text in vocabulary.COLOURS:
        return "K"
    if text in vocabulary.NOUNS_IN_ING and word.tag != "VERB":
        return "N"
    return _BY_TEXT.get(text) or _BY_FINE_TAG.get(word.fine_tag) or _BY_TAG.get(word.tag, "x")


def _repair(word: Word, previous: Word, before: str, letter: str, after: str) -> str:
    """The tagger learned from books, and on captions it often takes the verb for a noun or the reverse."""
    text = word.text.lower()
    if text == "next" and after == "P":
        return "P"
    if letter == "A" and text in vocabulary.CLOTHES - {"short"} and (text != "top" or before[-1] in "AKN"):
        return "N"
    follows_phrase = bool(re.search("(N|[PW](KC)?K)$", before))
    if letter in "NA" and text.endswith("ing") and text not in vocabulary.NOUNS_IN_ING:
        return "G" if before[-1] in "BL" or (follows_phrase and after != "N") else letter
    if letter in "VG" and before[-1] in "DS" and after not in "AKN":
        return "N"
    if letter == "V" and before[-1] in "DASP":
        return "N"
    # "A dog jumps over", "two dogs jump over", "a boy and a dog jump over"
    follows_beings = previous.lemma in vocabulary.BEINGS and (previous.plural or "NC" in before)
    agrees = (word.plural and text.endswith("s")) or follows_beings
    could_be_verb = word.lemma not in vocabulary.CLOTHES and word.lemma not in vocabulary.BEINGS
    in_verbs_place = follows_phrase and after in "DPUR#" and not re.search("[BVGH]", before)
    return "V" if letter == "N" and agrees and could_be_verb and in_verbs_place else letter
