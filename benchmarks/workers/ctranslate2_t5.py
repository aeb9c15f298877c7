"""t5-base in CTranslate2, int8."""

import ctranslate2
from sentencepiece import SentencePieceProcessor

from benchmarks.workers.translation_job import TASK, read_job, time_translation


def main() -> None:
    job = read_job()
    pieces = SentencePieceProcessor(job["pieces"])
    workers = job["workers"]
    translator = ctranslate2.Translator(
        job["folder"], compute_type="int8", inter_threads=workers, intra_threads=job["threads"] // workers
    )

    def translate(texts: list[str]) -> list[str]:
        sources = [[*pieces.encode(TASK + text, out_type=str), "</s>"] for text in texts]
        results = translator.translate_batch(sources, beam_size=job["beam"], max_batch_size=job["batch"])
        return [pieces.decode(result.hypotheses[0]) for result in results]

    time_translation(translate, job)


if __name__ == "__main__":
    main()
