"""TMX, the format in which translation tools exchange memories."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from importlib.metadata import version
from pathlib import Path

import regex
from babel.core import get_global
from lxml import etree

from sightword.errors import UserError
from sightword.languages.codes import Locale, parse_language
from sightword.runtime.progress import log

XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
NOT_IN_XML = regex.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def read_tmx(path: Path, source: Locale, target: Locale) -> dict[str, str]:
    """Of a text's translations the one in the closest variety stands, and of those the last changed."""
    best: dict[str, tuple[tuple[int, str], str]] = {}
    codes: set[str] = set()
    for unit in _units(path):
        variants = [(each.get(XML_LANG) or each.get("lang") or "", each) for each in unit.iterfind("{*}tuv")]
        codes.update(code for code, _ in variants)
        texts = [text for code, each in variants if _locale(code).language == source.language and (text := _text(each))]
        for code, variant in variants:
            if (fit := _fit(_locale(code), target)) and (translation := _text(variant)):
                date = variant.get("changedate") or unit.get("changedate") or unit.get("creationdate") or ""
                for text in texts:
                    if text not in best or (fit, date) >= best[text][0]:
                        best[text] = (fit, date), translation
    if codes and not best:
        found = ", ".join(sorted(codes))
        log.warning("%s has no pairs from %s to %s. Its languages are %.200s.", path, source, target, found)
    return {text: translation for text, (_, translation) in best.items()}


def write_tmx(pairs: Iterable[tuple[str, str]], source: str, target: str) -> bytes:
    """A TMX 1.4 file. A pair with a control character, which XML cannot hold, is left out."""
    codes = [str(parse_language(code)) for code in (source, target)]
    root = etree.Element("tmx", version="1.4")
    tool = {"creationtool": "Sightword", "creationtoolversion": version("sightword"), "o-tmf": "Sightword"}
    etree.SubElement(root, "header", tool, segtype="block", adminlang="en", srclang=codes[0], datatype="plaintext")
    body = etree.SubElement(root, "body")
    for pair in pairs:
        if not any(map(NOT_IN_XML.search, pair)):
            unit = etree.SubElement(body, "tu")
            for code, text in zip(codes, pair, strict=True):
                etree.SubElement(etree.SubElement(unit, "tuv", {XML_LANG: code}), "seg").text = text
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True)


def _units(path: Path) -> Iterator[etree._Element]:
    """One at a time, so that a large file's tree is never held."""
    try:
        with path.open("rb") as file:
            events = etree.iterparse(file, ("start", "end"), tag=("{*}tmx", "{*}tu"), resolve_entities=False)
            _, root = next(events, (None, None))
            if root is None or root.getparent() is not None:
                raise UserError(f"{path} is not a TMX file: it does not open with <tmx>.")
            if (dtd := root.getroottree().docinfo.internalDTD) is not None and dtd.entities():
                raise UserError(f"{path} declares XML entities, which are refused. Export it without them.")
            for event, unit in events:
                if event == "end" and unit is not root:
                    if (entity := next(unit.iter(etree.Entity), None)) is not None:
                        raise UserError(f"{path}, line {unit.sourceline} uses the unknown entity {entity.text}")
                    yield unit
                    unit.getparent().remove(unit)
    except etree.XMLSyntaxError as error:
        raise UserError(f"{path} is not well-formed XML: {error.msg}.") from error
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror or error}.") from error


def _text(variant: etree._Element) -> str:
    """An inline code such as <ph> holds the original markup, which is thus put back in its place."""
    segment = variant.find("{*}seg")
    return "" if segment is None else etree.tostring(segment, method="text", encoding=str, with_tail=False).strip()


def _locale(code: str) -> Locale:
    try:
        return parse_language(code)
    except UserError:
        return Locale("")


@lru_cache(maxsize=256)
def _fit(found: Locale, wanted: Locale) -> int:
    """0 if the variety will not do: Germany's German for Switzerland, or Simplified Chinese for Traditional."""
    if found == wanted:
        return 3
    if found.language != wanted.language or found.likely_script != wanted.likely_script:
        return 0
    if found.region and wanted.region:
        return 3 * (found.region == wanted.region)
    return 2 if is_usual_variety(found) else 1


def is_usual_variety(locale: Locale) -> bool:
    """Whether the code says no more than its bare language does, as de-DE and zh-Hans do."""
    usual = get_global("likely_subtags").get(locale.language, "").split("_")
    return all(part in usual for part in (locale.region, locale.script) if part)
