"""How many wrong rows the review flags catch, and how many of all rows they mark.

    python -m benchmarks.review_flags FOLDER [--model MODEL] [--show]

FOLDER is that of `benchmarks.product_text`. The first line of each table is what `review` marks; the others mark
only the rows whose `doubt` is at least so great.
"""

import argparse
from pathlib import Path

from benchmarks.product_text import Judged, case_results, title_results
from sightword import Translator
from sightword.model.pairs import PRODUCTS_TARGETS

LEAST_DOUBTS = (1, 2, 3, 6, 9)


def trade_off(judged: Judged) -> list[tuple[float, float, float]]:
    """Each least doubt, with the share of the wrong rows and the share of all rows that have it."""
    every = [result.doubt for result, _ in judged]
    wrong = [result.doubt for result, is_right in judged if not is_right]
    return [(least, _share(wrong, least), _share(every, least)) for least in LEAST_DOUBTS]


def _share(doubts: list[float], least: float) -> float:
    return sum(doubt >= least for doubt in doubts) / len(doubts) if doubts else float("nan")


def report(name: str, judged: Judged, show: bool) -> None:
    print(f"\n{name}: {len(judged)} rows, {sum(not is_right for _, is_right in judged)} wrong\n")
    print("| doubt at least | wrong rows caught | rows marked |\n|---|---|---|")
    for least, caught, marked in trade_off(judged):
        print(f"| {least} | {caught:.0%} | {marked:.0%} |")
    for result, is_right in judged if show else ():
        if is_right == bool(result.review):
            print("false alarm" if is_right else "MISSED", repr(result.text), *result.review, sep="\t")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--model")
    parser.add_argument("--show", action="store_true", help="print the false alarms and the misses")
    options = parser.parse_args()
    translators = {target: Translator(target, model=options.model) for target in PRODUCTS_TARGETS}
    sets = {f"titles, {target}": title_results(each, options.folder) for target, each in translators.items()}
    sets["text kinds"] = case_results(translators, options.folder)
    sets["all"] = [row for judged in sets.values() for row in judged]
    for name, judged in sets.items():
        report(name, judged, options.show and name != "all")


if __name__ == "__main__":
    main()
