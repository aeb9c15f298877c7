"""Options that the commands for evaluation and experiments share."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Option

Protocol = Annotated[
    Literal["sacrebleu", "multi30k"],
    Option("--protocol", help="sacrebleu: its defaults. multi30k: lower-cased and Moses-tokenised."),
]
Sources = Annotated[Path | None, Option("--src", metavar="FILE", help="The sentences that were translated.")]
Data = Annotated[Path, Option("--data", metavar="DIR", help="Multi30k, AmbigCaps, or your own tables.")]
Split = Annotated[str, Option("--split", metavar="NAME", help="val, test, or a name such as test_2017_flickr.")]
Features = Annotated[
    Path | None,
    Option("--features", metavar="FILE.npy", help="The pictures' features. Default: the run's own file, if any."),
]
FeatureNames = Annotated[
    Path | None,
    Option("--feature-names", metavar="FILE", help="A picture's name for each row. Default: FILE.names.txt."),
]
SemdTables = Annotated[
    list[Path] | None,
    Option("--semd-table", metavar="FILE", help="A table of word scores; repeatable. Default: the shipped one."),
]
Tagger = Annotated[
    str, Option("--tagger", metavar="hanta|spacy|PIPELINE", help="What finds nouns. The paper uses spaCy.")
]
ResultFile = Annotated[
    Path | None, Option("--output", metavar="FILE.json", help="Keep the result, for `sightword report`.")
]
