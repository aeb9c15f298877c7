"""ICU plurals and selects. Each branch is translated inside its whole sentence, so that the words agree with it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from math import prod
from typing import NamedTuple

import regex

from sightword.languages import rules
from sightword.languages.codes import Locale
from sightword.languages.notation import plural_examples
from sightword.text.projection import stray_markers
from sightword.text.spans import CHOICE, DECORATION, OPEN, WORD, Role, Span, Spans, Spellings

_BRACES = r"\{[^{}]*+\}"
for _ in range(5):
    _BRACES = rf"\{{(?:[^{{}}]++|{_BRACES})*+\}}"
ICU_CHOICE = regex.compile(
    r"\{\s*(?P<name>\w+)\s*,\s*(?P<type>plural|select|selectordinal)\s*,\s*(?P<offset>offset:\s*\d+)?"
    rf"(?:\s*(?P<key>[^\s{{}}]++)\s*(?P<branch>{_BRACES}))++\s*\}}"
)
CHOICE_MARKER = regex.compile(f"[{CHOICE}]")
TOKEN = regex.compile(rf"(?s)[\w{WORD}{DECORATION}'’-]+|.")
IS_WORD = regex.compile(rf"[\w{WORD}{CHOICE}]")
# Large enough for a model to write digits.
ORDINAL_EXAMPLES = {"one": 21, "two": 22, "few": 23}


class _Count(NamedTuple):
    """What `#` stands for in a branch. `example` is the number that the model reads, if it must be a certain one."""

    choice: regex.Match[str]
    key: str
    example: int | None


@dataclass(frozen=True)
class Choice:
    """`syntax` stands before each of the masked `branches`, and after the last."""

    name: str
    syntax: list[str]
    branches: list[str]
    examples: list[int | None]
    has_offset: bool


class Choices:
    """The choices of one text. `mask_branch` masks what else a branch holds."""

    def __init__(self, spans: Spans, source: Locale, target: Locale, mask_branch: Callable[[str], str]) -> None:
        self._spans, self._source, self._target, self._mask_branch = spans, source, target, mask_branch
        self._choices: dict[str, Choice] = {}
        self._counted: dict[str, str] = {}  # the marker of each `#`, and the name of its argument

    def mask(self, text: str, count: _Count | None = None) -> str:
        text = ICU_CHOICE.sub(lambda match: self._mask_choice(match, count), text)
        if not count:
            return text
        own = rules(self._source.language, "numbers")
        sign = rf"(?<!&)#(?P<ending>{own.ORDINAL if own else ''})?|\{{{count.choice['name']}\}}"
        return regex.sub(rf"{sign}|{_BRACES}(*SKIP)(*FAIL)", lambda match: self._mask_count(match, count), text)

    def can_vary(self, text: str, most_variants: int) -> bool:
        """Not after an offset: within another choice `#` is written by its name, which ignores that."""
        choices = [self._choices[marker] for marker in CHOICE_MARKER.findall(text)]
        return self._count_variants(text) <= most_variants and not any(each.has_offset for each in choices[:-1])

    def _count_variants(self, text: str) -> int:
        choices = (self._choices[marker] for marker in CHOICE_MARKER.findall(text))
        return prod(sum(map(self._count_variants, choice.branches)) for choice in choices)

    def variants(self, before: str, marker: str, after: str) -> list[str]:
        """The sentence once with each branch."""
        choice = self._choices[marker]

        def agreeing(text: str, example: int | None) -> str:
            def shown(match: regex.Match[str]) -> str:
                span = self._spans[match[0]]
                if span.text != f"{{{choice.name}}}" or choice.examples == [None] * len(choice.examples):
                    return match[0]
                return self._spans.add(replace(span, shown=None if example is None else str(example), is_count=True))

            return regex.sub(f"[{WORD}]", shown, text)

        pairs = zip(choice.branches, choice.examples, strict=True)
        return [agreeing(before, example) + branch + agreeing(after, example) for branch, example in pairs]

    def rebuild(self, before: str, marker: str, after: str, translations: Sequence[str]) -> str:
        """The choice from its translated variants. What they share at each end is written once, outside it."""
        choice = self._choices[marker]
        # In ICU a straight apostrophe before a brace would quote it.
        rows = [TOKEN.findall(regex.sub(rf"(?<=\p{{L}})'(?=[{WORD}{CHOICE}])", "’", each)) for each in translations]
        head, tail = self._shared(choice, before, after, rows)
        outer = {ord(m): self._named(m) for m in before + after if m in self._counted}
        middles = ["".join(row[head : len(row) - tail]).translate(outer) for row in rows]
        text = "".join(each + middle for each, middle in zip(choice.syntax, [*middles, ""], strict=True))
        whole = self._spans.add(Span(text, is_markup=False), Role.CHOICE)
        return "".join([*rows[0][:head], whole, *rows[0][len(rows[0]) - tail :]])

    def _named(self, count: str) -> str:
        return self._spans.add(Span(self._spans[count].text.replace("#", f"{{{self._counted[count]}, number}}")))

    def _shared(self, choice: Choice, before: str, after: str, rows: list[list[str]]) -> tuple[int, int]:
        """How many tokens go before the choice, and how many after it."""
        own = {marker for branch in choice.branches for marker in branch if marker in self._counted}

        def common(rows: list[list[str]], context: str) -> int:
            for number, tokens in enumerate(zip(*rows, strict=False)):
                may_leave = context and (IS_WORD.search(context) or not IS_WORD.search(tokens[0]))
                if not may_leave or own & set("".join(tokens)) or len(set(map(self._spans.expand, tokens))) > 1:
                    return number
            return min(map(len, rows))

        head = common(rows, before)
        head = min(head, len(TOKEN.findall(before))) if all(len(row) == head for row in rows) else head
        tail = common([row[:head:-1] for row in rows], after)
        # The noun stays with its count, even where singular and plural are alike.
        is_bare = not any(token.isalpha() for row in rows for token in row[head : len(row) - tail])
        if is_bare and tail > 1 and regex.search(r"\p{L}", "".join(choice.branches)) and rows[0][1 - tail].isalpha():
            tail -= 2
        while (head or tail) and any(stray_markers("".join(row[head : len(row) - tail])) for row in rows):
            head, tail = (
                (head, tail - 1) if tail and _is_open(rows, head, tail) else (max(0, head - 1), tail * bool(head))
            )
        return head, tail

    def _mask_choice(self, match: regex.Match[str], outer: _Count | None) -> str:
        syntax, position = [], match.start()
        for start, end in match.spans("branch"):
            syntax.append(match.string[position : start + 1])
            position = end - 1
        syntax.append(match.string[position : match.end()])
        keys, branches = match.captures("key"), [branch[1:-1] for branch in match.captures("branch")]
        if match["type"] == "plural" and "other" in keys:
            # The target may tell more counts apart: Czech has a form for two to four.
            at = keys.index("other")
            for key in sorted(plural_examples(self._target).keys() - {*keys, "one"}):
                syntax[at : at + 1] = [regex.sub(r"other(?=\s*\{$)", key, syntax[at]), "} other {"]
                keys.insert(at, key)
                branches.insert(at, branches[at])
                at += 1
        counts = [outer if match["type"] == "select" else _Count(match, key, self._example(match, key)) for key in keys]
        marker = self._spans.add(Span(match[0]), Role.CHOICE)
        self._choices[marker] = Choice(
            match["name"],
            [self._spans.add(Span(each), Role.BREAK) for each in syntax],
            [self._mask_branch(self.mask(branch, count)) for branch, count in zip(branches, counts, strict=True)],
            [count.example if count and count.choice is match else None for count in counts],
            bool(match["offset"]),
        )
        return marker

    def _example(self, choice: regex.Match[str], key: str) -> int | None:
        if regex.fullmatch(r"=\d{1,9}", key):
            return int(key[1:])
        if choice["type"] == "selectordinal":
            return ORDINAL_EXAMPLES.get(key, 27)
        return None if key == "other" else plural_examples(self._target).get(key, 1 if key == "one" else None)

    def _mask_count(self, match: regex.Match[str], count: _Count) -> str:
        ending = match["ending"] or ""
        span = Span(match[0].removesuffix(ending), None if count.example is None else str(count.example), is_count=True)
        if ending and (ordinals := rules(self._target.language, "ordinals")):
            # The ending is known, so one translation serves all branches that differ in nothing else.
            digits, letters = rules(self._source.language, "numbers").SOME_ORDINAL
            spellings = Spellings(rf"(?<!\d){digits}(?:\.|\p{{L}}{{1,4}}\b)?(?!\d)", stands=False)
            own = ordinals.ENDINGS.get(count.key, ordinals.ENDINGS["other"])
            span, ending = Span("#" + own, digits + letters, is_count=True, spellings=spellings), ""
        marker = self._spans.add(span)
        if "#" in span.text:
            self._counted[marker] = count.choice["name"]
        return marker + ending


def _is_open(rows: list[list[str]], head: int, tail: int) -> bool:
    """Whether a tag opens within a branch and closes after it."""
    middles = ("".join(row[head : len(row) - tail]) for row in rows)
    return any(regex.match(f"[{OPEN}]", middle[at]) for middle in middles for at in stray_markers(middle))
