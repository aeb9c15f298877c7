"""The attributes of an HTML element that hold text or name a language."""

import html
from hashlib import sha256

import regex
from babel.core import get_global, parse_locale

from sightword.formats.html_tree import Attribute, Node
from sightword.formats.slots import Slot
from sightword.formats.source import Edit, Keys, Source, printable
from sightword.formats.store import Segment
from sightword.languages.codes import parse_language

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
    return Slot(segment, attribute.start, attribute.end, lambda new, _: _quoted(new.text, source, attribute))


def language_edits(source: Source, node: Node, target: str) -> list[Edit]:
    """What makes a translated element declare the target language."""
    locale = parse_language(target)
    values = {name: str(locale) for name in ("lang", "xml:lang") if name in node.attributes or node.name == "html"}
    if node.name == "html":
        if "xml:lang" not in node.attributes:
            del values["xml:lang"]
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
