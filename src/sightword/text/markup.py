"""Masking what a program will read: HTML and Markdown, placeholders, web and mail addresses."""

import regex

from sightword.languages import rules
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
TAG_OR_ESCAPED = regex.compile(
    TAG.pattern + r"|&lt;(?P<end>/)?(?P<name>[A-Za-z][\w:.-]*+)(?:\s(?:(?!&[lg]t;)[^<>])*+|/)?&gt;"
)
RAW_TEXT = regex.compile(r"(?is)<!--.*?-->|<(script|style)\b.*?</\1\s*>|<!\[CDATA\[.*?\]\]>|<[!?][a-z][^<>]*>")
_EMPHASISED = r"(?!\s|\1)((?:(?!\1)[^\n]){1,400}?[*_]?)(?<!\s)"
LINK = regex.compile(
    r"""(!?\[)([^\[\]\n]+)(\]\((?:[^\s()]|\([^\s()]*\))+(?: +(?:"[^"\n]*"|'[^'\n]*'))?\)|\]\[(?:\d*|[a-z][\w-]*)\])"""
)
EMPHASIS = regex.compile(
    rf"\b__(?:all|class|dict|file|init|main|name)__\b(*SKIP)(*FAIL)"
    rf"|(?<![\w*\\])(\*{{1,3}}|_{{1,3}}|~~){_EMPHASISED}(\1)(?![\w*])"
)
CODE = regex.compile(r"(?<!`)(`++)[^\n]{1,400}?(?<!`)\1(?!`)|<(?:[a-z]+://|[\w.+-]+@)[^\s<>]+>")
EMOJI_CODE = regex.compile(
    r"(?<![\w:]):(?:\d*[a-z][a-z\d_+-]*|[+-]1|100|1234):"
    r"|(?<=\p{L}|\w:):(?:[a-z][a-z\d_+-]{2,}|[+-]1):(?!\w)"
)
_FIELD = r"(?>Y{4}|YY|y{4}|yy|M{1,4}|mm|DD?|dd?|HH?|hh?|SSS?|ss)"
DATE_FORMAT = regex.compile(
    rf"\b(?:{_FIELD}(?:(?:[-/.:T]|,? )?{_FIELD}){{1,8}}|YYYY|yyyy)\b"
    rf"(?<=(?:YY|yy|DD|dd|HH|hh|:ss|:SS|:mm|:MM)[\w/.:, -]{{0,12}})(?: (?:a|tt)(?=$|[.,)]))?"
)
STRFTIME = regex.compile(r"(?<![\w%])%-?[a-zA-Z](?:[-/.:, ]{1,2}%-?[a-zA-Z])++(?!\w)(?<=%[YyHMBb].{0,24})")
STATEMENT = regex.compile(r"\{%[^%]*%\}|\{#[^#{}]*#\}|\{\{[#/][^{}]*\}\}|\{\{else\}\}|<%(?!=)[^%]*%>")
# As a program's source spells it. A Windows path has none, and one that is spoken of is a word.
LINE_BREAK = regex.compile(
    r"(?:\b[A-Za-z]:|%\w+%|\\|(?<!\S)\.\.?(?=\\[a-z]))\\\S*(*SKIP)(*FAIL)"
    r"|(?P<word>(?<=\p{L} |[\"'“])(?:\\[nrt])++(?= \p{Ll}|[\"'”]|\.$))|(?:\\[nrt])+"
)
_PRINTF = r"[-+0#]*\d*(?:\.\d+)?(?:l{1,2}|[hz])?[sdiufgexX@]"
UNNAMED_PLACEHOLDER = regex.compile(rf"(?<![\d%])%{_PRINTF}\p{{Latin}}{{0,2}}(?![\w%])|\{{(?::[^{{}}]*)?\}}")
PLACEHOLDER = regex.compile(
    rf"""(?x) (?:\b[\p{{Latin}}\d_]++)? (?:
        [$%#]? \{{ (?: [^{{}}\n]++ | \{{ (?: [^{{}}\n]++ | \{{[^{{}}\n]*+\}} )*+ \}} )*+ \}}
      | <%=[^%]*%> | \[\[[^\[\]\n]+\]\] | \*\|\w+\|\* | \$t\([^()\n]*\)
      | (?<!\d) % (?: (?:\d+\$|\(\w+\)){_PRINTF} | [A-Za-z_]\w+% | \d\b )
    ) [\p{{Latin}}\d_]*+
    | \b[\p{{Latin}}\d]{{1,2}} [{WORD}] [\p{{Latin}}\d{WORD}]*+
    | \[(?:[A-Z][A-Z\d_ ]+|[a-z]+(?:_[a-z\d]+)+|\^?\d+|\^\w+)\] | (?<![\w$])\$[A-Za-z_]\w*
    | (?<![^\s(]):[a-z_]\w++(?![\w+-]*:)"""
)
COUNT = regex.compile(
    r"^%[^a-z]*l*[diu]$|\)[di]$|Count\b|(?i:(?<![a-z])(?:count|n|num|qty|quantity|days|hours|minutes)(?![a-z]))"
)
ONLY_WORDS = regex.compile(r"(?:[\p{L}\d ,'&!?()-]++|\.(?!\S))*+")
_IN_ADDRESS = rf"""[^\s<>"“”„«»(){BREAK}{OPEN}{CLOSE}{DECORATION}\p{{Extended_Pictographic}}]"""
_REST_OF_ADDRESS = rf"(?:{_IN_ADDRESS}|\({_IN_ADDRESS}*\))*(?<![.,;:!?'’\]])"
ADDRESS = regex.compile(
    rf"""(?x) (?<![\w.+%'-]) (?:
        (?: [a-z][a-z\d+.-]{{1,20}}:// | www\. | mailto: | tel:(?=[+\d]) ) {_REST_OF_ADDRESS}
      | \w[\w.+%'-]*+ @ [\w-]++ (?:\.[\w-]++)*
      | [\w{WORD}][\w{WORD}-]++ (?:\.[\w-]+)* \.[a-z]{{2,4}}\d?\b (?:[/?]{_REST_OF_ADDRESS})?
      | (?: [A-Z]:\\ | \\\\(?=\w+\\) | (?<!\S)[~.]{{0,2}}/(?=\w[\w.-]*[/.]\w) ) {_REST_OF_ADDRESS}
      | @\w+ (?:\.\w+)*
    )"""
)


def mask_tags(text: str, spans: Spans, is_html: bool) -> str:
    """Inline elements become pairs of markers, and all other tags single ones. In plain text a tag may be escaped."""
    text = spans.hide(CODE, spans.hide(RAW_TEXT, text, Role.BREAK))
    parts: list[str] = []
    unclosed: list[tuple[str, int]] = []
    position = 0
    for tag in (TAG if is_html else TAG_OR_ESCAPED).finditer(text):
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


def mask_syntax(text: str, spans: Spans, language: str) -> str:
    """Everything else that is found before escapes are decoded, since it comes back byte for byte."""

    def mask_pair(match: regex.Match[str]) -> str:
        opening, closing = spans.add_pair(Span(match[1]), Span(match[3]))
        return opening + EMPHASIS.sub(mask_pair, match[2]) + closing

    if ONLY_WORDS.fullmatch(text):
        return spans.hide(DATE_FORMAT, text)
    text = spans.hide(STRFTIME, spans.hide(STATEMENT, text, Role.BREAK))
    text = LINE_BREAK.sub(lambda match: spans.add(Span(match[0]), Role.WORD if match["word"] else Role.BREAK), text)
    text = UNNAMED_PLACEHOLDER.sub(lambda match: spans.add(_placeholder(match, language, "ordered")), text)
    text = LINK.sub(lambda link: link[2].join(spans.add_pair(Span(link[1]), Span(link[3]))), text)
    text = PLACEHOLDER.sub(lambda match: spans.add(_placeholder(match, language)), text)
    text = spans.hide(DATE_FORMAT, spans.hide(ADDRESS, text))
    return EMPHASIS.sub(mask_pair, spans.hide(EMOJI_CODE, text, Role.DECORATION))


def _placeholder(match: regex.Match[str], language: str, kind: Kind = "exact") -> Span:
    """One with no name, such as `{0}`, is taken for a count if a plural noun follows it."""
    numbers = rules(language, "numbers")
    is_named = regex.search(r"\p{L}{2}", match[0])
    precedes_plural = numbers and not is_named and numbers.precedes_plural(match.string, match.end())
    return Span(match[0], kind=kind, is_count=bool(precedes_plural or COUNT.search(match[0])))
