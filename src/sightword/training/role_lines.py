"""Lines in which a man or a woman has become a role noun, whose gender the translation takes from the picture."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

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


def role_lines(lines: Sequence[Example], target: str, chance: random.Random) -> Iterator[Example]:
    """Any photo of that gender goes with a line, so that no photo can be learned by heart.

    A line whose English tells the gender gets any photo at all, and so teaches that the sentence wins. With no person
    to see, the noun is masculine.
    """
    roles, grammar, photos = _roles(target), rules(target, "people"), _photos_by_gender(lines)
    if not roles or not grammar:
        raise UserError(f"masking.roles needs role nouns in '{target}', which Sightword lacks. Set it to 0.")
    every = [photo for group in photos.values() for photo in group]
    kinds: dict[tuple[str, bool], list[tuple[Example, regex.Match[str], regex.Match[str]]]] = defaultdict(list)
    for line in lines:
        if english := SUBJECT.match(line.text):
            gender, others = "m" if english["m"] else "f", _gendered_words(line.text[english.end() :])
            written = grammar.SUBJECTS[gender].match(line.reference)
            if written and bool(written[1]) == bool(english[1]) and others <= PRONOUNS & GENDERED[gender]:
                kinds[gender, bool(others)].append((line, english, written))
    # Captions have twice as many men as women, and a model would learn that as its guess.
    weights = [1 if is_told else UNTOLD for _, is_told in kinds]
    for gender, is_told in (
        chance.choices(list(kinds), weights, k=VERSIONS * sum(map(len, kinds.values()))) if kinds else ()
    ):
        line, english, written = chance.choice(kinds[gender, is_told])
        rests = line.text[english.end() :], line.reference[written.end() :]
        if not is_told and chance.random() < BARE:
            rests = (".", ".")
        names, nouns = chance.choice(roles)
        mark = {"m": "male ", "f": "female "}[gender] * (chance.random() < MARKED)
        definite = line.text.startswith("The") if english[1] else chance.random() < DEFINITE
        name = english[1] + mark + chance.choice(names)
        article = "The" if definite else "An" if name[0] in "aeiou" else "A"
        noun = nouns[gender]
        subject = line.reference[: written.end(1)] + noun.text if written[1] else grammar.subject(noun, definite)
        fitting = every if mark or is_told else photos[gender]
        if (mark or is_told or gender == "m") and chance.random() < UNSHOWN:
            fitting = chance.choice([[Example("", "")], photos[""]])
        if fitting:
            text, reference = f"{article} {name}{rests[0]}", subject + rests[1]
            yield replace(chance.choice(fitting), text=text, reference=reference)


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
    return {form for word in regex.findall(r"\w+", text.lower()) for form in (word, *singulars(word))} & (
        GENDERED["m"] | GENDERED["f"]
    )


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
