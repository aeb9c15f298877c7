"""Run benchmarks one after another. Each is a module here with a function `benchmark(bench: Bench)`."""

import argparse
import importlib
import tempfile
from pathlib import Path

from benchmarks.harness import Bench, add_run_options
from sightword.errors import UserError


def available() -> list[str]:
    modules = sorted(Path(__file__).parent.glob("*.py"))
    return [module.stem for module in modules if "\ndef benchmark(" in module.read_text("utf-8")]


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description="Time Sightword and its peers.")
    parser.add_argument("data", type=Path, help="a Multi30k checkout with images/ in it")
    parser.add_argument("names", nargs="*", help=f"any of {', '.join(available())}; all by default")
    add_run_options(parser)
    options = parser.parse_args()
    if unknown := set(options.names) - set(available()):
        parser.error(f"there is no benchmark {', '.join(sorted(unknown))}")
    for name in options.names or available():
        with tempfile.TemporaryDirectory() as scratch:
            bench = Bench(options.data.resolve(), Path(scratch), options.threads, options.avx2, options.lines)
            try:
                importlib.import_module(f"benchmarks.{name}").benchmark(bench)
            except UserError as error:
                parser.error(str(error))


if __name__ == "__main__":
    main()
