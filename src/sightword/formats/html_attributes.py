"""The attributes of an HTML element that hold text or name a language."""

import html
from collections.abc import Iterable
from hashlib import sha256

import regex
from babel.core import get_global, parse_locale

from sightword.formats.html_tree import Attribute, Node
from sightword.formats.slots import Slot
from sightword.formats.source import Copy, Edit, Keys, Source, edited, printable
from sightword.formats.store import Segment, Translated
from sightword.languages.codes import parse_language

PICTURE_ERROR = "data-picture-error"
READ_OUT = ("title", "placeholder", "aria-label", "aria-description", "aria-placeholder")
META_TEXT = regex.compile("description|keywords|(?:og|twitter):(?:title|description|image:alt)")
DRAWING = regex.compile(r"(?i)^data:image/svg|^[^?#]*\.svgz?(?:[?#]|$)")
RIGHT_TO_LEFT_SCRIPTS = ("Adlm", "Arab", "Hebr", "Nkoo", "Rohg", "Syrc", "Thaa")


def digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:8]


def as_picture(address: str) -> str | None:
    """Logos and icons in SVG cannot be looked at, and should not stop a page."""
    return address if address and not DRAWING.search(address) else None


def picture_of(node: Node) -> str | None:
    return as_picture(node["data-src"] or node["src"])


def meta_name(node: Node) -> str:
    return (node["property"] or node["name"] or node["http-equiv"]).lower() if node.name == "meta" else ""


def is_kept(node: Node) -> bool:
    return node["translate"].lower() == "no" or "notranslate" in node["class"].split()


def text_attributes(node: Node, alt_only: bool) -> list[str]:
    names = ["alt"] * (node.name in ("img", "input", "area"))
    if not alt_only and node.name not in ("link", "style"):  # Their titles name sets of style sheets.
        names += READ_OUT
        names += ["content"] * bool(META_TEXT.fullmatch(meta_name(node)))
        names += ["label"] * (node.name in ("optgroup", "option"))
        names += ["value"] * (node.name == "input" and node["type"].lower() in ("button", "reset", "submit"))
    return [name for name in node.attributes if name in names]


def attribute_slot(source: Source, node: Node, name: str, picture: str | None, keys: Keys) -> Slot:
    attribute = node.attributes[name]
    known_by = node["data-src"] or node["src"] or node["href"] or node["id"] or meta_name(node) or node["name"]
    key = keys.unique(f"{node.name}[{known_by if len(known_by) < 80 else digest(known_by)}]@{name}")
    segment = Segment(key, attribute.value, source.place(attribute.start), picture)

    def write(translation: Translated, _: Copy) -> str:
        value, error = _quoted(translation.text, source, attribute), translation.picture_error
        is_marked = error and name in ("alt", "content") and PICTURE_ERROR not in node.attributes
        return f"{value} {PICTURE_ERROR}={_quoted(error or '', source, attribute)}" if is_marked else value

    return Slot(segment, attribute.start, attribute.end, write)


def changing_parts(node: Node, changes: Iterable[Slot | Edit]) -> list[tuple[int, int]]:
    """The stretches of a start tag that may differ in its translation."""
    error = node.attributes.get(PICTURE_ERROR)
    added = [(error.start - len(PICTURE_ERROR) - 1, error.end)] if error else []
    return [*((each.start, each.end) for each in changes), *added]


def code_of(markup: str, start: int, changing: Iterable[tuple[int, int]]) -> str:
    """A name for the markup at `start` that its translation has too."""
    lasting = edited(markup, (Edit(left - start, right - start, "") for left, right in changing))
    return digest("".join(lasting.split()))


def language_edits(source: Source, node: Node, target: str) -> list[Edit]:
    """What makes a translated element declare the target language."""
    locale = parse_language(target)
    values: dict[str, str] = {name: str(locale) for name in ("lang", "xml:lang") if name in node.attributes}
    if node.name == "html":
        values["lang"] = str(locale)
        is_right_to_left = locale.likely_script in RIGHT_TO_LEFT_SCRIPTS
        if is_right_to_left or node["dir"].lower() == "rtl":
            values["dir"] = "rtl" if is_right_to_left else "ltr"
    elif meta_name(node) == "content-language":
        values["content"] = str(locale)
    elif meta_name(node) == "og:locale":
        region = locale.region or parse_locale(get_global("likely_subtags").get(locale.language, "und"))[1]
        values["content"] = "_".join(filter(None, (locale.language, region)))
    after_name = node.start + 1 + len(node.name)
    return [
        Edit(old.start, old.end, _quoted(value, source, old))
        if (old := node.attributes.get(name))
        else Edit(after_name, after_name, f' {name}="{value}"')
        for name, value in values.items()
    ]


def _quoted(text: str, source: Source, old: Attribute) -> str:
    quote = "'" if source.text[old.start] == "'" else '"'
    escaped = html.escape(printable(text), quote=False).replace(quote, html.escape(quote))
    return quote + escaped.replace("\r", "&#13;").replace("\n", "&#10;") + quote
