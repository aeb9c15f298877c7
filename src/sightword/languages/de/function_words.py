"""Frequent German words that are rare or none in English."""

import regex

_WORDS = """der das dem des ein eine einem einen einer eines und oder mit ohne aus für auf bei zu zum zur im vom ist
sind wird werden wurde die den er es nicht nur sie ihr ihre ihrem ihren ihrer ihres wir ich bitte kein keine"""
WORDS = frozenset(_WORDS.split())
# Every noun has a capital, so these are no names: `Schwarze Lederjacke`, `mit Bubikragen`.
PHRASE = regex.compile(r"(?:^\p{L}{2,}(?:sch|ch|g|los|bar|[nlßtz])e[nrs]?|\b\L<words>) \p{Lu}\p{Ll}{3}", words=WORDS)
