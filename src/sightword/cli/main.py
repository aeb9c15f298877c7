"""The `sightword` command. Each subcommand lives in its own module and imports torch only when run."""

import logging
import sys
from typing import TextIO

import typer

from sightword.errors import UserError
from sightword.progress import log

app = typer.Typer(
    help="Translate a sentence together with its picture.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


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
