"""The cues of an SRT or WebVTT file, and in each the stretches of speech between its markup."""

from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

import regex

from sightword.formats.source import Source, stripped

Span = tuple[int, int]

_TIME = r"(?:\d{1,4}:)?\d\d?:\d\d?[,.]\d{1,3}"
TIMING = regex.compile(rf"\s*(?P<start>{_TIME})\s*-->\s*(?P<end>{_TIME})(?!\S)")
DAMAGED_TIMING = regex.compile(r"\s*\d+:\d\d(?::\d\d|[,.]\d{3})\S*\s*[-–—>]")
VTT_BLOCK = regex.compile(r"(?:WEBVTT|NOTE|STYLE|REGION)(?!\S)")
TAG = regex.compile(r"<(?P<end>/?)(?P<name>[A-Za-z]+)[^<>]*>")
# Markup that belongs to a moment or a speaker, not to certain words.
FIXED = regex.compile(
    r"""(?x) <\d[\d:.]*> | \{\\[^{}]*\} | </v> | (?P<voice><v[\s.][^<>]*>)
    | (?<=^(?:\s|<[^<>]*>|\{[^{}]*\}){0,6}) (?P<speaker> [-–—](?![-\d]) | >> | &gt;&gt; )
    | (?<=^(?:[-–—>\s]|<[^<>]*>){0,6}) (?P<speaker> \p{Lu}[\p{Lu}\d .]{1,20}:(?=\s) )"""
)
SOUND = regex.compile(r"\[[^\[\]]*\]|\([^()]*\)|[♪♫].*")


class Cue(NamedTuple):
    """Times are in seconds, and `name` is the start as the file spells it."""

    name: str
    start: float
    end: float
    lines: list[Span]


@dataclass
class Turn:
    """What one speaker says in one cue. `is_new` says that the markup shows a change of speaker."""

    pieces: list[Span] = field(default_factory=list)
    voice: str = ""
    is_new: bool = False


def is_webvtt(source: Source) -> bool:
    return source.text.lstrip().startswith("WEBVTT")


def parse(source: Source) -> list[Cue]:
    """SRT has no standard, and its cues may lack the blank line between them or hold one."""
    cues: list[Cue] = []
    lines = [stripped(source.text, *bounds) for bounds in pairwise([*source.line_starts, len(source.text)])]
    texts = [source.text[start:end] for start, end in lines]
    is_strict, in_cue, in_block = is_webvtt(source), False, False
    for number, (line, text) in enumerate(zip(lines, texts, strict=True)):
        following = next(filter(None, texts[number + 1 : number + (2 if is_strict else 3)]), "")
        is_label = (text.isdigit() or not in_cue) and (TIMING.match(following) or DAMAGED_TIMING.match(following))
        if timing := TIMING.match(text):
            cues.append(Cue(timing["start"], _seconds(timing["start"]), _seconds(timing["end"]), []))
            in_cue, in_block = True, False
        elif not text:
            # YouTube begins a cue with a line of one space.
            is_empty = source.text.startswith(("\r", "\n"), source.line_starts[number])
            in_cue, in_block = in_cue and not (is_strict and is_empty), False
        elif in_block or (is_strict and VTT_BLOCK.match(text) and not in_cue):
            in_block = True
        elif DAMAGED_TIMING.match(text) or not (in_cue or is_label):
            raise source.error(line[0], "a cue needs times such as 00:00:01,000 --> 00:00:04,000 above its text")
        elif not is_label:
            cues[-1].lines.append(line)
    return cues


def _seconds(time: str) -> float:
    return sum(float(part) * 60**power for power, part in enumerate(reversed(time.replace(",", ".").split(":"))))


def turns_of(text: str, cue: Cue, fixed: Container[str] | None = None) -> tuple[list[Turn], set[str]]:
    """Also the markup that lies outside their pieces. In a translation, only that of its source, `fixed`, does."""
    turns, markup = [Turn()], set[str]()

    def is_fixed(found: str) -> bool:
        markup.add(found)
        return fixed is None or found in fixed

    def add(start: int, end: int) -> None:
        for piece in _pieces(text, start, end, is_fixed):
            previous = turns[-1].pieces[-1:]
            if any(SOUND.fullmatch(text, *each) for each in (piece, *previous)) and previous and is_fixed("[sound]"):
                turns.append(Turn(is_new=True))
            turns[-1].pieces.append(piece)

    for start, end in cue.lines:
        position = start
        for match in FIXED.finditer(text[start:end]):
            if not is_fixed(match[0]):
                continue
            add(position, start + match.start())
            position = start + match.end()
            if match["voice"] or match["speaker"]:
                turns += [Turn()] * bool(turns[-1].pieces)
                turns[-1].voice = match["voice"] or turns[-1].voice
                turns[-1].is_new |= bool(match["speaker"])
        add(position, end)
    return [turn for turn in turns if turn.pieces], markup


def _pieces(text: str, start: int, end: int, is_fixed: Callable[[str], bool]) -> Iterator[Span]:
    """Tags stay in a piece only if they are paired within it, and do not enclose it."""
    partners: dict[int, regex.Match[str]] = {}
    unclosed: list[regex.Match[str]] = []
    lone: list[regex.Match[str]] = []
    for tag in TAG.finditer(text, start, end):
        if not tag["end"]:
            unclosed.append(tag)
        elif unclosed and unclosed[-1]["name"].lower() == tag["name"].lower():
            partners[unclosed.pop().start()] = tag
        else:
            lone += [*unclosed, tag]
            unclosed.clear()
    bounds = [bound for tag in (*lone, *unclosed) if is_fixed(tag[0]) for bound in tag.span()]
    for left, right in zip([start, *bounds[1::2]], [*bounds[::2], end], strict=True):
        left, right = stripped(text, left, right)
        while (closing := partners.get(left)) and closing.end() == right and is_fixed(closing[0]):
            left, right = stripped(text, text.index(">", left) + 1, closing.start())
        if left < right:
            yield left, right
