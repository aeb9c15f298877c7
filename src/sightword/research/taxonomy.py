"""Senses from a checkout of Shopify's Standard Product Taxonomy: those whose word is safe to force on a model."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from pathlib import Path
from unicodedata import normalize

import langcodes
import regex
import yaml

from sightword.data.lines import read_whole
from sightword.errors import UserError
from sightword.languages import rules
from sightword.languages.en.phrases import CONNECTIVES, GROUPING, singulars
from sightword.research.taxonomy_grammar import Grammar
from sightword.terms.lexicon import Lexicon, Sense, name_of

# `dist/` has the same names, but Shopify has deprecated it.
CATEGORIES = Path("data/localizations/categories")
SAME_LANGUAGE = 9  # in CLDR's distance: regions differ by less, and Danish from Norwegian by more
MOST_WORDS = 4
# These name a shelf of the shop, and no one thing on it.
COLLECTIVES = GROUPING.union(
    ("accessory", "aid", "component", "essential", "item", "material", "part", "product", "service", "supply", "tool")
)
# No list, bracket or slash. Japanese marks a plural category with 各種, "various".
ONE_THING = regex.compile(r"(?!.*各種)\p{L}[\p{L}\p{M}\d' -]*")


def read_categories(checkout: Path, locale: str) -> list[tuple[str, str]]:
    """Each category's English name and its translation, from the file of the nearest locale."""
    files = {path.stem: path for path in sorted((checkout / CATEGORIES).glob("*.yml"))}
    locales = [code for code in files if code != "en" and langcodes.tag_is_valid(code)]
    if not locales:
        raise UserError(
            f"{checkout / CATEGORIES} has no translations. "
            "Give --taxonomy the top folder of a checkout of github.com/Shopify/product-taxonomy."
        )
    if not (nearest := langcodes.closest_supported_match(locale, locales, SAME_LANGUAGE)):
        raise UserError(f"The taxonomy in {checkout} has no '{locale}'. It has {', '.join(locales)}.")
    english, translated = _names(checkout / CATEGORIES / "en.yml"), _names(files[nearest])
    return [(english[key], name) for key, name in translated.items() if key in english]


def _names(path: Path) -> dict[str, str]:
    """By the category's id."""
    try:
        # Both loaders read every value as text.
        (content,) = yaml.load(read_whole(path), getattr(yaml, "CBaseLoader", yaml.BaseLoader)).values()
        names = {key: normalize("NFC", entry.get("name", "")) for key, entry in content["categories"].items()}
    except UserError:
        raise
    except yaml.YAMLError as error:
        raise UserError(f"{path} is not YAML in UTF-8: {error}") from error
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise UserError(f"{path} does not list a locale's categories by their ids.") from error
    return {key: " ".join(name.replace("’", "'").split()) for key, name in names.items() if name.strip()}


def category_senses(
    categories: list[tuple[str, str]],
    language: str,
    dictionary: Callable[[str], set[str]],
    nouns: Collection[str],
    term_base: Lexicon,
) -> Iterator[Sense]:
    """`dictionary` translates an English noun, and `nouns` are all that it has of the language.

    A category whose singular cannot be told is named in the plural, which no singular in a text matches.
    That is seldom of use, so it is kept only if the term base has its vector.
    """
    categories = [(english, _in_lower_case(word, language)) for english, word in categories]
    known: dict[str, list[Sense]] = defaultdict(list)
    for sense in term_base.senses:
        for name in sense.names:
            known[name].append(sense)
    heads = {_head(name) for name, senses in known.items() if any(sense.kind == "thing" for sense in senses)}
    things = [
        (plural, singular, word)
        for plural, word in _with_one_translation(categories)
        if (singular := _singular(plural, known, heads))
    ]
    grammar = Grammar(language, categories, [(word, dictionary(_head(name))) for _, name, word in things], nouns)
    for plural, singular, word in things:
        senses = known.get(singular, [])
        if grammar.is_list(word) or [sense.kind for sense in senses] not in ([], ["thing"]):
            continue
        one = word if singular == plural else grammar.singular(word, dictionary(_head(singular)))
        # A bare noun is often translated as its parent category means it, so it needs a second source.
        if " " not in singular and not (senses and one in dictionary(singular)):
            continue
        description = senses[0].description if senses else singular
        if one:
            yield Sense([singular], description, {language: [f"{one}/{word}"]}, {})
        elif senses and not grammar.is_singular(word):
            yield Sense([plural], description, {language: [word]}, {})


def _with_one_translation(categories: list[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    """A name that recurs with another translation depends on its place in the tree, which a title does not give."""
    translations = defaultdict(set)
    for english, word in categories:
        if ONE_THING.fullmatch(english):
            translations[name_of(english)].add(word)
    for name, (word, *others) in translations.items():
        is_short = max(len(name.split()), len(word.split())) <= MOST_WORDS
        is_translated = ONE_THING.fullmatch(word) and name_of(word) != name
        if not others and is_short and is_translated and CONNECTIVES.isdisjoint(name.split()):
            yield name, word


def _singular(plural: str, names: Collection[str], heads: Collection[str]) -> str | None:
    """None unless it is a plural of some thing. `safety glasses` is its own singular."""
    if not (forms := singulars(plural)) or not COLLECTIVES.isdisjoint(map(_head, forms)):
        return None
    known = [form for form in (plural, *forms) if form in names]
    like_its_head = [plural] if _head(plural) in names else forms
    return next((form for form in known or like_its_head if _head(form) in heads), None)


def _head(name: str) -> str:
    return name.rpartition(" ")[2]


def _in_lower_case(text: str, language: str) -> str:
    """`USB` keeps its capitals. So does a later word, as a name, unless all of the text is in Title Case."""
    letters = getattr(rules(language, "capitals"), "TO_LOWER", {})
    start = r"(?<!\S)" if all(word[0].isupper() for word in text.split()) else "^"
    capital = start + r"\p{Lu}(?=\p{Ll}+(?![\p{L}\d]))"
    return regex.sub(capital, lambda match: match[0].translate(letters).lower(), text)
