"""Training speed against fairseq and Eole: Multi30k en-de, width 128, feed-forward 256, 4 heads, 4+4 layers."""

from benchmarks.harness import Bench, print_table
from benchmarks.trainers import PEER_PRECISIONS, PEERS, Trainers, tokens_per_second

SECONDS, SECONDS_OF_A_QUICK_LOOK = 30, 5


def benchmark(bench: Bench) -> None:
    trainers, seconds = Trainers(bench), SECONDS_OF_A_QUICK_LOOK if bench.lines else SECONDS
    ours = trainers.sightword(seconds)
    runs = {"Sightword": ours} | {
        f"{peer} {precision}": trainers.peer(peer, precision, seconds)
        for peer in PEERS
        for precision in PEER_PRECISIONS
    }
    batch_tokens = trainers.recipe.training.batch_tokens
    print_table(
        f"Training for {seconds} s on {bench.threads} threads, in batches of {batch_tokens:,} tokens",
        [
            {
                "system": system,
                "target tokens/s": tokens_per_second(run),
                "Sightword's lead": tokens_per_second(ours) / tokens_per_second(run),
                "peak MB": run.peak_megabytes,
            }
            for system, run in runs.items()
        ],
    )
