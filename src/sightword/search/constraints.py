"""Words that a translation must and must not contain, and how far a hypothesis has met them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import NamedTuple
from weakref import WeakKeyDictionary

import regex
import torch
from torch import Tensor

from sightword.languages.scripts import UNSPACED
from sightword.model.pretrained_vocabularies import PretrainedVocabulary
from sightword.model.subwords import Vocabulary

# Scripts that are written without spaces have a word boundary everywhere.
LETTER = rf"[^\W{UNSPACED}]"
_IS_LETTER = regex.compile(LETTER).match
_JOINED_BY_HYPHEN = regex.compile(rf"(?<={LETTER}-)|-").match
_OPENS_A_WORD = regex.compile(rf"""['’"„“«(\[/{UNSPACED}-]""").match


@dataclass(frozen=True)
class Constraints:
    """Of each group in `required`, one form must appear as a whole word or phrase; nothing in `barred` may.

    A group listed twice must appear twice. Case counts, except that a lower-case form may take a capital.
    A group of one form, such as a name, may be joined to another word by a hyphen.
    """

    required: tuple[tuple[str, ...], ...] = ()
    barred: tuple[str, ...] = ()


class Form(NamedTuple):
    text: str
    spelling: str  # as its pieces spell it
    tokens: tuple[int, ...]
    attached: tuple[int, ...]  # its tokens when no space comes before it, as in l'huile


class Tracker:
    """Reads hypotheses as their pieces spell them, so that it does not matter how a word was cut."""

    def __init__(self, constraints: Constraints, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self._spelling_of = cache(partial(spelling_of, vocabulary))
        groups = sorted(constraints.required, key=len)  # A form that two groups share goes to the one with no other.
        self._is_name = [len(group) == 1 for group in groups if self._forms(group)]
        self.groups = [forms for group in groups if (forms := self._forms(group))]
        self._spellings = [{form.spelling for form in group} for group in self.groups]
        required = set().union(*self._spellings)
        self._barred = {form.spelling for form in self._forms(constraints.barred)} - required
        longest_first = sorted(required | self._barred, key=lambda spelling: (-len(spelling), spelling))
        self._pattern = regex.compile("|".join(map(_whole_word, longest_first)) or "(?!)")

    def spell(self, tokens: Sequence[int]) -> str:
        return "".join(map(self._spelling_of, tokens))

    def unmet(self, text: str, ended: bool) -> list[int] | None:
        """The groups that `text` has not met, or None if it holds a barred word.

        Until the text has `ended` its last word may grow, so that word can meet a group but is not yet barred.
        """
        unmet = list(range(len(self.groups)))
        for match in self._pattern.finditer(text):
            if match[0] in self._barred:
                if ended or match.end() < len(text):
                    return None
                continue
            group = next((group for group in unmet if match[0] in self._spellings[group]), None)
            if group is not None:
                if not self._is_name[group] and any(_JOINED_BY_HYPHEN(text, edge) for edge in match.span()):
                    return None
                unmet.remove(group)
        return unmet

    def ends_with_form(self, text: str) -> bool:
        return any(text.endswith(spelling) for group in self._spellings for spelling in group)

    def next_tokens(self, tokens: tuple[int, ...], text: str, unmet: list[int]) -> Iterator[tuple[int, int]]:
        """The tokens that begin or continue a missing form, each with how many of its tokens came before."""
        attaches = bool(_OPENS_A_WORD(text[-1:]))
        for group in unmet:
            for form in self.groups[group]:
                yield form.tokens[0], 0
                if attaches and form.attached:
                    yield form.attached[0], 0
                for way in (form.tokens, form.attached):
                    for done in range(1, len(way)):
                        if tokens[-done:] == way[:done]:
                            yield way[done], done

    def spelt_exactly(self, tokens: Sequence[int]) -> list[int]:
        """`tokens`, with the required forms that the vocabulary would misspell written out."""
        vocabulary, result = self.vocabulary, list(tokens)
        if isinstance(vocabulary, PretrainedVocabulary):
            for group in self.groups:
                found = next(((f, at) for f in group for at in self._places(f, result)), None)
                if found and vocabulary.decode(found[0].tokens) != found[0].text:
                    form, place = found
                    spaced = self.spell(result[place]).startswith("▁")
                    result[place] = vocabulary.verbatim("▁" * spaced + form.text)
        return result

    def _places(self, form: Form, tokens: list[int]) -> Iterator[slice]:
        for way in filter(None, (form.tokens, form.attached)):
            for start in range(len(tokens)):
                place = slice(start, start + len(way))
                if tuple(tokens[place]) == way and not _IS_LETTER(self.spell(tokens[place.stop :][:1])):
                    yield place

    def _forms(self, texts: Sequence[str]) -> list[Form]:
        capitalised = [text[0].upper() + text[1:] for text in texts if text.islower()]
        forms = (self._form(text) for text in dict.fromkeys([*texts, *capitalised]))
        return [form for form in forms if form.spelling]

    def _form(self, text: str) -> Form:
        tokens = tuple(self.vocabulary.encode_target(text)[:-1])
        spelling = self.spell(tokens).lstrip("▁")
        quoted = self.vocabulary.encode_target(f"'{text}")[:-1]
        endings = (tuple(quoted[start:]) for start in range(len(quoted)))
        return Form(text, spelling, tokens, next((way for way in endings if self.spell(way) == spelling), ()))


def spelling_of(vocabulary: Vocabulary, token: int) -> str:
    piece = vocabulary.piece(token)
    return piece[1:-1] if piece.startswith("<0x") else piece  # A byte is part of a word.


_CONTINUATIONS: WeakKeyDictionary[Vocabulary, Tensor] = WeakKeyDictionary()


def word_continuations(vocabulary: Vocabulary) -> Tensor:
    """[size]: whether each token would lengthen the word before it."""
    if vocabulary not in _CONTINUATIONS:
        spellings = (spelling_of(vocabulary, token) for token in range(vocabulary.size))
        _CONTINUATIONS[vocabulary] = torch.tensor([bool(_IS_LETTER(spelling)) for spelling in spellings])
    return _CONTINUATIONS[vocabulary]


def _whole_word(spelling: str) -> str:
    before = f"(?<!{LETTER})" if _IS_LETTER(spelling[0]) else ""
    after = f"(?!{LETTER})" if _IS_LETTER(spelling[-1]) else ""
    return before + regex.escape(spelling) + after
