"""`fairseq-train`, with the meter on its steps."""

import logging
import warnings
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from fairseq import options
from fairseq.trainer import Trainer
from fairseq_cli import preprocess, train

from benchmarks.workers.fairseq_model import architecture_arguments, dictionary_of_ids, search
from benchmarks.workers.training_meter import Meter, TrainingJob, Translations
from benchmarks.workers.translation_job import read_job


def binarise(job: TrainingJob) -> Path:
    folder = Path(job.folder)
    binary, dictionary = folder / "fairseq", folder / "fairseq.dict"
    if not binary.exists():
        dictionary_of_ids(job.vocabulary_size).save(str(dictionary))
        arguments = ["-s", "en", "-t", "de", "--joined-dictionary", f"--srcdict={dictionary}", f"--destdir={binary}"]
        arguments += [f"--trainpref={folder / 'train'}", f"--validpref={folder / 'valid'}"]
        preprocess.main(options.get_preprocessing_parser().parse_args(arguments))
    return binary


def configure(job: TrainingJob) -> Namespace:
    settings = job.settings
    size = {name.removeprefix("model."): value for name, value in settings.items()}
    arguments = [str(binarise(job)), *architecture_arguments(size), f"--save-dir={job.folder}"]
    arguments += f"""
        --cpu --num-workers=0 --no-save --disable-validation --log-format=none
        --max-tokens={settings["training.batch_tokens"]} --required-batch-size-multiple=1
        --dropout={settings["training.dropout"]}
        --criterion=label_smoothed_cross_entropy --label-smoothing={settings["loss.label_smoothing"]}
        --optimizer=adam --adam-betas=(0.9,0.98)
    """.split()
    configuration = options.parse_args_and_arch(options.get_training_parser(), arguments)
    configuration.bf16 = job.precision == "bf16"  # the flag --bf16 would also ask for a TPU
    return configuration


def translate(trainer: Trainer, beam: int) -> Translations:
    sources = trainer.task.dataset("valid").src
    return search(
        trainer.model, [sources[line].tolist() for line in range(len(sources))], beam, trainer.task.tgt_dict.eos()
    )


def main() -> None:
    logging.disable(logging.INFO)
    warnings.simplefilter("ignore")
    job = TrainingJob(**read_job())
    configuration = configure(job)
    meter, train_step = Meter(job), Trainer.train_step

    def metered_step(trainer: Trainer, batches: Sequence[dict[str, Any]]) -> Any:
        trainer.optimizer.set_lr(meter.rate())
        logged = train_step(trainer, batches)
        meter.step(sum(batch["ntokens"] for batch in batches), lambda: translate(trainer, job.beam))
        return logged

    Trainer.train_step = metered_step
    train.main(configuration)


if __name__ == "__main__":
    main()
