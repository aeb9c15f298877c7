"""t5-base in transformers, fp32, on batches sorted by length."""

from transformers import AutoTokenizer, T5ForConditionalGeneration

from benchmarks.workers.translation_job import TASK, read_job, time_translation

BATCH = 32


def main() -> None:
    job = read_job()
    tokenizer = AutoTokenizer.from_pretrained(job["model"])
    model = T5ForConditionalGeneration.from_pretrained(job["model"])

    def translate(texts: list[str]) -> list[str]:
        ordered, found = sorted(texts, key=lambda text: len(tokenizer.tokenize(text))), {}
        for start in range(0, len(ordered), BATCH):
            batch = ordered[start : start + BATCH]
            inputs = tokenizer([TASK + text for text in batch], padding=True, return_tensors="pt")
            outputs = model.generate(**inputs, num_beams=job["beam"], early_stopping=True, max_new_tokens=128)
            found.update(zip(batch, tokenizer.batch_decode(outputs, skip_special_tokens=True), strict=True))
        return [found[text] for text in texts]

    time_translation(translate, job)


if __name__ == "__main__":
    main()
