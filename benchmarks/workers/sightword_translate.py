"""Sightword's whole pipeline on a named model, without pictures."""

from benchmarks.workers.translation_job import read_job, time_translation
from sightword import Translator


def main() -> None:
    job = read_job()
    translator = Translator("de", model=job["model"], beam=job["beam"])
    time_translation(lambda texts: [result.text for result in translator.translate_batch(texts)], job)


if __name__ == "__main__":
    main()
