"""`sightword features`"""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from sightword.cli import options


def features(
    paths: Annotated[list[Path], Argument(help="Pictures, or folders to search for them, such as a corpus.")],
    encoder: Annotated[
        str, Option(metavar="NAME", help="mae, vit, resnet50, siglip2, siglip2-regions or module:Class.")
    ] = "mae",
    grid: Annotated[int, Option(metavar="N", help="N by N vectors for each picture, if the encoder can.")] = 2,
    output: Annotated[
        Path | None, Option(metavar="FILE.npy", help="Also export an array, with its names in FILE.names.txt.")
    ] = None,
    device: options.Device = "auto",
    as_json: options.Json = False,
) -> None:
    """Encode pictures into the feature store, where train finds them.

    Pictures already there are passed over, so a stopped run resumes.
    """
    from sightword.jobs.destination import refuse_overwriting
    from sightword.runtime.devices import choose_device
    from sightword.vision.export import check_export, export_features, find_pictures, name_list
    from sightword.vision.store import FeatureStore

    pictures = find_pictures(paths)
    if output:
        check_export(output, pictures)
        for written in (output, name_list(output)):
            refuse_overwriting(written, [path for _, path in pictures])
    store = FeatureStore(None, encoder, grid)
    known = len(store)
    found = store.features_of([path for _, path in pictures], choose_device(device))
    if output:
        export_features(output, found, [name for name, _ in pictures])
    summary = {"pictures": len(found), "encoded": len(store) - known, "store": str(store.folder)}
    sentence = "{pictures:,} pictures, {encoded:,} newly encoded, in {store}".format(**summary)
    print(json.dumps(summary) if as_json else sentence)
