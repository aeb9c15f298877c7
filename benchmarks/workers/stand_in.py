"""`sightword` with a stand-in that takes no time: for the whole `translator`, or only for its `engine`."""

import sys

from sightword.cli.main import main


def replace_translator() -> None:
    from sightword.jobs.settings import Settings
    from tests.echo import Echo

    Settings.load = lambda settings, target: Echo(target)


def replace_engine() -> None:
    """It answers with the source, and the checks' doubts about that lead to nothing more."""
    from sightword.engines.native import NativeEngine
    from sightword.engines.protocol import Draft, Effort

    def translate(self: NativeEngine, requests: list, effort: Effort, count: int) -> list:
        return [[Draft(request.sentence.text)] * (effort is Effort.QUICK) for request in requests]

    NativeEngine.translate = translate


if __name__ == "__main__":
    {"translator": replace_translator, "engine": replace_engine}[sys.argv.pop(1)]()
    main()
