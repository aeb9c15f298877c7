"""SRT and WebVTT subtitles. A sentence that runs over several cues is one segment, shared out again by length."""

import html
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import regex

from sightword.formats.cues import SOUND, TAG, Cue, Span, Turn, is_webvtt, parse, turns_of
from sightword.formats.dividing import Divided, cuts_in, share
from sightword.formats.source import LETTER, LINE_END, Edit, Keys, Source, printable
from sightword.formats.store import Options, Segment, Store, Translated
from sightword.languages.codes import parse_language
from sightword.text.sentences import listed

LONGEST_PAUSE = 3.0  # seconds within a sentence
LONGEST_PAUSE_BEFORE_CAPITAL = 1.0
MOST_CHARACTERS = 320
NO_WORDS_LEFT = "…"

STOP = regex.compile(r"""(?r)(?P<word>\p{L}*)(?P<stop>[.!?…。！？♪♫]+)(?:["'”’»)\]\s]|</\w+>)*""")
LANGUAGE_HEADER = regex.compile(r"WEBVTT[^\r\n]*(?:(?:\r\n?|\n)[^\r\n]+)*?(?:\r\n?|\n)Language:[ \t]*([\w-]+)")
VTT_SPECIAL = regex.compile(r"</?(?:[biuc]|lang|ruby|rt)(?:[\s.][^<>]*)?>|(<|&(?!#?\w+;)|(?<=--)>)")


class Part(NamedTuple):
    """A turn, as the `number`th of the `cue`th cue."""

    cue: int
    number: int
    turn: Turn


def read(data: bytes, options: Options) -> Store:
    return Divided(Subtitles(Source.decode(data, options.name, options.encoding), options))


class Subtitles:
    """In a translation, a blank line ends a cue's share and a line break one of its lines.

    That is how a person's own division survives. Without them the text is shared out by length.
    """

    def __init__(self, source: Source, options: Options) -> None:
        self._source, self._is_webvtt = source, is_webvtt(source)
        self._cues = parse(source)
        self._turns = [turns_of(source.text, cue) for cue in self._cues]
        sentences = self._group(parse_language(options.source).language)
        self._sentences = [parts for parts in sentences if LETTER.search(self._text(parts))]
        language = LANGUAGE_HEADER.match(source.text)
        self._edits = (
            [Edit(language.start(1), language.end(1), str(parse_language(options.target)))] if language else []
        )
        keys = Keys()
        self.segments: Sequence[Segment] = [
            Segment(
                keys.unique(self._cues[parts[0].cue].name),
                self._text(parts),
                source.place(parts[0].turn.pieces[0][0]),
                html=self._is_webvtt,
            )
            for parts in self._sentences
        ]

    def render(self, translations: Sequence[Translated]) -> bytes:
        edits = list(self._edits)
        for segment, parts, translation in zip(self.segments, self._sentences, translations, strict=True):
            if translation.text == segment.text:
                continue
            for part, lines in zip(parts, self._lay_out(translation.text, parts), strict=True):
                for (start, end), line in zip(part.turn.pieces, lines, strict=True):
                    while not line and self._source.text[start - 1].isspace():  # A blank line would end the cue.
                        start -= 1
                    edits.append(Edit(start, end, self._escaped(line)))
        return self._source.write(edits, self._source.unicode_encoding)

    def translations_in(self, output: bytes) -> dict[str, str]:
        written = Source.decode(output, f"The translation of {self._source.name}", self._source.unicode_encoding)
        cues, found = self._counterparts(parse(written)), {}
        for segment, parts in zip(self.segments, self._sentences, strict=True):
            shares = [self._share_in(written, cue, part) for part in parts if (cue := cues[part.cue])]
            if len(shares) == len(parts) and any(shares):
                text = _joined([each for each in shares if each != NO_WORDS_LEFT])
                is_as_shared = [_joined(each) for each in self._lay_out(text, parts)] == [_joined([s]) for s in shares]
                is_same = text == segment.text
                found[segment.key] = text if is_as_shared or is_same else "\n\n".join(shares)
        return found

    def _group(self, language: str) -> Iterator[list[Part]]:
        parts = [Part(cue, *each) for cue, (turns, _) in enumerate(self._turns) for each in enumerate(turns)]
        texts = [self._text([part]) for part in parts]
        is_punctuated = 5 * sum(bool(STOP.match(text)) for text in texts) >= len(texts)
        sentence, length = parts[:1], 0
        for (previous, before), (part, after) in pairwise(zip(parts, texts, strict=True)):
            pause = self._cues[part.cue].start - self._cues[previous.cue].end
            is_same_speaker = not part.number and not part.turn.is_new and part.turn.voice in ("", previous.turn.voice)
            length += len(before)
            may_go_on = is_same_speaker and length < MOST_CHARACTERS
            if not (may_go_on and _goes_on(before, after, pause, is_punctuated, language)):
                yield sentence
                sentence, length = [], 0
            sentence.append(part)
        yield sentence

    def _text(self, parts: Sequence[Part]) -> str:
        return _joined([self._source.text[start:end] for part in parts for start, end in part.turn.pieces])

    def _lay_out(self, translation: str, parts: Sequence[Part]) -> list[list[str]]:
        """For each part, a text for each of its pieces."""
        text = regex.sub(r"<(\w+) (?=\.)", r"<\1", LINE_END.sub("\n", printable(translation))).strip()
        shares = regex.split(r"\n\s*\n", text)
        if len(shares) != len(parts):
            shares = _shared(text, [sum(end - start for start, end in part.turn.pieces) for part in parts])
        return [self._lines(each or NO_WORDS_LEFT, part.turn.pieces) for each, part in zip(shares, parts, strict=True)]

    def _lines(self, text: str, pieces: Sequence[Span]) -> list[str]:
        lines = [line.strip() for line in text.split("\n") if line.strip()]
        are_lines = all(LINE_END.search(self._source.text, one[1], other[0]) for one, other in pairwise(pieces))
        if len(lines) < 2 or not are_lines:
            return _shared(text, [end - start for start, end in pieces], balance=False)
        last = len(pieces) - 1
        return [*lines[:last], "\n".join(lines[last:]), *[""] * last][: last + 1]

    def _escaped(self, line: str) -> str:
        if self._is_webvtt:
            line = VTT_SPECIAL.sub(lambda match: html.escape(match[1]) if match[1] else match[0], line)
        return line.replace("-->", "→").replace("\n", self._source.newline)

    def _counterparts(self, written: Sequence[Cue]) -> list[Cue | None]:
        """By their times, or where a person has changed those, by their places."""
        by_time = dict(zip(_by_time(written), written, strict=True))
        by_place = written if len(written) == len(self._cues) else [None] * len(self._cues)
        return [by_time.get(time, cue) for time, cue in zip(_by_time(self._cues), by_place, strict=True)]

    def _share_in(self, written: Source, cue: Cue, part: Part) -> str:
        own, markup = self._turns[part.cue]
        turns = turns_of(written.text, cue, markup)[0][part.number :]
        pieces = [piece for turn in (turns if part.number == len(own) - 1 else turns[:1]) for piece in turn.pieces]
        gaps = ["\n" if LINE_END.search(written.text, one[1], other[0]) else " " for one, other in pairwise(pieces)]
        return "".join(written.text[start:end] + gap for (start, end), gap in zip(pieces, [*gaps, ""], strict=False))


def _by_time(cues: Sequence[Cue]) -> Iterator[tuple[float, int]]:
    seen: Counter[float] = Counter()
    for cue in cues:
        seen[cue.start] += 1
        yield cue.start, seen[cue.start]


def _goes_on(before: str, after: str, pause: float, is_punctuated: bool, language: str) -> bool:
    if not -LONGEST_PAUSE_BEFORE_CAPITAL <= pause <= LONGEST_PAUSE or SOUND.fullmatch(before) or SOUND.fullmatch(after):
        return False
    is_small = TAG.sub("", after).lstrip(".… ")[:1].islower()
    if stop := STOP.match(before):
        is_title = stop["stop"] == "." and listed("TITLE", language).fullmatch(stop["word"])
        return bool(is_title) or (is_small and stop["stop"] in ("...", "…"))
    return is_small or before.endswith(",") or (is_punctuated and pause <= LONGEST_PAUSE_BEFORE_CAPITAL)


def _joined(texts: Sequence[str]) -> str:
    """As one line, with `<c.red>` as `<c .red>`, which the pipeline can pair with `</c>`."""
    return regex.sub(r"<(\w+)(?=\.[^<>]*>)", r"<\1 ", regex.sub(r"[ \t\n]+", " ", " ".join(texts))).strip()


def _shared(text: str, sizes: Sequence[int], balance: bool = True) -> list[str]:
    """With `balance`, tags that a cut leaves open are closed before it and opened again after it."""
    text = regex.sub(r"\s*\n\s*", " ", text)
    shares = [piece.text for piece in share(text, sizes, cuts_in(text))]
    unclosed: list[regex.Match[str]] = []
    for number, each in enumerate(shares if balance else ()):
        reopened = "".join(tag[0] for tag in unclosed)
        for tag in TAG.finditer(each):
            if tag["end"]:
                del unclosed[-1:]
            elif f"</{tag['name']}>" in text:
                unclosed.append(tag)
        shares[number] = reopened + each + "".join(f"</{tag['name']}>" for tag in reversed(unclosed))
    return shares
