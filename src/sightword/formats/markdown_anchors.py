"""The anchors that renderers make of a heading's words, which a translation would take from under their links."""

from collections import Counter
from urllib.parse import unquote

import regex

from sightword.formats.markdown_inline import PARSER

LINKED = regex.compile(r"""(?:\]\(|\]:|href=)[ \t]*+["'<]?#([^\s"'<>()]++)""")
NAMED = regex.compile(r"""(?:\{:?[ \t]*+#|\b(?:id|name)=["']?)([^\s"'<>{}]++)""")


class Anchors:
    """Made as GitHub makes them."""

    def __init__(self, document: str) -> None:
        self._wanted = {unquote(name).lower() for name in LINKED.findall(document)} - set(NAMED.findall(document))
        self._seen: Counter[str] = Counter()

    def tag_for(self, heading: str) -> str:
        """Empty unless the document links to it. Give every heading, in order: repeats are numbered."""
        if not self._wanted:
            return ""
        tokens = PARSER.parseInline(heading)[0].children or ()
        words = "".join(token.content for token in tokens if token.type in ("text", "code_inline"))
        name = regex.sub(r"[^\w -]", "", words.lower()).replace(" ", "-")
        repeats = self._seen[name]
        self._seen[name] += 1
        name += f"-{repeats}" * bool(repeats)
        return f'<a id="{name}"></a>' * (name in self._wanted)
