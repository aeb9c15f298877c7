"""The `sightword` command. Each subcommand lives in its own module and imports torch only when run."""

import logging
import sys
from typing import TextIO

import typer

from sightword.cli import semd
from sightword.cli.ask_llm import ask_llm
from sightword.cli.contrastive import contrastive
from sightword.cli.evaluate import evaluate
from sightword.cli.features import features
from sightword.cli.lexicon import lexicon
from sightword.cli.models import models
from sightword.cli.probe import probe
from sightword.cli.questions import questions
from sightword.cli.report import report
from sightword.cli.score import score
from sightword.cli.serve import serve
from sightword.cli.train import train
from sightword.cli.translate import translate
from sightword.errors import UserError
from sightword.runtime.progress import log

app = typer.Typer(
    help="Translate a sentence together with its picture.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    translate,
    serve,
    models,
    train,
    features,
    questions,
    evaluate,
    score,
    contrastive,
    probe,
    ask_llm,
    report,
    lexicon,
):
    app.command()(command)
app.add_typer(semd.app, name="semd")


class _StandardError(logging.StreamHandler[TextIO]):
    """Looks standard error up at each line, because a progress bar replaces it while it runs."""

    def emit(self, record: logging.LogRecord) -> None:
        self.stream = sys.stderr
        super().emit(record)


@app.callback()
def show_progress() -> None:
    log.handlers = [_StandardError()]
    log.setLevel(logging.INFO)


def main(arguments: list[str] | None = None) -> None:
    try:
        app(arguments, prog_name="sightword")
    except (UserError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
