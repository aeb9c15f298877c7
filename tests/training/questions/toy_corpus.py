"""A made-up English-German corpus whose true alignments are known."""

from itertools import product

from sightword.data.corpora import Example

SUBJECTS = {"A man": "Ein Mann", "A woman": "Eine Frau", "A boy": "Ein Junge", "A girl": "Ein Mädchen"}
VERBS = {"holds": "hält", "throws": "wirft", "paints": "bemalt"}
OBJECTS = {"a ball": "einen Ball", "a plate": "einen Teller", "a box": "eine Kiste"}
PLACES = {"in the garden": "im Garten", "on the beach": "am Strand", "at night": "nachts"}
GERMAN = SUBJECTS | VERBS | OBJECTS | PLACES | {"sleeps": "schläft"}

# German puts the place before the object, so position alone aligns wrongly.
EXAMPLES = [
    Example(f"{who} {verb} {what} {where}.", f"{GERMAN[who]} {GERMAN[verb]} {GERMAN[where]} {GERMAN[what]}.")
    for who, verb, what, where in product(SUBJECTS, VERBS, OBJECTS, PLACES)
]
EXAMPLES += [
    Example(f"{who} {verb} {what}.", f"{GERMAN[who]} {GERMAN[verb]} {GERMAN[what]}.")
    for who, verb, what in product(SUBJECTS, VERBS, OBJECTS)
]
EXAMPLES += [
    Example(f"{who} sleeps {where}.", f"{GERMAN[who]} schläft {GERMAN[where]}.")
    for who, where in product(SUBJECTS, PLACES)
]
ALL = [True] * len(EXAMPLES)


def in_german(english):
    for phrase, translation in GERMAN.items():
        english = english.replace(phrase, translation)
    return english


def write_corpus(folder, examples=EXAMPLES):
    rows = "".join(f"{example.text}\t\t{example.reference}\n" for example in examples)
    (folder / "train.tsv").write_text("text\timage\treference\n" + rows, encoding="utf-8")
    return folder
