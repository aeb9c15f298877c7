"""`sightword semd routers`."""

import json
from pathlib import Path
from typing import Annotated

from typer import Option

from sightword.cli.experiment_options import Data, FeatureNames, Features, Protocol, Split, Tagger
from sightword.cli.options import Beam, Device, Encoding, ImageDir, Json, Model, SemdTable, Source, Target
from sightword.cli.printing import print_table

COLUMNS = {"captions": ["BLEU", "pictures encoded"], "senses": ["right word (%)", "pictures encoded"]}


def routers(
    data: Data,
    target: Target,
    senses: Annotated[
        Path | None, Option(metavar="FILE", help="A word-sense table: text, image, right and wrong.")
    ] = None,
    model: Model = None,
    split: Split = "val",
    table: SemdTable = None,
    tagger: Tagger = "hanta",
    protocol: Protocol = "sacrebleu",
    source: Source = "en",
    image_dir: ImageDir = None,
    features: Features = None,
    feature_names: FeatureNames = None,
    beam: Beam = 4,
    device: Device = "auto",
    encoding: Encoding = "utf-8",
    as_json: Json = False,
) -> None:
    """Compare routing by SemD, by the sense lexicon and by the model's uncertainty."""
    from sightword.research.routers import caption_trial, compare_routers, sense_trial
    from sightword.research.systems import Corpus, System, feature_file
    from sightword.terms.sentence_semd import SentenceScorer

    semd = SentenceScorer(table, source, tagger, encoding).score
    corpus = Corpus(data, source, target, image_dir, encoding, feature_file(features, feature_names, model))
    examples = corpus.pictured(split)
    system = System(model, source, target, device, beam, feature_file=corpus.features)
    sense_lines = sense_trial(system, senses, semd, encoding) if senses else None
    results = compare_routers(caption_trial(system, examples, semd, protocol), sense_lines)
    if as_json:
        print(*map(json.dumps, results), sep="\n")
        return
    rows = [["router"], *([result["router"]] for result in results)]
    for part in ["captions", "senses"] if senses else ["captions"]:
        rows[0] += COLUMNS[part]
        for row, result in zip(rows[1:], results, strict=True):
            row += [f"{result[part]['quality']:.2f}", f"{result[part]['encoded']:.0%}"]
    print_table(rows)
