"""`sightword lexicon`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from sightword.cli import options
from sightword.errors import UserError


def lexicon(
    nltk_data: Annotated[
        Path, Argument(metavar="NLTK_DATA", help="An nltk_data folder with wordnet and extended_omw unpacked.")
    ],
    targets: Annotated[list[str], Option("--to", metavar="LANGUAGE", help="Language to cover; may be repeated.")],
    labels: Annotated[
        Path | None, Option("--labels", metavar="FILE", help="A table of your own senses and translations.")
    ] = None,
    taxonomy: Annotated[
        Path | None, Option("--taxonomy", metavar="DIR", help="A checkout of Shopify's Standard Product Taxonomy.")
    ] = None,
    output: Annotated[
        Path | None, Option("--output", metavar="DIR", help="Default: the cache, where translation finds it.")
    ] = None,
    encoding: options.Encoding = "utf-8",
    device: options.Device = "auto",
) -> None:
    """Build the lexicon of senses among which a picture chooses, from English into other languages."""
    if output and not output.is_dir():
        raise UserError(f"There is no folder {output}.")

    from sightword.jobs.destination import refuse_overwriting
    from sightword.languages.codes import parse_language
    from sightword.research.lexicon_building import build_lexicon
    from sightword.terms.lexicon import lexicon_path

    locales = options.languages_of(targets)
    languages = [parse_language(locale).language for locale in locales]
    if len(set(languages)) < len(languages):
        raise UserError(f"One lexicon serves all regions of a language. Name each language once: {', '.join(locales)}.")
    path = lexicon_path(languages, output)
    refuse_overwriting(path, [labels])
    built = build_lexicon(nltk_data, locales, labels, taxonomy, encoding, device)
    path.parent.mkdir(parents=True, exist_ok=True)
    built.save(path)
    names = {name for sense in built.senses for name in sense.names}
    print(f"{path}: {len(names):,} names, {sum(bool(sense.names) for sense in built.senses):,} senses")
