"""Sightword's whole pipeline on the bare t5-base, with the search's pruning or without."""

from typing import Any
from unittest.mock import patch

from benchmarks.workers.translation_job import read_job, time_translation
from sightword import Translator
from sightword.search.beam import beam_search


def main() -> None:
    job = read_job()
    translator = Translator("de", model="google-t5/t5-base", beam=job["beam"], precision=job.get("precision", "auto"))

    def translate(texts: list[str]) -> list[str]:
        return [result.text for result in translator.translate_batch(texts)]

    def search(*arguments: Any, prune: bool, **settings: Any) -> Any:
        return beam_search(*arguments, prune=prune and job["prune"], **settings)

    with patch("sightword.engines.native.beam_search", search):
        time_translation(translate, job)


if __name__ == "__main__":
    main()
