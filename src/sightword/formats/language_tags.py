"""The languages that a file names, held against those of the job."""

import regex

from sightword.formats.source import Source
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
