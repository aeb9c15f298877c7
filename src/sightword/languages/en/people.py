"""How an English sentence gives a person's gender."""

import re
from functools import cache

from sightword.languages.en.phrases import GENDERED

_MORE_WORDS = {
    "m": "guy dad son brother uncle nephew grandfather grandpa grandson boyfriend groom king prince widower bearded",
    "f": """mum mom daughter sister aunt niece grandmother grandma granddaughter girlfriend bride queen princess widow
    pregnant""",
}
# Titles, and common given names that few of the other gender have. These need their capital.
_NAMES = {
    "m": """Sir Aaron Adam Ahmed Alan Alexander Andrew Anthony Antonio Arthur Ben Benjamin Bill Bob Brian Carlos
    Charles Christopher Daniel David Edward Eric Ethan Felix Frank George Harry Henry Ian Jack Jacob James Jason Jim
    Joe John Jonathan Joseph Joshua Juan Kevin Liam Luca Lucas Luke Marco Mark Martin Matthew Michael Mike Mohammed
    Nicholas Noah Oliver Omar Oscar Patrick Paul Peter Philip Pierre Raj Richard Robert Ryan Samuel Scott Simon
    Stephen Steve Thomas Tim Tom Tony William""",
    "f": """Miss Madam Aisha Alice Amanda Amelia Amy Ana Angela Ann Anna Anne Barbara Carol Caroline Catherine
    Charlotte Chloe Claire Clara Diana Elena Elizabeth Ella Emily Emma Eva Fatima Grace Hannah Helen Isabella Jane
    Jennifer Jessica Julia Julie Karen Kate Laura Lena Lily Linda Lisa Lucy Margaret Maria Marie Mary Maya Mia Michelle
    Natalie Nina Olivia Patricia Priya Rachel Rebecca Rose Ruth Sandra Sara Sarah Sofia Sophia Sophie Susan Zoe""",
}
_GENDERS = {
    word: gender
    for gender in "mf"
    for word in (*GENDERED[gender], *_MORE_WORDS[gender].split(), *_NAMES[gender].split())
}
_ANYONE = f"(?:{'|'.join(filter(str.islower, _GENDERS))}|(?-i:{'|'.join(filter(str.istitle, _GENDERS))}))"

_DETERMINER = r"(?:an?|the|this|that|my|your|his|her|our|their|\w+'s)"
_NOT_AN_ADJECTIVE = rf"{_DETERMINER}|of|to|for|with|by|at|in|on|from|and|or|like|near|behind|beside|is|was|\w{{3,}}s"
_ADJECTIVES = rf"(?:(?!(?:{_NOT_AN_ADJECTIVE}) )[\w-]+,? ){{0,3}}"
_PHRASE = rf"(?:{_DETERMINER} )?{_ADJECTIVES}"
_PERSON = rf"(?P<person>{_ANYONE})\b(?!')"
_NOBODY = rf"(?:(?!\b{_ANYONE}\b)[^&])"
_SURNAME = r"(?:\.? (?-i:[A-Z])\w+){0,2}"
_IS = r"(?:'s|(?: \w+ly| also| now| has| had| will| wants to)? (?:is|was|be|been|became|remains|\w+(?: \w+)? as))"
# "Her" owns what follows, unless that opens another phrase: "gave her the book".
_OWN = rf"his|(?:him|her)self|s?he|her(?= (?!(?:{_DETERMINER}|some|to|for|with|in|on|at|up|out|about|and|if|how)\b)\w)"
# Each reads a sentence with @ for the role noun, and & for other people whose gender is open. The first decides.
_PATTERNS = (
    # a female street musician
    rf"\b(?P<person>(?:fe)?male|pregnant|bearded|(?:woman|lady|girl|boy)(?= @)) {_ADJECTIVES}@",
    # the judge, Mrs Lee
    rf"@(?: (?=(?-i:[A-Z]))|(?:,| is| was) {_PHRASE}?)(?!his |her ){_PERSON}",
    # my sister is a lawyer
    rf"\b{_PERSON}{_SURNAME}(?:,|{_IS})(?: not| also| now| still)? (?={_DETERMINER} |@){_PHRASE}@",
    # as a nurse, she works nights
    rf"^as {_PHRASE}@[^,]*, {_PHRASE}?{_PERSON}",
    # her job as a pilot
    rf"^(?P<person>his|her) \w+ as {_PHRASE}@",
    # the cook tastes her soup
    rf"^{_NOBODY}*@{_NOBODY}*?\b(?P<person>{_OWN})\b",
)


def gender_of_role(sentence: str) -> str | None:
    """m or f if the sentence gives it; empty if it has someone of a gender, who may be another person."""
    anyone, *patterns = _compiled()
    if not anyone.search(sentence):
        return None
    person = next((match["person"] for pattern in patterns if (match := pattern.search(sentence))), "")
    return _GENDERS.get(person) or _GENDERS.get(person.lower(), "")


@cache
def _compiled() -> list[re.Pattern[str]]:
    return [re.compile(pattern, re.IGNORECASE) for pattern in (rf"\b{_ANYONE}\b", *_PATTERNS)]
