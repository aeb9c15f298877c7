"""Sightword's whole pipeline on its default model, with the search's pruning or without."""

from functools import partial
from unittest.mock import patch

from benchmarks.workers.translation_job import read_job, time_translation
from sightword import Translator
from sightword.search.beam import beam_search


def main() -> None:
    job = read_job()
    translator = Translator("de", model="google-t5/t5-base", beam=job["beam"], precision=job.get("precision", "auto"))

    def translate(texts: list[str]) -> list[str]:
        return [result.text for result in translator.translate_batch(texts)]

    with patch("sightword.search.faithful.beam_search", partial(beam_search, prune=job["prune"])):
        time_translation(translate, job)


if __name__ == "__main__":
    main()
