"""Tables of labelled senses: those that the term base is built from, and users' own."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from unicodedata import normalize

from sightword.data.tables import read_table
from sightword.errors import UserError
from sightword.terms import lexicon
from sightword.terms.lexicon import KINDS, PICTURED_KINDS, Sense, name_of

LABELLED = Path(lexicon.__file__).with_name("labelled")


def shipped_labels(languages: Sequence[str]) -> list[Sense]:
    return [sense for path in sorted(LABELLED.glob("*.tsv")) for sense in read_labels(path, languages)]


def read_labels(path: Path, languages: Sequence[str], encoding: str = "utf-8") -> Iterator[Sense]:
    """A row is a sense: `word`, `picture`, optional `cues` and `kind`, and a column for each language."""
    for row in read_table(path, ("word", "picture"), encoding):
        spellings = [name.strip() for name in row["word"].split("|")]
        names, kind = list(dict.fromkeys(map(name_of, spellings))), row["kind"].strip().lower() or "thing"
        if not all(names):
            raise UserError(f"{row.place} needs an English word, or several with | between them.")
        if kind not in KINDS:
            raise UserError(f"{row.place}: the kind must be one of {', '.join(KINDS)}.")
        words = {language: labels for language in languages if (labels := _labels(row[language], kind))}
        description = row["picture"].strip() or spellings[0] * (kind in PICTURED_KINDS)
        cues = dict.fromkeys(row["cues"].lower().replace(",", " ").split(), 1.0)
        yield Sense(names, description, words, cues, kind)


def _labels(cell: str, kind: str) -> list[str]:
    """A role has its masculine, a semicolon and its feminine. A comma divides synonyms, except in a phrase."""
    if kind == "role":
        labels = [gender.partition(",")[0] for gender in cell.split(";")]
    else:
        labels = [cell] if kind == "phrase" else cell.split(",")
    return [normalize("NFC", label).replace("’", "'").strip() for label in labels if label.strip()]
