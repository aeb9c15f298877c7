"""Time, memory and agreement with published norms of `semd build --method lsa`.

    python benchmarks/semd.py CORPUS NORMS.tsv [--copies 16]

With --copies the corpus is first written out that many times, to stand in for a larger one. Each copy
spells a share of the words in its own way, so that the vocabulary grows as a real corpus's would.
"""

import argparse
import resource
import subprocess
import sys
import tempfile
import time
import zlib
from pathlib import Path

import numpy as np

from sightword.research.corpus import corpus_files, read_documents, words_of
from sightword.terms.semd import read_semd_table

RESPELT_ONE_IN = 4


def write_copies(corpus: Path, copies: int, folder: Path) -> None:
    total = 0
    for number, document in enumerate(read_documents(corpus_files([corpus]))):
        words = [word for paragraph in document for word in words_of(paragraph)]
        respelt = {word for word in set(words) if zlib.crc32(word.encode()) % RESPELT_ONE_IN == 0}
        template = " ".join(f"{word}#" if word in respelt else word for word in words)
        for copy in range(copies):
            ending = "q" + chr(ord("a") + copy % 26) * (1 + copy // 26)
            (folder / f"{copy}-{number}.txt").write_text(template.replace("#", ending), encoding="utf-8")
        total += copies * len(words)
    print(f"{total:,} words")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("norms", type=Path)
    parser.add_argument("--copies", type=int, default=1)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        corpus, table = options.corpus, Path(scratch, "semd.tsv")
        if options.copies > 1:
            corpus = Path(scratch)
            write_copies(options.corpus, options.copies, corpus)
        start = time.perf_counter()
        subprocess.run([sys.executable, "-m", "sightword", "semd", "build", corpus, "--output", table], check=True)
        seconds, usage = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
        ours, published = read_semd_table(table), read_semd_table(options.norms)
    print(f"{seconds:.0f} s, {usage.ru_utime + usage.ru_stime:.0f} s of CPU, {usage.ru_maxrss / 1e6:.2f} GB at most")
    shared = [(ours[word], published[word]) for word in ours if word in published]
    print(f"r = {np.corrcoef(np.transpose(shared))[0, 1]:.3f} on {len(shared):,} of {len(ours):,} words")


if __name__ == "__main__":
    main()
