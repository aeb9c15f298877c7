"""What PO and XLIFF files share: they hold translations beside their sources, and name their languages."""

import regex

from sightword.formats.source import Source, printable
from sightword.formats.store import Options
from sightword.languages.codes import parse_language


def language_of(tag: str) -> str:
    """`de` for `de-CH`, `de_DE@euro` and `DE`. Empty for what is no tag, such as a template's `LANGUAGE`."""
    found = regex.match(r"(?i)[a-z]{2,3}(?![a-z])", tag.strip())
    return found[0].lower() if found else ""


def names_target(tag: str, options: Options) -> bool:
    """Whether the tag can stay: it is the target's, or that of one of the target's regions."""
    return f"{tag.lower().replace('_', '-')}-".startswith(f"{str(parse_language(options.target)).lower()}-")


def check_language_of_translations(tag: str, source: Source, offset: int, options: Options) -> None:
    if language_of(tag) not in ("", parse_language(options.target).language):
        raise source.error(
            offset,
            f"the file already holds translations into {tag}, which would be mixed with {options.target}. "
            "Start from a file without translations, or change --to",
        )


def declared_encoding(declaration: regex.Match[bytes] | None, options: Options) -> str:
    """The encoding that the file names, unless the user has named another."""
    is_default = options.encoding.lower().replace("-", "") in ("utf8", "utf8sig")
    return declaration[1].decode() if declaration and is_default else options.encoding


def review_note(reason: str) -> str:
    return f"Review: {' '.join(printable(reason).split())}"
