"""`sightword semd`: semantic diversity of words and of sentences."""

import json
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option, Typer

from sightword.cli.experiment_options import Tagger
from sightword.cli.options import Device, Encoding, Json, Source
from sightword.cli.routers import routers
from sightword.cli.sweep import sweep
from sightword.errors import UserError

app = Typer(help="Semantic diversity (SemD), and routing by it.", no_args_is_help=True, rich_markup_mode=None)


@app.command()
def build(
    corpus: Annotated[list[Path], Argument(metavar="CORPUS...", help="Text files, folders, tar archives or BNC XML.")],
    output: Annotated[Path, Option(metavar="FILE.tsv", help="The table to write: word and semd.")],
    method: Annotated[Literal["lsa", "sbert"], Option(help="How contexts become vectors.")] = "lsa",
    words: Annotated[Path | None, Option(metavar="FILE", help="Score only the words in this file.")] = None,
    min_contexts: Annotated[
        int | None, Option(min=2, metavar="N", help="Leave out rarer words. Default: by the corpus's size.")
    ] = None,
    context_words: Annotated[
        int | None, Option(min=2, metavar="N", help="lsa: words in a context. Default: 1000.")
    ] = None,
    max_contexts: Annotated[
        int | None, Option(min=2, metavar="N", help="sbert: sample this many sentences for each word.")
    ] = None,
    encoder: Annotated[
        str | None, Option(metavar="HUB_ID|DIR", help="sbert: the model. Default: all-mpnet-base-v2.")
    ] = None,
    source: Source = "en",
    device: Device = "auto",
    encoding: Encoding = "utf-8",
) -> None:
    """Score the words of a corpus by how varied their contexts are."""
    from sightword.data.lines import read_lines
    from sightword.research.corpus import corpus_files, read_documents, words_of
    from sightword.research.results import check_output
    from sightword.runtime.progress import log
    from sightword.terms.semd import write_semd_table

    if (max_contexts or encoder) if method == "lsa" else context_words:
        raise UserError("--context-words is for --method lsa; --max-contexts and --encoder are for sbert.")
    files = corpus_files(corpus)
    check_output(output, [*files, words, *(Path(encoder).rglob("*") if encoder else ())])
    wanted = {word for line in read_lines(words, encoding) for word in words_of(line)} if words else None
    if method == "lsa":
        from sightword.research.lsa import CONTEXT_WORDS, lsa_semd

        semd = lsa_semd(read_documents(files, encoding), wanted, min_contexts, context_words or CONTEXT_WORDS)
    else:
        from sightword.research.sbert import sbert_semd
        from sightword.research.sentence_vectors import DEFAULT_ENCODER, SentenceVectors

        vectors = SentenceVectors(encoder or DEFAULT_ENCODER, device)
        semd = sbert_semd(lambda: read_documents(files, encoding), vectors, source, wanted, min_contexts, max_contexts)
    if not semd:
        raise UserError(f"None of the words of {words} is frequent enough in the corpus.")
    write_semd_table(output, semd)
    log.info("Wrote %s words to %s", f"{len(semd):,}", output)


@app.command()
def score(
    text: Annotated[str | None, Argument(metavar="[TEXT]", help="One sentence.")] = None,
    lines: Annotated[
        Path | None, Option("--input", metavar="FILE", help="One sentence on each line; - is standard input.")
    ] = None,
    table: Annotated[
        Path | None, Option("--semd-table", metavar="FILE", help="Word scores. Default: the shipped table.")
    ] = None,
    tagger: Tagger = "hanta",
    source: Source = "en",
    encoding: Encoding = "utf-8",
    as_json: Json = False,
) -> None:
    """Print each sentence's ambiguity: the geometric and the arithmetic mean of its nouns' SemD."""
    from sightword.data.lines import read_lines
    from sightword.terms.sentence_semd import SentenceScorer

    if (text is None) == (lines is None):
        raise UserError("Give either a sentence or --input FILE.")
    scorer = SentenceScorer(table, source, tagger, encoding)
    for line in read_lines(lines, encoding) if lines else [text or ""]:
        means = {"geometric": scorer.score(line), "arithmetic": scorer.score(line, "arithmetic")}
        nouns = {noun: scorer.semd.get(noun) for noun in scorer.nouns(line)}
        if as_json:
            print(json.dumps({"text": line, **means, "nouns": nouns}, ensure_ascii=False))
        else:
            listed = " ".join(f"{noun}={'?' if value is None else f'{value:.2f}'}" for noun, value in nouns.items())
            print(*(f"{mean:.4f}" for mean in means.values()), listed, sep="\t")


app.command()(sweep)
app.command()(routers)
