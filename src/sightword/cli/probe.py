"""`sightword probe`."""

import json
from pathlib import Path
from typing import Annotated

from typer import Option

from sightword.cli.experiment_options import Data, FeatureNames, Features, Protocol, ResultFile, Split
from sightword.cli.options import Beam, Device, Encoding, ImageDir, Json, Model, Source, Target
from sightword.cli.printing import print_table


def probe(
    data: Data,
    target: Target,
    model: Model = None,
    split: Split = "test",
    mask: Annotated[str, Option(metavar="TEXT", help="What stands in for a masked word.")] = "something",
    protocol: Protocol = "sacrebleu",
    seed: Annotated[int, Option(min=0, metavar="N", help="Decides which pictures are swapped in.")] = 0,
    output: ResultFile = None,
    source: Source = "en",
    image_dir: ImageDir = None,
    features: Features = None,
    feature_names: FeatureNames = None,
    beam: Beam = 4,
    device: Device = "auto",
    encoding: Encoding = "utf-8",
    as_json: Json = False,
) -> None:
    """Test whether a model looks: swap or remove its pictures, and mask words that they show."""
    from sightword.research import probes, results
    from sightword.research.probe_tables import inner_tables, looks_on, probe_verdict, source_table, swap_table
    from sightword.research.systems import Corpus, System, feature_file

    if output:
        results.check_result_output(output, "probe")
    corpus = Corpus(data, source, target, image_dir, encoding, feature_file(features, feature_names, model))
    examples = corpus.pictured(split)
    system = System(model, source, target, device, beam, feature_file=corpus.features)
    found = probes.probe(system, examples, protocol, mask, seed)
    found["answers"] = probes.probe_answers(system, Path(model), corpus, examples, seed) if model else {}
    found["looks"] = bool(looks_on(found))
    if output:
        results.write_result(output, "probe", found)
    if as_json:
        print(json.dumps(found))
        return
    print(f"{found['model']}, {found['lines']} lines\n")
    for table in (swap_table(found), source_table(found), *inner_tables(found)):
        print_table(table)
        print()
    print(probe_verdict(found, found["model"]), found["signature"], sep="\n")
