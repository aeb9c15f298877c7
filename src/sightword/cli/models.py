"""`sightword models`"""

import json
from typing import Annotated, Any

from typer import Option

from sightword.cli.options import Json
from sightword.cli.printing import print_table


def models(
    pairs: Annotated[bool, Option("--pairs", help="List only the default model of each language pair.")] = False,
    as_json: Json = False,
) -> None:
    """List the models that come with Sightword, and the default model of each language pair."""
    if not pairs:
        _print_shipped(as_json)
    if pairs and as_json:
        print(*map(json.dumps, _pairs()), sep="\n")
    elif not as_json:
        _print_pairs()


def _print_shipped(as_json: bool) -> None:
    from sightword.model.pairs import PRODUCTS
    from sightword.model.shipped import SHIPPED, shipped_models

    for model in shipped_models():
        is_default = model.name == PRODUCTS
        if as_json:
            print(json.dumps(vars(model) | {"default": is_default}, default=str))
        else:
            pair, summary = f"{model.source} to {model.target.replace('+', ', ')}", " ".join(model.summary.split())
            print(f"{model.name:<16}{pair:<14}{model.megabytes:4.1f} MB  {'(default) ' * is_default}{summary}")
    if not as_json:
        print(f"\nTheir cards are in {SHIPPED}. Those trained on Multi30k are for non-commercial use.\n")


def _pairs() -> list[dict[str, Any]]:
    from sightword.model.pairs import HAVE_BEEN_RUN, MODELS, default_model
    from sightword.terms.lexicon import find_lexicon

    return [
        {
            "source": source,
            "target": target,
            "model": (name := MODELS[source, target] and default_model(source, target)),
            "uses_pictures": bool(name and find_lexicon(source, target)),
            "has_been_run": name in HAVE_BEEN_RUN,
        }
        for source, target in sorted(MODELS, key=lambda pair: (pair[0] != "en", pair))
    ]


def _print_pairs() -> None:
    rows = [
        [f"{pair['source']} to {pair['target']}", pair["model"] or "none: use an LLM"]
        + ["yes" if pair[key] else "no" for key in ("uses_pictures", "has_been_run")]
        for pair in _pairs()
    ]
    print_table([["pair", "default model", "uses pictures", "has been run"], *rows])
    print(
        "\nAny other pair tries Helsinki-NLP/opus-mt-SOURCE-TARGET. With --endpoint and --llm, a pair needs no model."
    )
