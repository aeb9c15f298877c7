"""Write a Sightword model's text-only network under fairseq's names. This runs under Sightword's Python."""

import json
import re
from dataclasses import asdict
from pathlib import Path

import torch
from torch import Tensor

from benchmarks.workers.translation_job import read_job
from sightword.model.loading import load_model
from sightword.model.positions import sinusoids
from sightword.model.transformer import Transformer

LONGEST = 1024
# Each part of a layer, and the fairseq modules among which its rows are shared out.
LAYER_PARTS = {
    "attention.block.query_key_value": ("self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj"),
    "attention.block.output": ("self_attn.out_proj",),
    "attention.norm": ("self_attn_layer_norm",),
    "cross_attention.block.query": ("encoder_attn.q_proj",),
    "cross_attention.block.key_value": ("encoder_attn.k_proj", "encoder_attn.v_proj"),
    "cross_attention.block.output": ("encoder_attn.out_proj",),
    "cross_attention.norm": ("encoder_attn_layer_norm",),
    "feed_forward.block.expand": ("fc1",),
    "feed_forward.block.output": ("fc2",),
    "feed_forward.norm": ("final_layer_norm",),
}


def fairseq_weights(network: Transformer) -> dict[str, Tensor]:
    ours = network.state_dict()
    start_before_pad = [1, 0, *range(2, network.config.vocabulary_size)]
    theirs = {
        "encoder.embed_tokens.weight": ours["embedding.weight"][start_before_pad],
        "decoder.output_projection.bias": ours["logit_bias"][start_before_pad],
    }
    for name, tensor in ours.items():
        if found := re.fullmatch(r"(\w+coder\.layers\.\d+)\.(.+)\.(weight|bias)", name):
            layer, part, kind = found.groups()
            modules = LAYER_PARTS[part]
            for module, rows in zip(modules, tensor.chunk(len(modules)), strict=True):
                theirs[f"{layer}.{module}.{kind}"] = rows
        elif re.match(r"\w+coder\.norm\.", name):
            theirs[name.replace(".norm.", ".layer_norm.")] = tensor
    return theirs


def main() -> None:
    job = read_job()
    folder, model = Path(job["folder"]), load_model(job["model"], "en", "de", precision="fp32")
    config = model.network.config
    # fairseq counts positions from 2 and spaces its sinusoids differently, so it is given our table.
    positions = torch.cat([torch.zeros(2, config.width), sinusoids(LONGEST, config.width, torch.device("cpu"))])
    torch.save({"weights": fairseq_weights(model.network), "positions": positions}, folder / "fairseq.pt")
    model.vocabulary.save(folder)
    print(json.dumps(asdict(config)))


if __name__ == "__main__":
    main()
