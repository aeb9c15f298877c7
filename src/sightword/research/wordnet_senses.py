"""Picturable senses from WordNet, translated by the Wiktionary part of the Extended Open Multilingual Wordnet."""

import re
import warnings
import weakref
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from sightword.data.lines import read_lines
from sightword.errors import UserError
from sightword.terms.lexicon import Sense

PICTURABLE_KINDS = ("noun.animal", "noun.artifact", "noun.body", "noun.food", "noun.object", "noun.plant")
ADVERB = "4"  # in a sense key
MOST_WORDS = 3
MOST_SYNONYMS = 5
SLANG = re.compile("informal|slang|obscene|street name")


class WordNet:
    """`folder` is an `nltk_data` folder with `corpora/wordnet` and `corpora/extended_omw` unpacked."""

    def __init__(self, folder: Path) -> None:
        import nltk
        from nltk.corpus.reader import WordNetCorpusReader

        self._wiktionary = folder / "corpora" / "extended_omw" / "wikt"
        for needed in (folder / "corpora" / "wordnet", self._wiktionary):
            if not needed.is_dir():
                raise UserError(
                    f"There is no folder {needed}. Give an nltk_data folder with the corpora "
                    "wordnet and extended_omw unpacked in it."
                )
        nltk.data.path.append(str(folder.resolve()))  # NLTK reads only from folders on its path.
        weakref.finalize(self, nltk.data.path.remove, nltk.data.path[-1])
        with warnings.catch_warnings(action="ignore"):  # that it has no multilingual part
            self._reader = WordNetCorpusReader(str(folder.resolve() / "corpora" / "wordnet"), None)

    def senses(self, languages: Sequence[str]) -> Iterator[list[Sense]]:
        """For each noun, its translated picturable senses, commonest first."""
        translations = {language: self._translations(language) for language in languages}
        for noun in sorted(name for name in self._reader.all_lemma_names("n") if name.isalpha()):
            lemmas = self._reader.lemmas(noun, "n")
            if len(lemmas) > 1:
                synsets = [lemma.synset() for lemma in lemmas if lemma.name() == noun]
                synsets = list(filter(_is_picturable, synsets))
                if not _is_one_thing(synsets):
                    senses = (_sense(noun, synset, translations) for synset in synsets)
                    yield [sense for sense in senses if sense.words]

    def uses(self, noun: str) -> int:
        """How often the noun occurs in the texts whose senses WordNet has counted."""
        return sum(lemma.count() for lemma in self._reader.lemmas(noun, "n"))

    def common_words(self) -> dict[str, int]:
        """The counts of the nouns, verbs and adjectives that occur at least twice in those texts."""
        counts: dict[str, int] = defaultdict(int)
        with self._reader.open("cntlist.rev") as lines:
            for key, _, count in map(str.split, lines):
                word, _, place = key.partition("%")
                counts[word] += 0 if place.startswith(ADVERB) else int(count)
        return {word: count for word, count in counts.items() if count > 1 and word.isalpha() and len(word) > 2}

    def compounds(self, nouns: set[str]) -> list[str]:
        """Two-word nouns that end in one of `nouns`, such as `rolling pin`."""
        names = (name.split("_") for name in self._reader.all_lemma_names("n"))
        return [" ".join(words) for words in names if len(words) == 2 and words[1] in nouns]

    def dictionary(self, language: str) -> tuple[Callable[[str], set[str]], set[str]]:
        """The translations of an English noun in all its senses, and all the nouns of the language."""
        words = self._translations(language)

        @cache
        def translations(noun: str) -> set[str]:
            return {word for synset in self._reader.synsets(noun, "n") for word in words[synset.offset()]}

        return translations, {word for group in words.values() for word in group}

    def _translations(self, language: str) -> dict[int, list[str]]:
        """By the offset of the synset."""
        import langcodes

        known = langcodes.tag_is_valid(language)
        code = langcodes.get(language).to_alpha3() if known else language
        path = self._wiktionary / f"wn-wikt-{'cmn' if code == 'zho' else code}.tab"
        if not known or not path.is_file():
            raise UserError(f"{self._wiktionary} has no words for the language '{language}'.")
        words = defaultdict(list)
        for synset, kind, word, *_ in (line.split("\t") for line in read_lines(path) if line[:1].isdigit()):
            if synset.endswith("-n") and kind.endswith("lemma") and _is_plain(word):
                words[int(synset[:-2])].append(word)
        return words


def _is_plain(word: str) -> bool:
    return word[:1].isalpha() and all(letter.isalpha() or letter in " -'" for letter in word)


def _is_picturable(synset: Any) -> bool:
    """A kind of thing that a camera can see, and not slang: that is marked so, or has a crowd of synonyms."""
    slang = synset.usage_domains() or SLANG.search(synset.definition()) or len(synset.lemmas()) > MOST_SYNONYMS
    return not slang and synset.lexname() in PICTURABLE_KINDS and not synset.instance_hypernyms()


def _is_one_thing(synsets: Sequence[Any]) -> bool:
    """A plant and its fruit, or an animal and its meat: a picture of one shows the other."""
    kinds = {synset.lexname() for synset in synsets}
    return kinds <= {"noun.plant", "noun.food"} or kinds <= {"noun.animal", "noun.food"} or kinds == {"noun.body"}


def _sense(noun: str, synset: Any, translations: dict[str, dict[int, list[str]]]) -> Sense:
    """The description is made of related words, since definitions are not ours to ship."""
    synonyms = [name for name in synset.lemma_names() if name.lower() != noun and name.islower()][:1]
    kinds = [hypernym.lemma_names()[0] for hypernym in sorted(synset.hypernyms())][:1]
    category = [synset.lexname().removeprefix("noun.")] if synset.lexname() != "noun.artifact" else []
    related = dict.fromkeys(name.replace("_", " ") for name in (noun, *synonyms, *kinds, *category))
    words = {language: found[synset.offset()][:MOST_WORDS] for language, found in translations.items()}
    return Sense([noun], ", ".join(related), {code: each for code, each in words.items() if each}, {}, labelled=False)
