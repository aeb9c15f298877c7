"""The `sightword` command. Each subcommand lives in its own module and imports torch only when run."""

import errno
import logging
import os
import sys
import warnings
from typing import Annotated, NoReturn, TextIO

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
from sightword.runtime.extras import missing_extra
from sightword.runtime.progress import log
from sightword.runtime.tuning import exit_quickly, rare_garbage_collection, reuse_freed_memory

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


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"sightword {version('sightword')}")
        raise typer.Exit


Version = Annotated[bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version.")]


@app.callback()
def set_up(context: typer.Context, version: Version = False) -> None:
    log.handlers = [_StandardError()]
    log.setLevel(logging.INFO)
    # Pillow warns of a huge picture just before we refuse it.
    context.with_resource(warnings.catch_warnings())
    warnings.filterwarnings("ignore", message=".*decompression bomb")
    context.with_resource(rare_garbage_collection())
    if context.invoked_subcommand == "train":
        reuse_freed_memory()


def main(arguments: list[str] | None = None) -> None:
    """Without `arguments` it is the program, and the process is its own."""
    if arguments is None:
        exit_quickly()
    try:
        try:
            app(arguments, prog_name="sightword")
        finally:
            _flush_output()
    except ModuleNotFoundError as error:
        if not (missing := missing_extra(error.name or "")):
            raise
        _fail(str(missing))
    except UserError as error:
        _fail(str(error))
    except OSError as error:
        _fail(_describe(error))


def _flush_output() -> None:
    """Left to the interpreter's exit, a failure would be reported in Python's words, and a second time."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise


def _describe(error: OSError) -> str:
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        what = error.filename or "the output"
        return f"Cannot write {what}: {error.strerror}. Free some space and run the command again."
    return str(error)


def _fail(message: str) -> NoReturn:
    print(f"Error: {message}", file=sys.stderr)
    sys.exit(2)
