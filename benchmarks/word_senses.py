"""How often word choice writes a right word, and whether it harms ordinary captions.

    python benchmarks/word_senses.py accuracy FOLDER --to de [--show]
    python benchmarks/word_senses.py harm MULTI30K --to de [--show]

FOLDER holds en-LANGUAGE.tsv, with the columns text, image, right and wrong; the last two list words between
bars. MULTI30K is a checkout with images/ in it, of which the validation lines that have a photo are used.
"""

import argparse
import random
from pathlib import Path

from sightword import Translator
from sightword.data.corpora import read_split
from sightword.data.tables import read_table
from sightword.metrics.right_word import COLUMNS, is_right
from sightword.metrics.scores import bleu


def accuracy(translator: Translator, folder: Path, show: bool) -> None:
    rows = list(read_table(folder / f"en-{translator.target}.tsv", COLUMNS))
    texts = [row["text"] for row in rows]
    for name, pictures in (("text alone", None), ("with the picture", [folder / row["image"] for row in rows])):
        results = translator.translate_batch(texts, pictures)
        verdicts = [is_right(result.text, row) for result, row in zip(results, rows, strict=True)]
        if show and pictures:
            for text, result, right in zip(texts, results, verdicts, strict=True):
                print("right" if right else "WRONG", text, result.text, sep="\t")
        print(f"{name}: {sum(verdicts)} of {len(rows)}, {sum(verdicts) / len(rows):.1%}")


def harm(translator: Translator, folder: Path, show: bool) -> None:
    examples = [example for example in read_split(folder, "val", "en", translator.target) if example.image]
    texts, references = [example.text for example in examples], [example.reference for example in examples]
    photos = [example.image for example in examples]
    drafts = [result.text for result in translator.translate_batch(texts)]
    print(f"{len(texts)} captions\nno photo: BLEU {bleu(drafts, [references], translator.target):.2f}")
    for name, pictures in (("its own", photos), ("a random", random.Random(0).sample(photos, len(photos)))):
        results = translator.translate_batch(texts, pictures)
        changes = [row for row in zip(texts, drafts, results, strict=True) if row[1] != row[2].text]
        if show:
            for text, draft, result in changes:
                print(text, draft, result.text, sep="\n  ")
        score = bleu([result.text for result in results], [references], translator.target)
        encoded = sum(result.used_image for result in results) / len(results)
        print(f"{name} photo: BLEU {score:.2f}, {encoded:.0%} of photos encoded, {len(changes)} lines changed")


def main() -> None:
    checks = {"accuracy": accuracy, "harm": harm}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("check", choices=checks)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--to", required=True)
    parser.add_argument("--model")
    parser.add_argument("--show", action="store_true", help="print the translations")
    options = parser.parse_args()
    checks[options.check](Translator(options.to, model=options.model), options.folder, options.show)


if __name__ == "__main__":
    main()
