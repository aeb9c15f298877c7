"""Kinds of file that no format keeps whole. Read as plain lines, they would come back corrupt."""

import re
from collections.abc import Sequence

from sightword.errors import UserError

# Extensions that are also the codes of much-used languages (.cs, .pl, .sv) are left out: corpora are named so.
KINDS = {
    "a spreadsheet workbook": ("xls xlsm xlsb xltx ods fods numbers", 'Save it as XLSX or "CSV UTF-8".'),
    "an office document": (
        "doc docx docm odt fodt rtf pages ppt pptx odp pdf epub idml",
        "Export it to XLIFF or HTML.",
    ),
    "an archive": ("zip tar tgz bz2 xz 7z rar zst", "Unpack it, and give the folder."),
    "a picture": ("png jpg jpeg webp gif tif tiff bmp avif heic svg", "A picture goes with a text: see --image."),
    "a compiled catalogue": ("mo qm", "Give the file that it was compiled from."),
    "a translation memory or term base": ("tmx tbx", "See --memory and --glossary."),
    "a resource file of another kind": (
        "xml resx resw strings stringsdict xcstrings plist properties ini cfg conf toml ftl rc ts json5 jsonc "
        "sdlxliff mqxliff mxliff",
        "Export its texts to XLIFF, PO or JSON.",
    ),
    "a subtitle file of another kind": ("ass ssa sbv sub ttml dfxp scc smi lrc", "Convert it to SRT or WebVTT."),
    "a document in another markup": ("rst adoc asciidoc tex org mdx rmd qmd ipynb dita eml ics", "Extract it to PO."),
    "a program or template": (
        "py js mjs cjs jsx tsx vue svelte php rb java kt swift go c h cpp css scss sql liquid twig erb hbs j2 jinja",
        "Extract its texts to PO or JSON.",
    ),
}
_BY_SUFFIX = {f".{suffix}": (kind, fix) for kind, (suffixes, fix) in KINDS.items() for suffix in suffixes.split()}
_OPENINGS = {
    "XML": r"\s*<(\?xml|xliff)\b",
    "a PO file": r'((#.*)?\n)*msg(id|ctxt) "',
    "WebVTT": r"WEBVTT\b",
    "SRT": r"\s*\d+\n\d+:\d\d:\d\d[,.]\d+ -->",
    "JSON": r'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:|[{\[]\s*\Z',
    "a PDF or RTF file": r"%PDF-|\{\\rtf",
}


def refuse_by_name(name: str, suffix: str) -> None:
    if suffix in _BY_SUFFIX:
        kind, fix = _BY_SUFFIX[suffix]
        raise UserError(f"{name} is {kind} ({suffix}), which Sightword cannot write back whole. {fix}")


def refuse_by_content(name: str, first_lines: Sequence[str]) -> None:
    opening = "\n".join(line[:200] for line in first_lines)
    for kind, pattern in _OPENINGS.items():
        if re.match(pattern, opening):
            raise UserError(f"{name} looks like {kind}, not plain lines. Give it as a file with its own extension.")
