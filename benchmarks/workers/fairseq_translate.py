"""fairseq translating with the weights that `fairseq_export` wrote, in one process or several."""

import multiprocessing
import warnings
from functools import partial
from multiprocessing.pool import Pool
from pathlib import Path
from typing import Any

import torch
from fairseq import options
from fairseq.models.transformer import TransformerModel
from fairseq.tasks.translation import TranslationTask
from sentencepiece import SentencePieceProcessor

from benchmarks.workers.fairseq_model import architecture_arguments, dictionary_of_ids, search
from benchmarks.workers.translation_job import WARM_UP, read_job, time_translation


def load_model(folder: Path, config: dict[str, Any], precision: str) -> TransformerModel:
    arguments = options.parse_args_and_arch(
        options.get_training_parser(), [str(folder), *architecture_arguments(config)]
    )
    dictionary = dictionary_of_ids(config["vocabulary_size"])
    model = TranslationTask(arguments, dictionary, dictionary).build_model(arguments)
    stored = torch.load(folder / "fairseq.pt", weights_only=True)
    model.decoder.output_projection.bias = torch.nn.Parameter(torch.zeros(len(dictionary)))
    for name, parameter in model.named_parameters():
        absent_bias = name.endswith(".bias") and name not in stored["weights"]
        parameter.data = torch.zeros_like(parameter) if absent_bias else stored["weights"][name].clone()
    for stack in (model.encoder, model.decoder):
        stack.embed_positions.weights = stored["positions"]
    model.make_generation_fast_(need_attn=False)
    if precision == "int8":
        # The encoder's attention reads its projections' weights itself, so they cannot be quantised.
        layers = {name for name, module in model.named_modules() if isinstance(module, torch.nn.Linear)}
        layers -= {name for name in layers if name.startswith("encoder") and "self_attn" in name}
        return torch.ao.quantization.quantize_dynamic(model, layers, inplace=True)
    return model.to(torch.bfloat16 if precision == "bf16" else torch.float32)


def translate_shard(texts: list[str]) -> list[str]:
    sources = [[*tokens, SUBWORDS.eos_id()] for tokens in SUBWORDS.encode(texts)]
    return [SUBWORDS.decode(tokens) for tokens in search(MODEL, sources, JOB["beam"], MODEL.decoder.dictionary.bos())]


def translate(pool: Pool, texts: list[str]) -> list[str]:
    count, translations = JOB["processes"], list(texts)
    for shard, done in enumerate(pool.map(translate_shard, [texts[shard::count] for shard in range(count)])):
        translations[shard::count] = done
    return translations


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    torch.set_num_threads(1)  # until the fork, which a running thread pool would not survive
    JOB = read_job()  # these three are globals so that the forked processes inherit them
    MODEL = load_model(Path(JOB["folder"]), JOB["config"], JOB["precision"])
    SUBWORDS = SentencePieceProcessor(str(Path(JOB["folder"], "subwords.model")))
    translate_shard([WARM_UP])
    threads_each = JOB["threads"] // JOB["processes"]
    with multiprocessing.get_context("fork").Pool(JOB["processes"], torch.set_num_threads, [threads_each]) as pool:
        time_translation(partial(translate, pool), JOB)
