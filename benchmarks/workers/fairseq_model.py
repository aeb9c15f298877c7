"""Sightword's architecture in fairseq's terms, and fairseq's beam search over subword ids.

fairseq numbers its special tokens start, pad, end, unknown, and Sightword pad, start, end, unknown.
Every other id is the same in both.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import torch
from fairseq.data import Dictionary
from fairseq.data.data_utils import collate_tokens
from fairseq.models.transformer import TransformerModel
from fairseq.sequence_generator import SequenceGenerator

BATCH_LINES = 64  # 32 to 128 are equally fast on a CPU, and 256 is slower


def dictionary_of_ids(size: int) -> Dictionary:
    dictionary = Dictionary()
    for token in range(dictionary.nspecial, size):
        dictionary.add_symbol(str(token))
    return dictionary


def architecture_arguments(size: Mapping[str, Any]) -> list[str]:
    arguments = ["--arch=transformer", "--share-all-embeddings"]
    for stack in ("encoder", "decoder"):
        arguments += [
            f"--{stack}-layers={size[f'{stack}_layers']}",
            f"--{stack}-embed-dim={size['width']}",
            f"--{stack}-ffn-embed-dim={size['feed_forward']}",
            f"--{stack}-attention-heads={size['heads']}",
            *([f"--{stack}-normalize-before"] if size["pre_norm"] else []),
        ]
    return arguments


def search(model: TransformerModel, sources: Sequence[list[int]], beam: int, start_token: int) -> list[list[int]]:
    """In batches of like length, as `fairseq-generate` does. Sources end in the end token; translations do not."""
    dictionary = model.decoder.dictionary
    generator = SequenceGenerator([model], dictionary, beam_size=beam, max_len_a=2, max_len_b=10)
    order = sorted(range(len(sources)), key=lambda line: len(sources[line]))
    translations = {}
    for start in range(0, len(order), BATCH_LINES):
        lines = order[start : start + BATCH_LINES]
        tokens = collate_tokens([torch.tensor(sources[line]) for line in lines], dictionary.pad())
        inputs = {"src_tokens": tokens, "src_lengths": tokens.ne(dictionary.pad()).sum(1)}
        found = generator.generate([model], {"net_input": inputs}, bos_token=start_token)
        translations |= {line: best["tokens"][:-1].tolist() for line, (best, *_) in zip(lines, found, strict=True)}
    return [translations[line] for line in range(len(sources))]
