"""Training time to a validation BLEU, against fairseq and Eole. It is slow, so it has a command of its own:

    python -m benchmarks.time_to_bleu DATA [--bleu 39] [--peer fairseq] [--set training.epochs=30]

In the last third of Sightword's epochs and from then on, the clock stops after each epoch's worth of target tokens,
and the system translates the validation set with its own beam search and its current weights.
Each peer runs in its faster precision until it has had five times Sightword's time.
"""

import argparse
import os
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from benchmarks.harness import Bench, Finished, print_table
from benchmarks.trainers import PEER_PRECISIONS, PEERS, Trainers, tokens_per_second
from sightword.metrics.scores import bleu

PEER_ALLOWANCE = 5
SECONDS_OF_A_TRIAL = 8
SHORT_RUN = ["training.epochs=11", "training.dropout=0.1", "training.rate=7e-3", "data.placeholders=0"]


@dataclass(frozen=True)
class Outcome:
    """The first validation that reached the target, or else the whole run and its best BLEU."""

    reached: bool
    seconds: float
    bleu: float


def outcome_of(run: Finished, trainers: Trainers, target_bleu: float) -> Outcome:
    references = [[example.reference for example in trainers.validation]]
    result, best = run.result, 0.0
    for seconds, translations in result["validations"]:
        best = max(best, bleu(list(map(trainers.vocabulary.decode, translations)), references, "de"))
        print(f"{seconds:.0f} s: best BLEU {best:.2f}", file=sys.stderr)
        if best >= target_bleu:
            return Outcome(True, seconds, best)
    return Outcome(False, result["steps"][-1][0], best)


def race(trainers: Trainers, peers: list[str], target_bleu: float, beam: int) -> dict[str, Outcome]:
    """The peers run only if Sightword reaches the target."""
    training = trainers.recipe.training
    # A step early, so that the last validation cannot fall just past the end of the run.
    first = trainers.epoch_tokens * (training.epochs * 2 // 3) - training.batch_tokens
    validating = {"validate_every": trainers.epoch_tokens, "first_validation": first, "beam": beam}
    ours = outcome_of(trainers.sightword(target_bleu=target_bleu, **validating), trainers, target_bleu)
    outcomes = {"Sightword": ours}
    for peer in peers if ours.reached else ():
        rates = {name: tokens_per_second(trainers.peer(peer, name, SECONDS_OF_A_TRIAL)) for name in PEER_PRECISIONS}
        precision = max(rates, key=rates.__getitem__)
        run = trainers.peer(peer, precision, PEER_ALLOWANCE * ours.seconds, **validating)
        outcomes[f"{peer} {precision}"] = outcome_of(run, trainers, target_bleu)
    return outcomes


def row(system: str, outcome: Outcome, ours: Outcome) -> dict[str, object]:
    lead = f"{'' if outcome.reached else 'over '}{outcome.seconds / ours.seconds:.2f}"
    return {
        "system": system,
        "reached": "yes" if outcome.reached else "no",
        "seconds": outcome.seconds,
        "BLEU": outcome.bleu,
        "Sightword's lead": lead if ours.reached else "",
    }


def main() -> None:
    parser = argparse.ArgumentParser(
        "python -m benchmarks.time_to_bleu", description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("data", type=Path, help="a Multi30k checkout")
    parser.add_argument("--bleu", type=float, default=39, help="under the multi30k protocol; 39 by default")
    parser.add_argument("--beam", type=int, default=5, help="for every system; 5 by default")
    parser.add_argument("--peer", action="append", choices=PEERS, help="both by default")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help="as in `sightword train`")
    parser.add_argument("--threads", type=int, default=os.cpu_count(), help="for every system; all cores by default")
    parser.add_argument("--lines", type=int, help="validate on at most this many lines")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options.data.resolve(), Path(scratch), options.threads, False, options.lines)
        outcomes = race(
            Trainers(bench, SHORT_RUN + options.set), options.peer or list(PEERS), options.bleu, options.beam
        )
    print_table(
        f"Training to {options.bleu:g} validation BLEU, beam {options.beam}, on {options.threads} threads",
        [row(system, outcome, outcomes["Sightword"]) for system, outcome in outcomes.items()],
    )


if __name__ == "__main__":
    main()
