"""Masking what a program will read: HTML and Markdown, placeholders, web and mail addresses."""

import html
from collections.abc import Callable

import regex

from sightword.languages.tagging import usual_tag
from sightword.text.limits import NOT_A_CHARACTER
from sightword.text.spans import BREAK, CLOSE, DECORATION, OPEN, WORD, Kind, Role, Span, Spans

BLOCK_ELEMENTS = regex.compile(
    "address|article|aside|blockquote|body|br|button|caption|d[dlt]|details|div|fieldset|figcaption|figure|"
    "footer|form|h[1-6r]|head|header|html|label|legend|li|link|main|meta|nav|[ou]l|option|p|pre|script|"
    "section|select|style|summary|table|t[dhr]|tbody|textarea|tfoot|thead|title"
)
INLINE_ELEMENTS = regex.compile("a|abbr|b|cite|del|em|font|i|ins|mark|q|s|small|span|strong|su[bp]|u")
VERBATIM_ELEMENTS = regex.compile("code|kbd|math|pre|samp|script|style|su[bp]|svg|var")
NOT_TO_TRANSLATE = regex.compile(r"""\stranslate\s*=\s*["']?no\b|\sclass\s*=[^=]*\bnotranslate\b""", regex.I)
TAG = regex.compile(r"""<(?P<end>/)?(?P<name>[A-Za-z][\w:.-]*+|\d++)(?:\s(?:"[^"]*"|'[^']*'|[^<>])*+|/)?>""")
RAW_TEXT = regex.compile(r"(?is)<!--.*?-->|<(script|style)\b.*?</\1\s*>|<!\[CDATA\[.*?\]\]>|<[!?][a-z][^<>]*>")
ENTITY = regex.compile(r"&(?:[A-Za-z][A-Za-z\d]{1,31}|#\d{1,7}|#[xX][\dA-Fa-f]{1,6});")
MARKDOWN = (
    regex.compile(r"(!?\[)([^\[\]\n]+)(\]\([^\s()]+\))"),
    regex.compile(r"(?<![\w*])(\*{1,3}|~~)([^\s*~](?:[^*~\n]*[^\s*~])?)(\1)(?![\w*])"),
)

# Template statements, and line breaks as a program's source spells them.
STATEMENT = regex.compile(
    r"\{%[^%]*%\}|\{#[^#{}]*#\}|\{\{[#/][^{}]*\}\}|\{\{else\}\}|<%(?!=)[^%]*%>|(?<![:\\][\w\\]*)(?:\\[nrt])+"
)
_PRINTF = r"[-+0#]*\d*(?:\.\d+)?(?:l{1,2}|[hz])?[sdiufgexX@]"
UNNAMED_PLACEHOLDER = regex.compile(rf"(?<![\d%])%{_PRINTF}\p{{Latin}}{{0,2}}(?![\w%])|\{{(?::[^{{}}]*)?\}}")
PLACEHOLDER = regex.compile(
    rf"""(?x) (?:\b[\p{{Latin}}\d_]++)? (?:
        [$%#]? \{{ (?: [^{{}}\n]++ | \{{ (?: [^{{}}\n]++ | \{{[^{{}}\n]*+\}} )*+ \}} )*+ \}}
      | <%=[^%]*%> | \[\[[^\[\]\n]+\]\] | \*\|\w+\|\* | \$t\([^()\n]*\) | `[^`\n]+`
      | (?<!\d) % (?: (?:\d+\$|\(\w+\)){_PRINTF} | [A-Za-z_]\w+% | \d\b )
    ) [\p{{Latin}}\d_]*+
    | \b[\p{{Latin}}\d]{{1,2}} [{WORD}] [\p{{Latin}}\d{WORD}]*+
    | \[(?:[A-Z][A-Z\d_ ]+|[a-z]+(?:_[a-z\d]+)+|\d+)\] | (?<![\w$])\$[A-Za-z_]\w* | (?<![^\s(]):[a-z_]\w+:?"""
)
COUNT = regex.compile(
    r"^%[^a-z]*l*[diu]$|\)[di]$|Count\b|(?i:(?<![a-z])(?:count|n|num|qty|quantity|days|hours|minutes)(?![a-z]))"
)
_IN_ADDRESS = rf"""[^\s<>"“”„«»(){BREAK}{OPEN}{CLOSE}{DECORATION}\p{{Extended_Pictographic}}]"""
_REST_OF_ADDRESS = rf"(?:{_IN_ADDRESS}|\({_IN_ADDRESS}*\))*(?<![.,;:!?'’\]])"
ADDRESS = regex.compile(
    rf"""(?x) (?<![\w.+%'-]) (?:
        (?: [a-z][a-z\d+.-]{{1,20}}:// | www\. | mailto: | tel:(?=[+\d]) ) {_REST_OF_ADDRESS}
      | \w[\w.+%'-]*+ @ [\w-]++ (?:\.[\w-]++)*
      | [\w{WORD}][\w{WORD}-]++ (?:\.[\w-]+)* \.[a-z]{{2,4}}\d?\b (?:[/?]{_REST_OF_ADDRESS})?
      | (?: [A-Z]:\\ | (?<!\S)[~.]{{0,2}}/(?=\w[\w.-]*[/.]\w) ) {_REST_OF_ADDRESS}
      | @\w+ (?:\.\w+)*
    )"""
)

_BRACES = r"\{[^{}]*+\}"
for _ in range(5):
    _BRACES = rf"\{{(?:[^{{}}]++|{_BRACES})*+\}}"
ICU_CHOICE = regex.compile(
    rf"\{{\s*\w+\s*,\s*(?P<type>plural|select|selectordinal)\s*,(?:[^{{}}]++(?P<branch>{_BRACES}))++\s*\}}"
)


def mask_tags(text: str, spans: Spans) -> str:
    """Inline elements become pairs of markers, and all other tags single ones."""
    text = spans.hide(RAW_TEXT, text, Role.BREAK)
    parts: list[str] = []
    unclosed: list[tuple[str, int]] = []
    position = 0
    for tag in TAG.finditer(text):
        name = tag["name"].lower()
        parts += [text[position : tag.start()], spans.add(Span(tag[0]), _role_alone(name))]
        position = tag.end()
        if not tag["end"]:
            unclosed.append((name, len(parts) - 1))
        elif depths := [depth for depth, (opened, _) in enumerate(unclosed) if opened == name]:
            start = unclosed[depths[-1]][1]
            del unclosed[depths[-1] :]
            parts[start:] = _mask_element(name, parts[start:], spans)
    return "".join([*parts, text[position:]])


def _role_alone(name: str) -> Role:
    if name == "img":
        return Role.DECORATION
    # An unknown tag with no end, such as <username>, is a placeholder.
    return Role.BREAK if BLOCK_ELEMENTS.fullmatch(name) or INLINE_ELEMENTS.fullmatch(name) else Role.WORD


def _mask_element(name: str, parts: list[str], spans: Spans) -> list[str]:
    opening, closing, content = spans[parts[0]], spans[parts[-1]], "".join(parts[1:-1])
    is_block = BLOCK_ELEMENTS.fullmatch(name)
    if VERBATIM_ELEMENTS.fullmatch(name) or NOT_TO_TRANSLATE.search(opening.text) or not content.strip():
        role = Role.BREAK if is_block else Role.WORD if content.strip() else Role.DECORATION
        return [spans.add(Span(opening.text + content + closing.text), role)]
    if is_block:
        return parts
    start, end = spans.add_pair(opening, closing)
    inner = content.strip()
    return [content.replace(inner, start + inner + end)]


def mask_choices(text: str, spans: Spans, lay_out: Callable[[str], str]) -> str:
    """An ICU plural or select is one word of its sentence. `lay_out` is given each of its branches."""

    def mask(choice: regex.Match[str]) -> str:
        parts, position = [], choice.start()
        for start, end in choice.spans("branch"):
            branch = text[start + 1 : end - 1]
            if choice["type"] != "select":
                shown = "1" if regex.search(r"(?:one|=1)\s*$", text[position:start]) else None
                branch = _mask_counts(branch, spans, shown)
            parts += [text[position : start + 1], lay_out(branch)]
            position = end - 1
        return spans.add(Span("".join([*parts, text[position : choice.end()]])))

    return ICU_CHOICE.sub(mask, text)


def _mask_counts(branch: str, spans: Spans, shown: str | None) -> str:
    return regex.sub(r"#(?:st|nd|rd|th)?", lambda count: spans.add(Span(count[0], shown, is_count=True)), branch)


def mask_syntax(text: str, spans: Spans) -> str:
    """Everything else that is found before entities are decoded, since it comes back byte for byte."""

    def mask_pair(match: regex.Match[str]) -> str:
        opening, closing = spans.add_pair(Span(match[1]), Span(match[3]))
        return opening + match[2] + closing

    text = spans.hide(STATEMENT, text, Role.BREAK)
    text = UNNAMED_PLACEHOLDER.sub(lambda match: spans.add(_placeholder(match, "ordered")), text)
    text = PLACEHOLDER.sub(lambda match: spans.add(_placeholder(match)), MARKDOWN[0].sub(mask_pair, text))
    return MARKDOWN[1].sub(mask_pair, spans.hide(ADDRESS, text))


def _placeholder(match: regex.Match[str], kind: Kind = "exact") -> Span:
    """One with no name, such as `{0}`, is taken for a count if a plural noun follows it."""
    following = regex.match(r" (?:new |more )?([a-z]+s)\b", match.string, pos=match.end())
    is_named = regex.search(r"\p{L}{2}", match[0])
    precedes_plural = following and not is_named and usual_tag(following[1], "en") == "NOUN"
    return Span(match[0], kind=kind, is_count=bool(precedes_plural or COUNT.search(match[0])))


def read_entities(text: str, spans: Spans, is_html: bool) -> str:
    """In HTML an entity is its character and a line break is a space. Elsewhere an entity is kept."""
    if not is_html:
        return spans.hide(ENTITY, text)
    text = ENTITY.sub(lambda entity: NOT_A_CHARACTER.sub("\ufffd", html.unescape(entity[0])), text)
    return regex.sub(rf"(?<=[^\s{BREAK}])[ \t\r\n]++(?=[^\s{BREAK}])", " ", text)
