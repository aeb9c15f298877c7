"""Lines in which a man or a woman has become a role noun, whose gender the translation takes from the picture."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import regex

from sightword.data.corpora import Example
from sightword.errors import UserError
from sightword.languages import rules
from sightword.languages.en.phrases import GENDERED, PRONOUNS, singulars
from sightword.languages.nouns import Noun
from sightword.terms.lexicon import find_lexicon

SUBJECT = regex.compile(r"(?:An?|The) ((?:(?!and )[a-z-]+ ){0,2})(?:(?P<m>man|guy)|(?P<f>woman|lady))(?= )")
TELLS_GENDER = regex.compile(r"(?:man|ess|boy|girl|lady)$")
MARKED = 0.08  # share of lines that say "female" or "male"
UNTOLD = 2  # lines with no pronoun for each that has one
VERSIONS = 4  # of each line, on average
BARE = 0.2  # share of lines that end after the noun, and so have no dress or beard to guess from
DEFINITE = 0.5
UNSHOWN = 0.12  # share of lines that need no picture and get none, or one of nobody

Role = tuple[list[str], dict[str, Noun]]  # English names, and the noun for each gender


class _Frame(NamedTuple):
    """A line around its subject. `opening` is what the reference has before that noun; the last two follow it."""

    gender: str
    is_told: bool  # by a pronoun
    is_definite: bool
    adjectives: str
    opening: str
    text: str
    reference: str


def role_lines(lines: Sequence[Example], target: str, chance: random.Random) -> Iterator[Example]:
    """Any photo of that gender goes with a line, so that no photo can be learned by heart.

    A line whose English tells the gender gets any photo at all, and so teaches that the sentence wins. With no person
    to see, the noun is masculine.
    """
    roles, grammar, photos = _roles(target), rules(target, "people"), _photos_by_gender(lines)
    if not roles or not grammar:
        raise UserError(f"masking.roles needs role nouns in '{target}', which Sightword lacks. Set it to 0.")
    every = [photo for group in photos.values() for photo in group]
    for frame in _balanced([frame for line in lines if (frame := _frame(line, grammar))], chance):
        names, nouns = chance.choice(roles)
        if not frame.is_told and chance.random() < BARE:
            frame = frame._replace(text=".", reference=".")
        mark = {"m": "male ", "f": "female "}[frame.gender] * (chance.random() < MARKED)
        name, noun = frame.adjectives + mark + chance.choice(names), nouns[frame.gender]
        definite = frame.is_definite if frame.adjectives else chance.random() < DEFINITE
        article = "The" if definite else "An" if name[0] in "aeiou" else "A"
        subject = frame.opening + noun.text if frame.adjectives else grammar.subject(noun, definite)
        fitting = every if mark or frame.is_told else photos[frame.gender]
        if (fitting is every or frame.gender == "m") and chance.random() < UNSHOWN:
            fitting = chance.choice([[Example("", "")], photos[""]])
        if fitting:
            text, reference = f"{article} {name}{frame.text}", subject + frame.reference
            yield replace(chance.choice(fitting), text=text, reference=reference)


def _frame(line: Example, grammar: Any) -> _Frame | None:
    """If both sides open with the same man or woman, and the English has nobody else of a gender."""
    if not (english := SUBJECT.match(line.text)):
        return None
    gender, rest = "m" if english["m"] else "f", line.text[english.end() :]
    written, others = grammar.SUBJECTS[gender].match(line.reference), _gendered_words(rest)
    if not written or bool(written[1]) != bool(english[1]) or others - (PRONOUNS & GENDERED[gender]):
        return None
    before, after = line.reference[: written.end(1)], line.reference[written.end() :]
    return _Frame(gender, bool(others), line.text.startswith("The"), english[1], before, rest, after)


def _balanced(frames: Sequence[_Frame], chance: random.Random) -> list[_Frame]:
    """Captions have twice as many men as women, and a model would learn that as its guess."""
    counts = Counter((frame.gender, frame.is_told) for frame in frames)
    weights = [(1 if frame.is_told else UNTOLD) / counts[frame.gender, frame.is_told] for frame in frames]
    return chance.choices(frames, weights, k=VERSIONS * len(frames)) if frames else []


def blind_to_roles(lines: Sequence[Example], target: str) -> list[Example]:
    """A line that has a role noun loses its picture: its translator may have written the masculine without a look."""
    names = {name.split()[-1] for names, _ in _roles(target) for name in names}
    return [
        replace(line, image_name=None) if names.intersection(regex.findall(r"\w+", line.text.lower())) else line
        for line in lines
    ]


def _roles(target: str) -> list[Role]:
    lexicon = find_lexicon("en", target)
    senses = [sense for sense in lexicon.senses if sense.kind == "role" and target in sense.words] if lexicon else []
    roles = [
        (
            [name for name in sense.names if not TELLS_GENDER.search(name)],
            {noun.gender: noun for noun in reversed(sense.nouns(target))},
        )
        for sense in senses
    ]
    return [(names, nouns) for names, nouns in roles if names and nouns.keys() >= {"m", "f"}]


def _gendered_words(text: str) -> set[str]:
    forms = {form for word in regex.findall(r"\w+", text.lower()) for form in (word, *singulars(word))}
    return forms & (GENDERED["m"] | GENDERED["f"])


def _photos_by_gender(lines: Sequence[Example]) -> dict[str, list[Example]]:
    """By what all of a photo's lines say: m, f, both (mf) or neither (empty)."""
    words: dict[str, set[str]] = defaultdict(set)
    photos = {line.image_name: line for line in lines if line.image_name}
    for line in lines:
        words[line.image_name or ""] |= _gendered_words(line.text)
    groups: dict[str, list[Example]] = defaultdict(list)
    for name, photo in photos.items():
        groups["".join(gender for gender in "mf" if words[name] & GENDERED[gender])].append(photo)
    return groups
