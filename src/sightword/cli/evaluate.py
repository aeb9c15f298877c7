"""`sightword evaluate`."""

import json
from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from sightword.cli.experiment_options import Protocol, Sources
from sightword.cli.options import Encoding, Json, Target
from sightword.cli.printing import print_table
from sightword.errors import UserError

Hypotheses = Annotated[
    list[Path],
    Option(
        "--hyp",
        metavar="FILE",
        help="A system's output, or RUN/seed-*/FILE for its seeds. Repeat it to test systems against the first.",
    ),
]
References = Annotated[
    list[Path], Option("--ref", metavar="FILE", help="Reference translations. Repeat it for several.")
]


def evaluate(
    hypotheses: Hypotheses,
    references: References,
    target: Target,
    protocol: Protocol = "sacrebleu",
    test: Annotated[Literal["randomisation", "bootstrap"], Option(help="The paired test.")] = "randomisation",
    wordnet: Annotated[bool, Option("--wordnet", help="METEOR with English stems and WordNet.")] = False,
    comet: Annotated[
        str | None, Option(metavar="COMMAND", help="Your comet-score command, to add COMET. Needs --src.")
    ] = None,
    sources: Sources = None,
    encoding: Encoding = "utf-8",
    as_json: Json = False,
) -> None:
    """Score translations with BLEU, chrF2, TER and METEOR."""
    from sightword.metrics import scores
    from sightword.metrics.comet import comet as run_comet
    from sightword.metrics.comparison import compare, read_aligned, score_table, signatures, table_notes
    from sightword.metrics.seeds import by_system, with_seeds

    if comet and not sources:
        raise UserError("COMET reads the source sentences too. Give them with --src.")
    hypotheses = with_seeds(hypotheses)
    lines = read_aligned([*hypotheses, *references, sources], encoding)
    expected = [lines[path] for path in references]
    scored = {path: scores.evaluate(lines[path], expected, target, protocol, wordnet=wordnet) for path in hypotheses}
    if comet and sources:
        for path, metrics in scored.items():
            metrics["comet"] = run_comet(comet, lines[sources], lines[path], expected[0], target)

    systems = [(str(name), [scored[path] for path in paths]) for name, paths in by_system(hypotheses)]
    results = compare(systems, test)
    if as_json:
        for result, (_, runs) in zip(results, systems, strict=True):
            print(json.dumps(result.as_json() | {"signature": " ".join(signatures(*runs))}))
        return
    print_table(score_table(results))
    print("", *table_notes(results, test), *signatures(*scored.values()), sep="\n")
