"""Numbers, measures and prices. Each comes back in the target's notation, whatever the model makes of it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache

import regex

from sightword.languages import rules
from sightword.languages.codes import Locale
from sightword.languages.notation import has_24_hours, localise_number, read_number, unit_names, with_currency
from sightword.text.sentences import tidy
from sightword.text.spans import Role, Span, Spellings

NUMBER = r"\d++(?:[.,]\d++|[\u00a0\u202f'’]\d{3}\b| 000\b)*+"
SPACED_NUMBER = r"\d{1,3}(?: \d{3})++\b(?:[.,]\d++)?|" + NUMBER
_CURRENCY = r"(?:USD|EUR|GBP|CHF|JPY|CAD|AUD|CNY|INR|SEK|NOK|DKK|PLN|CZK)"
UNIT = (
    r"(?:[kcmµμn]?m[²³23]?|[kmµμ]?g|[mcd]?[lL]|[mkMG]?(?:Wh?|V|Ah?|Hz|Pa|Ω)|[kKMGT](?:B|bps|b)|dB|px|[µμnp]F|"
    r"lm|Nm|psi|kcal|kJ|km/h|mph|ms|oz|lbs?|ft[²³]?|°[CF]?|℃|℉|K[GM]|[CM]M|ML)"
)
_AMOUNT = rf"(?:{SPACED_NUMBER})(?:[-–](?:{NUMBER})(?![\w%]))?"
PRICE = regex.compile(
    rf"(?<!\w)(?:(?:(?P<sign>[A-Z]{{0,2}}\p{{Sc}})|{_CURRENCY})\s?(?P<amount>{_AMOUNT})"
    rf"|(?<![.,])(?P<amount>{_AMOUNT})\s?(?:(?P<sign>\p{{Sc}})(?!\d)|{_CURRENCY}\b))"
)
PHONE = regex.compile(r"(?<![\w)])(?:\+\d{1,3}[ .-]?(?:\(\d+\) ?)?|\(\d{2,5}\) ?|0(?=\d+ \d{3}))\d++(?:[ .-]\d{2,}+)++")
CLOCK = regex.compile(r"(?<![\w.,:/])([01]?\d|2[0-4]):([0-5]\d)(?![\w/]|[.,:]\d)")
DIGIT = regex.compile(r"\d")
_LETTER = r"[\p{Latin}\p{Cyrillic}\p{Greek}]"


@cache
def _quantity(language: str) -> regex.Pattern[str]:
    """A number, or a row of them as in `30 x 40 cm`, that is no part of a code. `worded` is the model's to write."""
    own = rules(language, "numbers")
    number, suffix = (NUMBER, own.SUFFIX) if own else (SPACED_NUMBER, "(*FAIL)")
    first = rf"(?P<number>{number}|(?<!\S)\.\d++)"
    measure = rf"(?:(?:\s?{UNIT})?\s?[xX×–/-]\s?(?P<number>{number}))*+[\s-]?(?P<unit>{UNIT})"
    worded = rf"(?P<worded>(?:{suffix})?(?:-(?:in|to|by)-\d+|-\p{{L}}\p{{Ll}}+)*+\+?)"
    return regex.compile(
        rf"(?<![\w.,#]|\w-|\d[:/]){first}(?:{measure}|(?:\s?[xX×]\s?(?P<number>{number}))*+{worded}"
        rf"|[-/:](?P<other>{number}){worded})(?![\w²³]|[-/:]\d|-\p{{Lu}}(?!\p{{Ll}}))"
    )


@dataclass(frozen=True)
class Quantities:
    """`add` gives a span its marker. What the model must put into words waits in `worded`, lest it pass for a code."""

    source: Locale
    target: Locale
    add: Callable[[Span], str]
    worded: dict[int, str] = field(default_factory=dict)

    def mask(self, text: str) -> str:
        if not DIGIT.search(text):
            return text
        text = PHONE.sub(lambda match: self._keep(match[0]), PRICE.sub(self._price, text))
        if own := rules(self.source.language, "numbers"):
            text = own.STREET.sub(lambda match: self._keep(match[0]), text)
            text = own.AFTER_MIDNIGHT.sub(_in_24_hours, text) if has_24_hours(self.target) else text
            text = own.REWORDED.sub(lambda match: self._leave(match[0]), text)
        return _quantity(self.source.language).sub(self._quantity, CLOCK.sub(self._clock_time, text))

    def _keep(self, text: str) -> str:
        return self.add(Span(text, tidy(text)))

    def _leave(self, text: str) -> str:
        marker = Role.KEPT.marker(len(self.worded))
        self.worded[ord(marker)] = text
        return marker

    def _price(self, match: regex.Match[str]) -> str:
        """The currency is never converted. An amount that the source language would not write so stays as it is."""
        own, parts = rules(self.source.language, "numbers"), regex.split(r"([-–])", match["amount"])
        if (
            own
            and len(parts) == 1
            and match.end("amount") == match.end()
            and own.SCALE.match(match.string, match.end())
        ):
            # The currency of `$5 million` belongs after the word, so the model must read all of it.
            return self._leave(match[0].removesuffix(parts[0])) + self._number(parts[0])
        if not all(read_number(number, self.source) for number in parts[::2]):
            return self.add(Span(match[0]))
        amount = "".join(localise_number(part, self.source, self.target) for part in parts)
        placed = match["sign"] and with_currency(amount, match["sign"], self.target)
        return self.add(Span(placed or match[0].replace(match["amount"], amount)))

    def _clock_time(self, match: regex.Match[str]) -> str:
        """`14:00` may become `14 h` or `14.00 Uhr`."""
        minutes = r"(?:\s?[:.h]\s?00|(?=\s?[-–\p{L}]))" if match[2] == "00" else rf"\D{{1,8}}{match[2]}"
        spellings = Spellings(rf"(?<![\d:])0?{int(match[1])}{minutes}(?!\d)")
        return self.add(Span(match[0], match[0], "number", spellings=spellings))

    def _quantity(self, match: regex.Match[str]) -> str:
        first, other, worded = match.captures("number")[0], match["other"], match["worded"] or ""
        own, text = rules(self.source.language, "numbers"), match[0].removesuffix(worded)
        if other:
            sign = text[len(first)]
            is_range = sign == "-" and len(first) <= len(other) <= max(3, len(first))
            if (first + other).isdigit() and not is_range and not worded:
                return self._keep(text)  # a fraction, a score or a code
            masked = self._number(first) + sign + self._number(other)
        elif text != first:
            places = [(start - match.start(), end - match.start()) for start, end in match.spans("number")]
            masked = self._measure(text, places, match["unit"] or "", self.target)
        elif own and own.is_label(match.string, *match.span("number")):
            masked = self._measure(text, [(0, len(text))], "", self.source)
        else:
            masked = self._leave(text) if worded and text.isdigit() else self._number(text)
        return masked + (worded and self._leave(worded))

    def _number(self, text: str) -> str:
        """A lone digit may be spelled out."""
        return self._leave(text) if len(text) == 1 else self._measure(text, [(0, len(text))], "", self.target)

    def _measure(self, text: str, places: list[tuple[int, int]], unit: str, target: Locale) -> str:
        """`places` are those of the numbers in `text`."""
        parts, pattern, position = [], r"(?<!\d[.,]?)", 0
        for start, end in places:
            parts += [text[position:start], localise_number(text[start:end], self.source, target)]
            pattern += (r"\D{1,20}?" if position else "") + f"({self._digits(text[start:end])})"
            position = end
        parts.append(text[position:])
        pattern += rf"[\s-]?(?:{'|'.join(map(_name, unit_names(unit, target)))})" if unit else r"(?![.,]?\d)"
        return self.add(Span("".join(parts), tidy(text), "number", spellings=Spellings(pattern, tuple(parts))))

    def _digits(self, number: str) -> str:
        """With any separators, since the model often keeps the source's, and without zeros at the end."""
        if not (read := read_number(number, self.source)):
            return regex.sub(r"\D", r"[.,'’\\s]", number)
        whole, fraction = read
        groups = r"(?r)\B\d{3}" if whole in number else r"\B\d"
        pattern = regex.sub(groups, r"[.,'’\\s]?\g<0>", whole) + "?" * (not number[0].isdigit())
        if not fraction:
            return pattern
        point = r"[.,'’\s]?" if len(fraction) == 3 else "[.,]"
        return pattern + (f"{point}{fraction.rstrip('0')}0*" if fraction.strip("0") else f"(?:{point}0+)?")


def _in_24_hours(time: regex.Match[str]) -> str:
    """Models add twelve hours for the afternoon, but never learn to take them off after midnight."""
    return f"0:{time['minutes'] or '00'}"


def _name(unit: str) -> str:
    """A word may be inflected or open a compound. A symbol must be exact: mW is not MW."""
    escaped = regex.escape(unit, literal_spaces=True).replace(" ", r"\s")
    return rf"(?i:{escaped})\p{{Ll}}*" if len(unit) > 4 else rf"{escaped}(?!{_LETTER})"
