import json
from pathlib import Path

from sightword.cli.options import Json


def models(as_json: Json = False) -> None:
    """List the models that come with Sightword."""
    from sightword.model.shipped import shipped_models

    found = shipped_models()
    for model in found:
        if as_json:
            print(json.dumps(vars(model), default=str))
        else:
            print(f"{model.name:<16}{model.source} to {model.target}  {model.megabytes:4.1f} MB  {model.summary}")
    if found and not as_json:
        print(f"\nAll are for non-commercial use. Their cards are in {Path(found[0].card).parents[1]}.")
