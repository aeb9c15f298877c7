"""The experiment of Hatami et al. 2024 on a fusion model, beside random routing, our own routers and an oracle.

    python -m benchmarks.routing MULTI30K --model consqa-en-de --sbert sbert.tsv [--corpus oanc.tar.gz] [--masked TABLE]

Each line that has a photo is translated once with it and once without. Validation lines choose each router's threshold.
The masked lines are those of a table, or else the same lines with one noun of each masked.
"""

import argparse
import logging
import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.harness import print_table
from sightword.data.corpora import Example
from sightword.data.pictures import locate_picture
from sightword.data.tables import read_table
from sightword.errors import UserError
from sightword.languages.tagging import tag
from sightword.metrics.comparison import Result, result_of
from sightword.metrics.significance import p_text
from sightword.research.corpus import corpus_files, read_documents
from sightword.research.routers import own_signals
from sightword.research.sbert import sbert_semd
from sightword.research.sentence_vectors import SentenceVectors
from sightword.research.sweep import Hybrids, descending
from sightword.research.systems import Corpus, System
from sightword.runtime.progress import log
from sightword.terms.semd import write_semd_table
from sightword.terms.sentence_semd import SentenceScorer
from sightword.training.masking import with_masks

SPLITS = ("val", "test")
PROTOCOL = "multi30k"
SHARES = (5, 10, 25, 50, 75, 95)
MIN_CONTEXTS = 5
SMALL_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"


@dataclass(frozen=True)
class Decoded:
    hybrids: Hybrids
    signals: dict[str, np.ndarray]  # by router; higher means more need of the picture [lines]


def build_sbert_table(path: Path, corpus: Path, examples: Sequence[Example], encoder: str, max_contexts: int) -> None:
    """For the nouns of these lines alone."""
    scorer, files = SentenceScorer(), corpus_files([corpus])
    nouns = {noun for example in examples for noun in scorer.nouns(example.text)}
    semd = sbert_semd(lambda: read_documents(files), SentenceVectors(encoder), "en", nouns, MIN_CONTEXTS, max_contexts)
    write_semd_table(path, semd)
    log.info("Wrote %d of %d nouns to %s", len(semd), len(nouns), path)


def with_a_noun_masked(examples: Sequence[Example]) -> list[Example]:
    """One, so that SemD still has nouns to score. A line with none stays whole."""
    chance, masked = random.Random(0), []
    for example in examples:
        nouns = [(word.start, word.end) for word in tag(example.text, "en") if word.tag == "NOUN"]
        masked.append(replace(example, text=with_masks(example.text, chance.sample(nouns, min(1, len(nouns))))))
    return masked


def read_masked(table: Path, images: Path) -> list[Example]:
    rows = [row for row in read_table(table, ["text", "image", "reference"]) if row["image"].strip()]
    if not rows:
        raise UserError(f"{table} has no row with an image.")
    return [Example(row["text"], row["reference"], locate_picture(row["image"], images)) for row in rows]


def decode(system: System, examples: Sequence[Example], scorers: Mapping[str, SentenceScorer]) -> Decoded:
    outputs, signals = system.outputs(examples), {}
    for name, scorer in scorers.items():
        signals[name] = np.array([scorer.score(text) for text in outputs.sources])
        signals[f"{name}, arithmetic"] = np.array([scorer.score(text, "arithmetic") for text in outputs.sources])
    signals |= own_signals(system, outputs.sources, outputs.text_only)
    return Decoded(Hybrids(outputs, system.model.target, PROTOCOL), signals)


def paper_table(test: Decoded, tables: Sequence[str]) -> list[dict[str, Any]]:
    """Table 1. Cells are BLEU / chrF2 / TER."""
    hybrids = test.hybrids

    def cell(result: Result) -> str:
        return " / ".join(f"{value:.1f}{result.star(metric)}" for metric, value in result.values.items())

    def hybrid(table: str, share: int) -> str:
        rank = np.argsort(descending(test.signals[table]))
        return cell(hybrids.result(table, rank < round(hybrids.lines * share / 100)))

    text_only, multimodal = (
        result_of("", [hybrids.text_only], [hybrids.multimodal]),
        result_of("", [hybrids.multimodal]),
    )
    return [
        {"system": "Text-only", **dict.fromkeys(tables, cell(text_only))},
        *({"system": f"Hybrid, {share}%", **{table: hybrid(table, share) for table in tables}} for share in SHARES),
        {"system": "Multimodal", **dict.fromkeys(tables, cell(multimodal))},
    ]


def router_table(validation: Decoded | None, test: Decoded) -> list[dict[str, object]]:
    hybrids = test.hybrids
    steps = {f"{share}%": hybrids.sizes.index(round(hybrids.lines * share / 100)) for share in SHARES}

    def row(router: str, curve: Sequence[float]) -> dict[str, object]:
        return {"router": router, **{share: float(curve[step]) for share, step in steps.items()}}

    def lead(curve: Sequence[float]) -> str:
        found = hybrids.against_chance(curve)
        return f"{found['over_chance']:+z.2f} ({p_text(found['p_chance'])})"

    rows = [row("random", hybrids.chance.mean(0))]
    for router, signal in test.signals.items():
        curve = hybrids.bleu_curve(descending(signal))
        rows.append(row(router, curve) | {"over random": lead(curve)})
        if router == "lexicon":  # It says yes or no, and has no threshold to choose.
            routed = signal > 0
        elif validation:
            routed = signal > validation.hybrids.best_threshold(validation.signals[router])
        else:
            continue
        rows[-1]["at its threshold (share)"] = f"{hybrids.result(router, routed).cell('bleu')} ({routed.mean():.0%})"
    oracle = hybrids.bleu_curve(hybrids.oracle_order())
    return [*rows, row("oracle", oracle) | {"over random": lead(oracle)}]


def run(options: argparse.Namespace) -> None:
    whole = [Corpus(options.data, "en", options.to).pictured(split) for split in SPLITS]
    lines = {"Whole lines": whole}
    if options.masked:
        tables, images = (options.masked_val, options.masked), options.data / "images"
        lines[options.masked.name] = [read_masked(table, images) if table else [] for table in tables]
    else:
        lines["One noun masked"] = [with_a_noun_masked(examples) for examples in whole]
    if not options.sbert.exists():
        if not options.corpus:
            raise UserError(f"There is no {options.sbert}. Give --corpus to build it.")
        build_sbert_table(options.sbert, options.corpus, [*whole[0], *whole[1]], options.encoder, options.max_contexts)
    scorers = {"LSA": SentenceScorer(options.lsa), "S-BERT": SentenceScorer(options.sbert)}
    system = System(options.model, "en", options.to, beam=options.beam, text_model=options.text_model)
    for title, (held_out, examples) in lines.items():
        validation = decode(system, held_out, scorers) if held_out else None
        test = decode(system, examples, scorers)
        caption = f"{title}, {test.hybrids.lines} of test"
        print_table(
            f"{caption}: BLEU / chrF2 / TER; * is p < 0.05 against multimodal", paper_table(test, list(scorers))
        )
        print_table(f"{caption}: BLEU by the share of lines given their photo", router_table(validation, test))


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.routing", description=__doc__)
    parser.add_argument("data", type=Path, help="a Multi30k checkout with images/ in it")
    parser.add_argument("--model", required=True, help="a model with fusion")
    parser.add_argument("--text-model", help="for the lines without their photo; the same model by default")
    parser.add_argument("--to", default="de")
    parser.add_argument("--lsa", type=Path, help="a SemD table; the shipped one by default")
    parser.add_argument("--sbert", type=Path, required=True, help="a SemD table; built from --corpus if it is missing")
    parser.add_argument("--corpus", type=Path, help="English text, such as the Open ANC")
    parser.add_argument("--encoder", default=SMALL_ENCODER, help="the sentence encoder of a new S-BERT table")
    parser.add_argument("--max-contexts", type=int, default=40, help="sentences for each noun of a new S-BERT table")
    parser.add_argument("--masked", type=Path, help="a table of text, image (a name in images/) and reference")
    parser.add_argument("--masked-val", type=Path, help="another, to choose the thresholds for --masked")
    parser.add_argument("--beam", type=int, default=4)
    log.addHandler(logging.StreamHandler())
    log.setLevel(logging.INFO)
    try:
        run(parser.parse_args(arguments))
    except UserError as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
