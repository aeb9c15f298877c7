"""`eole train`, with the meter on its steps. Mixed precision and `torch_compile` were slower than plain bf16."""

import logging
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from eole import train_single
from eole.config.run import TrainConfig
from eole.trainer import Trainer

from benchmarks.workers.training_meter import Meter, TrainingJob, Translations
from benchmarks.workers.translation_job import read_job

CPU = -1
NEVER = 10**9
SPECIAL_TOKENS = 4


def configure(job: TrainingJob) -> TrainConfig:
    folder = Path(job.folder)
    vocabulary = folder / "eole.vocab"
    vocabulary.write_text("".join(f"{token}\n" for token in range(SPECIAL_TOKENS, job.vocabulary_size)))
    return TrainConfig(
        seed=1,
        src_vocab=str(vocabulary),
        share_vocab=True,
        data={
            split: {"path_src": str(folder / f"{split}.en"), "path_tgt": str(folder / f"{split}.de")}
            for split in ("train", "valid")
        },
        model=model_settings(job.settings),
        training=training_settings(job),
        inference={"beam_size": job.beam, "max_length": 100},
    )


def model_settings(settings: dict[str, Any]) -> dict[str, Any]:
    return {
        "architecture": "transformer",
        "hidden_size": settings["model.width"],
        "transformer_ff": settings["model.feed_forward"],
        "heads": settings["model.heads"],
        "encoder": {"layers": settings["model.encoder_layers"]},
        "decoder": {"layers": settings["model.decoder_layers"]},
        "embeddings": {"word_vec_size": settings["model.width"], "position_encoding_type": "SinusoidalConcat"},
        "share_embeddings": True,
        "share_decoder_embeddings": True,
    }


def training_settings(job: TrainingJob) -> dict[str, Any]:
    return {
        "model_path": str(Path(job.folder, "eole")),
        "compute_dtype": job.precision,
        "use_amp": False,
        "num_workers": 0,
        "bucket_size": Path(job.folder, "train.en").read_text().count("\n"),
        "batch_type": "tokens",
        "batch_size": job.settings["training.batch_tokens"],
        "normalization": "tokens",
        "dropout": [job.settings["training.dropout"]],
        "attention_dropout": [0.0],
        "label_smoothing": job.settings["loss.label_smoothing"],
        "param_init_method": "xavier_uniform",
        "optim": "adam",
        "adam_beta2": 0.98,
        "max_grad_norm": 0,
        "start_decay_steps": NEVER,
        "log_attention_entropy": False,
        "train_steps": NEVER,
        "valid_steps": NEVER,
        "save_checkpoint_steps": 0,
    }


def translate(trainer: Trainer) -> Translations:
    translations, _, _ = trainer.scoring_preparator.translate(trainer.model.eval(), gpu_rank=CPU, step=0)
    trainer.model.train().decoder._disable_cache()
    return [[int(token) for token in line.split() if token.isdigit()] for line in translations]


def main() -> None:
    logging.disable(logging.INFO)
    warnings.simplefilter("ignore")
    job = TrainingJob(**read_job())
    meter, train_step = Meter(job), Trainer._train_step

    def metered_step(trainer: Trainer, batches: Sequence[dict[str, Any]], *rest: Any, **named: Any) -> None:
        trainer.optim._learning_rate = meter.rate()
        train_step(trainer, batches, *rest, **named)
        # Eole's own count leaves out the end tokens, which the other systems include.
        target_tokens = sum(int(batch["tgt"][:, 1:].ne(trainer.train_loss.padding_idx).sum()) for batch in batches)
        meter.step(target_tokens, lambda: translate(trainer))

    Trainer._train_step = metered_step
    train_single.main(configure(job), CPU)


if __name__ == "__main__":
    main()
