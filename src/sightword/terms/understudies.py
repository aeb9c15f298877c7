"""Everyday nouns that play a chosen word's part while the model writes the sentence around it.

A model that is made to write a word it did not want has already written the article for another, and often
does not know the gender of a rare word at all. It does know that of "chair" and "lamp".
"""

import re
from dataclasses import dataclass

from sightword.languages.nouns import Noun

# Each declension has several, since a sentence may already hold one. Their English plurals end in -s.
_LABELS = {
    "de": {
        "chair": "der Stuhl/Stühle",
        "dog": "der Hund/Hunde",
        "tree": "der Baum/Bäume",
        "soldier": "der Soldat/Soldaten",
        "elephant": "der Elefant/Elefanten",
        "lamp": "die Lampe/Lampen",
        "bottle": "die Flasche/Flaschen",
        "cat": "die Katze/Katzen",
        "cow": "die Kuh/Kühe",
        "sausage": "die Wurst/Würste",
        "book": "das Buch/Bücher",
        "horse": "das Pferd/Pferde",
        "boat": "das Boot/Boote",
    },
    "fr": {
        "hat": "un chapeau",
        "dog": "un chien",
        "boat": "un bateau",
        "bird": "un oiseau",
        "tree": "un arbre",
        "lamp": "une lampe",
        "bottle": "une bouteille",
        "car": "une voiture",
        "star": "une étoile",
        "island": "une île",
    },
}
_FRENCH_ELIDES = re.compile(r"(?i)[aeiouâéèêîôœ]|h(?:ab|altè|ameç|armo|él|erb|i[prsv]|o[ms]|ôt|ui|y)")


@dataclass(frozen=True)
class Understudy:
    """`english` goes into the source, and `forms` has the chosen word for each form of its translation."""

    english: str
    forms: dict[str, str]

    def replaced(self, translation: str) -> str:
        def chosen(match: re.Match[str]) -> str:
            if match[0] in self.forms:
                return self.forms[match[0]]
            word = self.forms[match[0].lower()]  # It opens a French sentence.
            return word[0].upper() + word[1:]

        spellings = dict.fromkeys(each for form in self.forms for each in (form, form.capitalize()))
        return re.sub(rf"\b(?:{'|'.join(map(re.escape, spellings))})\b", chosen, translation)


def find_understudy(noun: Noun, plural: bool, text: str, draft: str) -> Understudy | None:
    """One that declines like `noun` and is in neither `text` nor `draft`. None if the gender is unknown."""
    for english, label in _LABELS.get(noun.language, {}).items():
        other = Noun.parse(label, noun.language)
        is_free = not re.search(rf"(?i)\b{english}s?\b", text) and not other.is_in(draft)
        if is_free and _declension(other, plural) == _declension(noun, plural):
            return Understudy(english + "s" * plural, _paired_forms(other, noun, plural))
    return None


def _declension(noun: Noun, plural: bool) -> tuple[str, bool]:
    """The gender, and the one other thing that the sentence around a noun must know of it."""
    if noun.language == "fr":
        return noun.gender, _FRENCH_ELIDES.match(noun.text) is not None
    if plural:
        return noun.gender, noun.gender == "f" and len(noun.forms(plural)) > 1
    return noun.gender if noun.plural else "", noun.is_weak


def _paired_forms(understudy: Noun, noun: Noun, plural: bool) -> dict[str, str]:
    """`forms` begins with the plain form and goes on to the genitive, the oblique or the dative plural."""
    (plain, *others), chosen = understudy.forms(plural), noun.forms(plural)
    return {plain: chosen[0]} | dict.fromkeys(others, chosen[min(1, len(chosen) - 1)])
