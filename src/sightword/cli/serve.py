"""`sightword serve`: the HTTP server and its page."""

from typing import Annotated

from typer import Option

from sightword.cli.translator_options import TranslatorOptions, with_translator_options
from sightword.errors import UserError

Targets = Annotated[
    list[str] | None,
    Option("--to", metavar="[SOURCE:]TARGET", help="A language or pair to offer. Repeatable. Default: de, fr, ro."),
]
Host = Annotated[str, Option("--host", metavar="ADDRESS", help="0.0.0.0 opens the server to other machines.")]
Port = Annotated[int, Option("--port", min=0, max=65535, metavar="N", help="0 takes any free port.")]
ApiKey = Annotated[
    str | None,
    Option("--api-key", envvar="SIGHTWORD_API_KEY", metavar="KEY", help="Require this key. Also SIGHTWORD_API_KEY."),
]
Origins = Annotated[
    list[str] | None,
    Option("--allow-origin", metavar="URL", help="A site whose pages may call the server, or a proxy's. Repeatable."),
]


@with_translator_options
def serve(
    shared: TranslatorOptions,
    host: Host = "127.0.0.1",
    port: Port = 5000,
    api_key: ApiKey = None,
    origins: Origins = None,
    target: Targets = None,
) -> None:
    """Serve LibreTranslate's HTTP interface, with pictures, and a page to review files on."""
    from sightword.languages.codes import parse_language

    try:
        from sightword.server.startup import run_server
    except ModuleNotFoundError as error:
        raise UserError(
            f"The server needs {error.name}. Install Sightword with its server extra: pip install '.[server]'"
        ) from error

    if api_key == "":
        raise UserError("--api-key is empty. Give a key, or leave the option out to run without one.")
    if shared.glossary and not target:
        raise UserError("--glossary needs --to, which says what language its terms are in.")
    source = str(parse_language(shared.source))
    named = (pair.rpartition(":") for option in target or [] for pair in option.split(","))
    pairs = [(str(parse_language(own or source)), str(parse_language(language))) for own, _, language in named]
    pairs = list(dict.fromkeys(pairs))
    run_server(shared.settings(pairs, source=source), pairs, host, port, api_key, origins or [])
