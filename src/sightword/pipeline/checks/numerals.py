"""Reading the numbers and clock times of a text, in digits or in words."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

from sightword.pipeline.checks.patterns import meaning, plain, whole

# Groups of digits are bounded, so that none is too long for `float`.
TOKEN = re.compile(r"(?P<digits>\d{1,3}(?:[ ']\d{3}\b){1,6}(?:[.,]\d{1,9})?|\d{1,18}(?:[.,]\d{1,9}){0,6})|[^\W\d_]+")
DIGITS = re.compile(r"\d{1,18}")
CLOCK = re.compile(r"(\d\d?):(\d\d)")
ABBREVIATED = re.compile(r"\d[kKmMB]\b")  # 5k, $2m
HUNDRED, THOUSAND, MILLION = 100, 1000, 10**6
CENTURIES = range(11, 21)
DAY = 24 * 60  # minutes


class Number(NamedTuple):
    """`values` are its readings: 1,500 has two. One that is not `is_sure` may be no number at all: `un`, `neuf`."""

    start: int
    end: int
    values: tuple[float, ...]
    is_sure: bool
    is_ordinal: bool = False


class Time(NamedTuple):
    """`minutes` count from midnight. Unless `is_exact`, it may be twelve hours later."""

    text: str
    minutes: int
    is_exact: bool


@lru_cache(maxsize=64)
def read_numbers(text: str, language: str) -> list[Number]:
    """In a language without rules, only those in digits."""
    known, text = meaning(language), plain(text)
    numbers: list[Number] = []
    run: list[float] = []
    for match in _tokens(language).finditer(text):
        word, (start, end) = match[0].lower(), match.span()
        if match["digits"]:
            values = _readings(word)
            # Neither the digits of a code nor the minutes of a full hour need appear as a number.
            is_sure = bool(values) and word != "00" and not text[start - 1 : start].isalpha()
            numbers.append(Number(start, end, values, is_sure))
            run = list(values[:1])
            continue
        parts, is_ordinal = _spelled(word, language) if known else ((), False)
        if not parts:
            continue
        last = numbers[-1] if run and not numbers[-1].is_ordinal else None
        if last and _continues(run, parts[0], text[last.start].isdigit(), text[last.end : start], language):
            run += parts
            numbers[-1] = Number(last.start, end, (_total(run),), True, is_ordinal)
        else:
            run = list(parts)
            numbers.append(Number(start, end, (_total(run),), word not in known.UNSURE_NUMBERS, is_ordinal))
    return numbers


def possible_values(text: str, language: str) -> set[float]:
    """All that could be meant as a number: also the parts of one, `pair`, and the `drei` of `dreiteilig`."""
    values = {value for number in read_numbers(text, language) for value in number.values}
    values.update(map(float, DIGITS.findall(text)))
    values.update(float(f"{hour}.{minutes}") for hour, minutes in CLOCK.findall(text))
    if ABBREVIATED.search(text):
        values |= {round(value * THOUSAND**power, 6) for value in values for power in (1, 2, 3)}
    # A year may be spoken in two halves: "nineteen eighty-four".
    spoken = [number.values[0] for number in read_numbers(text, language) if not text[number.start].isdigit()]
    values.update(HUNDRED * century + year for century, year in pairwise(spoken) if century in CENTURIES)
    for year in [value for value in values if value // HUNDRED in CENTURIES]:
        values.update(divmod(year, HUNDRED))
    if known := meaning(language):
        values.update(value for value, pattern in known.MAY_COUNT.items() if whole(pattern).search(plain(text)))
        for run in re.findall(f"(?:{_morphemes(language).pattern})+", text.lower()):
            parts = [known.NUMBERS[part] for part in _morphemes(language).findall(run)]
            values.update([_total(parts), *parts])
        if re.search(known.AND_A_HALF, text, re.IGNORECASE):  # "deux ans et demi", "trois millions et demi"
            scales = [1, *(value for value in known.NUMBERS.values() if value >= MILLION)]
            values |= {value + sign * scale / 2 for value in values for scale in scales for sign in (1, -1)}
    return values


def in_digits(text: str, language: str) -> str:
    """The text with digits for its spelled-out cardinals."""
    numbers, text = read_numbers(text, language), plain(text)
    for start, end, values, _, is_ordinal in reversed(numbers):
        if not is_ordinal and not text[end - 1].isdigit():
            text = f"{text[:start]}{values[0]:.15g}{text[end:]}"
    return text


def take_times(text: str, language: str) -> tuple[list[Time], str]:
    """The clock times of a text that is `in_digits`, and the text without them."""
    known, times = meaning(language), []

    def take(match: re.Match[str]) -> str:
        parts = {name: part.lower() for name, part in match.groupdict().items() if part}
        values = {name: int(part) if part.isdigit() else known.CLOCK_WORDS.get(part) for name, part in parts.items()}
        hour = values.get("hour", values.get("hour_word")) or 0
        offset = sum(
            -(value or 0) if "before" in name else value or 0 for name, value in values.items() if "hour" not in name
        )
        if hour > 24:
            return match[0]
        has_half = "am" in parts or "pm" in parts
        hour = hour % 12 + 12 * ("pm" in parts) if has_half and hour <= 12 else hour
        times.append(Time(match[0], (60 * hour + offset) % DAY, has_half or not 0 < hour <= 12))
        return "\0"

    for pattern in known.CLOCK_TIMES if known else ():
        text = whole(pattern).sub(take, text)
    return times, text


def _readings(digits: str) -> tuple[float, ...]:
    """With either mark as the decimal one. A date or a version has none."""

    def read() -> Iterator[float]:
        for decimal, grouping in (".,", ",."):
            if re.fullmatch(rf"(?:\d+|\d{{1,3}}(?:[{grouping} ']\d{{3}})+)(?:[{decimal}]\d+)?", digits):
                yield float(re.sub(f"[{grouping} ']", "", digits).replace(",", "."))

    return tuple(dict.fromkeys(read()))


@lru_cache(maxsize=20_000)
def _spelled(word: str, language: str) -> tuple[tuple[float, ...], bool]:
    """The values that make up a number word, and whether it is an ordinal."""
    known = meaning(language)
    if word in known.ORDINALS:
        return (known.ORDINALS[word],), True
    if not _morphemes(language).match(word):
        return (), False
    for form in (word, re.sub(known.ORDINAL_ENDING, "", word)):
        cardinal, halves = re.subn(f"(?:{known.AND_A_HALF})$", "", form)
        parts = _morphemes(language).findall(cardinal)
        if parts and "".join(parts) == cardinal and (known.COMPOUNDS or len(parts) == 1):
            return (*(known.NUMBERS[part] for part in parts), *[0.5] * halves), form != word
    return (), False


def _continues(run: Sequence[float], value: float, is_in_digits: bool, gap: str, language: str) -> bool:
    """Whether a number word belongs to the number before it, as in `twenty-five` and not in `two three-seaters`."""
    joiner, last = meaning(language).NUMBER_JOINER, run[-1]
    if gap not in (" ", "-") and not (gap.strip(" -") == joiner and (last >= HUNDRED or value in (1, 11))):
        return False
    if is_in_digits:
        return value >= THOUSAND and len(run) == 1
    if value >= HUNDRED:
        is_tens = value == HUNDRED and 20 <= last < HUNDRED and last % 10 == 0  # "cinquante cents" is money.
        return last != value and gap in (" ", "-") and not is_tens
    if last >= HUNDRED:
        return True
    is_teen_of_tens = last in (60, 80) and value < 20  # soixante-douze
    return last % 10 == 0 and (is_teen_of_tens or (value < 10 and (last > 10 or (last == 10 and gap == "-"))))


def _total(parts: Sequence[float]) -> float:
    total = group = 0.0
    for value in parts:
        if value >= THOUSAND:
            total, group = total + group * value if total > value else (total + group or 1) * value, 0
        else:
            group = group * value if value == HUNDRED and group and group < HUNDRED else group + value
    return round(total + group, 6)


@cache
def _morphemes(language: str) -> re.Pattern[str]:
    return re.compile("|".join(sorted(meaning(language).NUMBERS, key=len, reverse=True)))


@cache
def _tokens(language: str) -> re.Pattern[str]:
    """Some number words have a space or a hyphen: `quatre-vingt`, `three and a half`."""
    if not (known := meaning(language)):
        return TOKEN
    several = sorted((word for word in known.NUMBERS if not word.isalpha()), key=len, reverse=True)
    return re.compile("|".join([*(rf"{word}\b" for word in several), TOKEN.pattern + f"(?:{known.AND_A_HALF})?"]), re.I)
