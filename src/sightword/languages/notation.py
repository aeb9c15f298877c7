"""How a locale writes numbers, prices, units and plurals, from the Unicode CLDR by way of Babel."""

from functools import cache

import babel
import regex
from babel.numbers import get_decimal_symbol, get_group_symbol
from babel.units import format_unit

from sightword.languages.codes import Locale

# Symbols that a translation may spell out or replace by its own.
UNITS = {
    **{"mm": "millimeter", "cm": "centimeter", "m": "meter", "km": "kilometer", "ft": "foot"},
    **{"mg": "milligram", "g": "gram", "kg": "kilogram", "oz": "ounce", "lb": "pound", "lbs": "pound"},
    **{"ml": "milliliter", "cl": "centiliter", "dl": "deciliter", "l": "liter"},
    **{"kB": "kilobyte", "KB": "kilobyte", "MB": "megabyte", "GB": "gigabyte", "TB": "terabyte"},
    **{"W": "watt", "kW": "kilowatt", "V": "volt", "A": "ampere", "Hz": "hertz", "kcal": "kilocalorie"},
    **{"°": "degree", "°C": "celsius", "°F": "fahrenheit", "km/h": "kilometer-per-hour", "mph": "mile-per-hour"},
}


@cache
def _data(locale: Locale) -> babel.Locale | None:
    for code in (str(locale), locale.language):
        try:
            return babel.Locale.parse(code, sep="-")
        except babel.UnknownLocaleError:
            continue
    return None


@cache
def _number(locale: Locale) -> regex.Pattern[str] | None:
    if not (data := _data(locale)):
        return None
    group, point = rf"[{get_group_symbol(data)}\s'’]", regex.escape(get_decimal_symbol(data))
    grouped = rf"[1-9]\d{{0,2}}(?:{group}\d\d)*(?:{group}\d{{3}})+"
    return regex.compile(rf"({grouped}|0|[1-9]\d*|(?={point}))(?:{point}(\d+))?")


def read_number(text: str, locale: Locale) -> tuple[str, str] | None:
    """The digits before and after the point. None for what is no number there: `2.1.3`, or `12,50` in English."""
    match = (pattern := _number(locale)) and pattern.fullmatch(text)
    return (regex.sub(r"\D", "", match[1]) or "0", match[2] or "") if match else None


def localise_number(text: str, source: Locale, target: Locale) -> str:
    """Every digit stays. Thousands are grouped only if they were, since `1987` may be a year."""
    if text.isdigit() or not (number := read_number(text, source)) or not (data := _data(target)):
        return text
    whole, fraction = number
    if len(text) > len(whole + fraction) + bool(fraction):
        whole = regex.sub(r"(?r)\B\d{3}", lambda digits: get_group_symbol(data) + digits[0], whole)
    return whole + (get_decimal_symbol(data) + fraction if fraction else "")


def with_currency(amount: str, sign: str, locale: Locale) -> str | None:
    """The sign on the side where the locale has it, if that is known."""
    if not (data := _data(locale)):
        return None
    pattern = data.currency_formats["standard"]
    return f"{pattern.prefix[0]}{amount}{pattern.suffix[0]}".replace("¤", sign).replace("\u200f", "")


@cache
def unit_names(symbol: str, locale: Locale) -> list[str]:
    """The symbol and what else stands for the unit, the longest first: `pieds`, `pied`, `ft`, `pi`."""
    names, unit = {symbol}, UNITS.get(symbol) or UNITS.get(symbol.lower())
    if unit and (data := _data(locale)):
        written = (format_unit(n, unit, length, locale=data) for n in (1, 2, 5) for length in ("long", "short"))
        names |= {" ".join(regex.sub(r"\d", "", each).split()) for each in written}
    return sorted(names, key=lambda name: (-len(name), name))


@cache
def has_24_hours(locale: Locale) -> bool:
    return (data := _data(locale)) is not None and "H" in data.time_formats["short"].pattern


@cache
def word_for_and(locale: Locale) -> str:
    patterns = data.list_patterns["standard"] if (data := _data(locale)) else {}
    return patterns.get("2", "&").format("", "").strip()


@cache
def plural_examples(locale: Locale) -> dict[str, int]:
    """The smallest count in each of the locale's plural categories."""
    data = _data(locale)
    return {data.plural_form(count): count for count in range(120, 0, -1)} if data else {}
